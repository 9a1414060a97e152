import { sql } from 'kysely';
import { audit, COMMAND_LINE } from '../audit/trail.ts';
import { removeEarlyMarks } from '../counting/early-marks.ts';
import { anyOf, given } from '../database/bulk.ts';
import { keepErasedOut } from '../exclusions/erased.ts';
import { readRules } from '../exclusions/rules.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { asEither, findKeys, hashedId } from './ids.ts';
import { announceLostKeys } from './key-cache.ts';

export interface ErasedId {
  /** Null for an id that had no key. */
  key: number | null;
  id: string;
}

/** Takes the shopper out of every experiment that can still change. */
async function noteForExperiments({ trx, ledger }: Write, erased: readonly ErasedId[]): Promise<void> {
  await sql`
    insert into erased_shoppers (key, id_hash, erased_at_ms)
    select *, ${ledger.clock()}::bigint from ${given(erased, {
      key: ['bigint', ({ key }) => key],
      id_hash: ['id', ({ id }) => hashedId(ledger.shopId, id)],
    })}
    where exists (select from experiments where final_totals is null)
  `.execute(trx);
}

/**
 * Erases a user or session id, and the sessions in which that user was seen. What they did stays, under keys that no
 * id leads to any more, so boards do not change and nothing has to be searched.
 */
export function eraseShopper(ledger: Ledger, id: string, by = COMMAND_LINE): Promise<void> {
  return write(ledger, async (current) => {
    const { trx } = current;
    const ownIds = asEither(id);
    const own = await findKeys(current, ownIds, (await readRules(current)).hasErased);
    const ownKeys = [...own.values()].map((row) => row.key);
    const sessions = await trx
      .deleteFrom('logins')
      .where('user_key', '=', anyOf(ownKeys, 'bigint'))
      .returning('session_key')
      .execute();
    const { rows: tied } = await sql<{ session_key: number }>`
      delete from checkouts where buyer_key = ${anyOf(ownKeys, 'bigint')} and session_key is not null returning session_key
    `.execute(trx);
    const keys = [...ownKeys, ...[...sessions, ...tied].map((row) => row.session_key)];
    await trx.deleteFrom('identified_sessions').where('session_key', '=', anyOf(keys, 'bigint')).execute();
    const { rows: unlinked } = await sql<{ key: number; id: string }>`
      delete from shopper_keys where key = ${anyOf(keys, 'bigint')} returning key, id
    `.execute(trx);
    announceLostKeys(current);
    const erased = [...unlinked, ...ownIds.flatMap((each) => (own.has(each) ? [] : { key: null, id: each }))];

    await keepErasedOut(current, unlinked);
    await noteForExperiments(current, erased);
    await removeEarlyMarks(
      current,
      erased.map((each) => each.id),
    );
    await trx.deleteFrom('shoppers').where('user_id', '=', id).execute();
    await sql`delete from imported_edits where subject = 'shopper' and id = ${id}`.execute(trx);
    await audit(current, by, { action: 'shopper.erase', details: {} });
  });
}
