import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import { pack } from '../database/packed.ts';
import type { Write } from '../log/write.ts';
import { hashedId, insertKeys, isHashed, type KeyRow } from '../shoppers/ids.ts';
import { announceLostKeys } from '../shoppers/key-cache.ts';
import { announceRules, readRules, selectExclusion } from './rules.ts';

/**
 * An excluded shopper who is erased must not start afresh under the same id. So a hash of it gets a new key, which
 * leads to nothing that they did before, and that key is excluded too.
 */
export async function keepErasedOut(
  write: Write,
  erased: readonly Pick<KeyRow, 'key' | 'id'>[],
): Promise<void> {
  const { trx, head, ledger } = write;
  const successors = new Map<number, KeyRow>();
  for (const { id: exclusionId, shoppers } of (await readRules(write)).rules.exclusions) {
    const keys = erased.flatMap(({ key, id }) => {
      if (!shoppers?.has(key)) return [];
      const successor = successors.get(key) ?? {
        key: ++head.last_shopper_key,
        id: hashedId(ledger.shopId, id),
        first_seen_ms: null,
        seen_day: null,
      };
      successors.set(key, successor);
      return successor.key;
    });
    if (keys.length === 0) continue;
    await sql`
      update exclusions set shopper_keys = shopper_keys || ${pack(keys)}, keys_token = ${randomUUID()}, has_erased = true
      where exclusion_id = ${exclusionId}
    `.execute(trx);
  }
  if (successors.size === 0) return;
  insertKeys(write, [...successors.values()]);
  announceRules(write);
}

/** Deletes the hashes that only this exclusion, which has been lifted, needed. */
export async function forgetErasedOf(write: Write, exclusionId: number): Promise<void> {
  const { shoppers = [] } = await selectExclusion(write.trx, exclusionId);
  const { exclusions } = (await readRules(write)).rules;
  const { rows } = await sql<{ key: number }>`
    select key from shopper_keys where key = ${anyOf(shoppers, 'bigint')} and ${isHashed}
  `.execute(write.trx);
  const unneeded = rows.flatMap(({ key }) =>
    exclusions.some((other) => other.shoppers?.has(key)) ? [] : key,
  );
  if (unneeded.length === 0) return;
  await write.trx.deleteFrom('shopper_keys').where('key', '=', anyOf(unneeded, 'bigint')).execute();
  announceLostKeys(write);
}
