import { hash } from 'node:crypto';
import { MINUTE_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';

const digest = (text: string, hexDigits: number) => hash('sha256', text).slice(0, hexDigits);

export const eventKey = (identity: string) => digest(identity, 32);

const SHOPPER_BYTES = 7;
const shopperPart = (shopper: string) => digest(shopper, 2 * SHOPPER_BYTES);

/** Marks that a shopper has seen something. The key starts with the shopper, so that erasure can find it. */
export function markKey(shopper: string, seen: string): string {
  return shopperPart(shopper) + digest(seen, 32 - 2 * SHOPPER_BYTES);
}

export function isMarkOf(shoppers: readonly string[]) {
  const parts = shoppers.map((shopper) => `\\x${shopperPart(shopper)}`);
  return sql`substring(uuid_send(key) for ${sql.lit(SHOPPER_BYTES)}) = any(${parts}::bytea[])`;
}

const UUID_TYPE_OID = '00000b86';
const UUID_LENGTH = '00000010';

/** PostgreSQL's binary form of a uuid[], which it reads several times faster than text. */
function uuidArray(keys: readonly string[]): Buffer {
  const header = `0000000100000000${UUID_TYPE_OID}${keys.length.toString(16).padStart(8, '0')}00000001`;
  return Buffer.from([header, ...keys].join(UUID_LENGTH), 'hex');
}

/** The part of a dedupe table that one batch asks about. Keys are 32 hex digits. */
export class KeySet {
  readonly #table: string;
  readonly #known: Set<string>;
  readonly #added: string[] = [];

  private constructor(table: string, known: Set<string>) {
    this.#table = table;
    this.#known = known;
  }

  static async load(trx: Db, table: 'event_ids' | 'view_marks', keys: readonly string[]): Promise<KeySet> {
    if (keys.length === 0) return new KeySet(table, new Set());
    const { rows } = await sql<{ key: string }>`
      select encode(uuid_send(key), 'hex') as key from ${sql.table(table)} where key = ${anyOf(uuidArray(keys), 'uuid')}
    `.execute(trx);
    return new KeySet(table, new Set(rows.map((row) => row.key)));
  }

  has(key: string): boolean {
    return this.#known.has(key);
  }

  add(key: string): void {
    this.#known.add(key);
    this.#added.push(key);
  }

  async save(trx: Db, nowMs: number, importId: number | null): Promise<void> {
    if (importId !== null && this.#known.size > this.#added.length) {
      // A live key that a file repeats must outlast its expiry, or the file would count it later. No import is 0.
      await sql`
        update ${sql.table(this.#table)} set import_id = 0
        where key = ${anyOf(uuidArray([...this.#known]), 'uuid')} and import_id is null
      `.execute(trx);
    }
    if (this.#added.length === 0) return;
    await sql`
      insert into ${sql.table(this.#table)} (key, received_minute, import_id)
      select unnest(${uuidArray(this.#added)}::uuid[]), ${Math.ceil(nowMs / MINUTE_MS)}::integer, ${importId}::integer
    `.execute(trx);
  }
}
