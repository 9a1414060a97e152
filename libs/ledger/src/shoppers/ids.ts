import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import type { Write } from '../log/write.ts';

// Ids are stored with a prefix, which keeps user 7 and session 7 apart.
export const asUser = (userId: string) => `u:${userId}`;
export const asSession = (sessionId: string) => `s:${sessionId}`;
/** For an id that an operator gives, which may be either. */
export const asEither = (id: string) => [asUser(id), asSession(id)];

const HASHED = 'x:';

/** All that is kept of an erased id, where it must be known again. One that is erased again is hashed already. */
export const hashedId = (shopId: string, id: string) =>
  id.startsWith(HASHED) ? id : HASHED + hash('sha256', shopId + id, 'base64url');
export const isHashed = sql<boolean>`starts_with(id, ${HASHED})`;

export type KeyRow = Tables['shopper_keys'];

function selectByPlace({ statements }: Write, ids: readonly string[]) {
  return statements.ask(sql<Omit<KeyRow, 'id'> & { place: number }>`
    select place, key, first_seen_ms, seen_day
    from ${given(ids, { id: ['id', (id) => id], place: ['integer', (_, index) => index] })}
    join shopper_keys using (id)
  `);
}

/** The rows of those prefixed ids that have a key. `mayBeErased` also finds the excluded by their hashes. */
export async function findKeys(write: Write, ids: readonly string[], mayBeErased: boolean) {
  const found = new Map<string, Omit<KeyRow, 'id'>>();
  if (ids.length === 0) return found;
  for (const row of await selectByPlace(write, ids)) found.set(ids[row.place] as string, row);
  const missing = mayBeErased ? ids.filter((id) => !found.has(id)) : [];
  if (missing.length === 0) return found;
  const hashes = missing.map((id) => hashedId(write.ledger.shopId, id));
  for (const row of await selectByPlace(write, hashes)) found.set(missing[row.place] as string, row);
  return found;
}

export function insertKeys({ statements }: Write, rows: readonly KeyRow[]): void {
  if (rows.length === 0) return;
  statements.send(sql`
    insert into shopper_keys (key, id, first_seen_ms, seen_day)
    select * from ${given(rows, {
      key: ['bigint', (row) => row.key],
      id: ['id', (row) => row.id],
      first_seen_ms: ['bigint', (row) => row.first_seen_ms],
      seen_day: ['integer', (row) => row.seen_day],
    })}
  `);
}

export interface KnownShopper {
  id: string;
  kind: 'user' | 'session';
  firstSeenMs: number | null;
}

/** Who these keys stand for. One that was erased, or has expired, is left out. */
export async function identifyShoppers(db: Db, keys: Iterable<number>): Promise<Map<number, KnownShopper>> {
  const { rows } = await sql<KeyRow>`
    select * from shopper_keys where key = ${anyOf(keys, 'bigint')} and not ${isHashed}
  `.execute(db);
  return new Map(
    rows.map(({ key, id, first_seen_ms: firstSeenMs }) => [
      key,
      { id: id.slice(2), kind: id.startsWith(asUser('')) ? 'user' : 'session', firstSeenMs },
    ]),
  );
}
