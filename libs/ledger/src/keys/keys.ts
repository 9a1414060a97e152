import { hash, randomBytes } from 'node:crypto';
import { InputError, quote } from '@bestboard/ranking';
import { audit, COMMAND_LINE } from '../audit/trail.ts';
import type { Db } from '../database/tables.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';

/** Tells a named key from any other token, for servers and for scanners of leaked secrets. */
export const NAMED_KEY_PREFIX = 'bbk_';

/** The names of the two keys that come from the settings, by role. */
export const BUILT_IN_KEYS = { ingest: 'built-in-ingest', admin: 'built-in-admin' } as const;

const BUILT_IN_NAMES: string[] = Object.values(BUILT_IN_KEYS);
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@+-]{0,63}$/u;
/** Every server reads them all, every second. */
const MAX_KEYS = 1000;

/** A named key is 192 random bits, so a slow hash would add nothing. */
export const hashOfKey = (key: string) => hash('sha256', key, 'hex');

/** The named keys that stand, and the names of the built-in ones that do not. */
export async function readKeys(db: Db) {
  const named = await db
    .selectFrom('api_keys')
    .select(['name', 'role', 'hash', 'created_at_ms as createdAtMs'])
    .orderBy('name')
    .execute();
  const revoked = await db.selectFrom('revoked_built_in_keys').select('name').execute();
  return { named, revokedBuiltIn: revoked.map((row) => row.name) };
}

/** Not a `write`: a leaked key must not wait behind the events that are being sent with it. */
function changeKeys(ledger: Ledger, change: (trx: Db) => Promise<void>): Promise<void> {
  return ledger.db.transaction().execute(async (trx) => {
    await setUpWriter(trx);
    await change(trx);
  });
}

/** Gives the key, which is stored nowhere. */
export async function createKey(ledger: Ledger, name: string, role: string): Promise<string> {
  if (!NAME.test(name))
    throw new InputError(
      `a key's name is a letter or digit, then up to 63 of those or _ . @ + -, not ${quote(name)}`,
    );
  if ([...BUILT_IN_NAMES, COMMAND_LINE].includes(name.toLowerCase()))
    throw new InputError(`the name ${quote(name)} is bestboard's own; choose another`);
  const key = NAMED_KEY_PREFIX + randomBytes(24).toString('hex');
  await changeKeys(ledger, async (trx) => {
    if ((await readKeys(trx)).named.length >= MAX_KEYS)
      throw new InputError(`there are already ${MAX_KEYS} keys; revoke one first`);
    const { numInsertedOrUpdatedRows } = await trx
      .insertInto('api_keys')
      .values({ name, role, hash: hashOfKey(key), created_at_ms: ledger.clock() })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    if (!numInsertedOrUpdatedRows)
      throw new InputError(`there is already a key named ${quote(name)}; revoke it, or choose another name`);
    await audit({ ledger, trx }, COMMAND_LINE, { action: 'key.create', details: { name, role } });
  });
  return key;
}

export function revokeKey(ledger: Ledger, name: string): Promise<void> {
  return changeKeys(ledger, async (trx) => {
    const revoke = BUILT_IN_NAMES.includes(name)
      ? trx
          .insertInto('revoked_built_in_keys')
          .values({ name })
          .onConflict((conflict) => conflict.doNothing())
          .returning('name')
      : trx.deleteFrom('api_keys').where('name', '=', name).returning('name');
    if (!(await revoke.executeTakeFirst()))
      throw new InputError(`there is no key named ${quote(name)}; "bestboard keys list" shows them`);
    await audit({ ledger, trx }, COMMAND_LINE, { action: 'key.revoke', details: { name } });
  });
}
