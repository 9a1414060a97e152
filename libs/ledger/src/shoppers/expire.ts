import { DAY_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { sweep } from '../upkeep/sweep.ts';
import { announceLostKeys } from './key-cache.ts';
import { SEEN_DAY_STEP } from './stand-ins.ts';

/** Longer than an exposure waits in a server's memory. */
const ERASED_HASHES_KEPT_MS = DAY_MS;

/** Forgets the ids that nothing received since `beforeMs` has named, unless something kept for good does. */
export async function expireStandIns(ledger: Ledger, beforeMs: number, signal?: AbortSignal): Promise<void> {
  const { db, calendar, clock } = ledger;
  const isExpired = sql`seen_day < ${calendar.dayOf(beforeMs) - SEEN_DAY_STEP}`;
  // As a writer, or a key could go between a batch's looking it up and using it.
  await sweep(db, 'shopper_keys', isExpired, signal, (remove) =>
    write(ledger, async (current) => {
      if ((await remove.execute(current.trx)).numAffectedRows) announceLostKeys(current);
    }),
  );
  const isGone = (column: string) => sql`not exists (select from shopper_keys where key = ${sql.id(column)})`;
  await sweep(db, 'logins', sql`(${isGone('user_key')} or ${isGone('session_key')})`, signal);
  await sweep(db, 'identified_sessions', isGone('session_key'), signal);
  const isUntied = sql`(${isGone('buyer_key')} or ${isGone('session_key')})`;
  await sweep(db, 'checkouts', sql`received_at_ms < ${beforeMs} and ${isUntied}`, signal);
  await sql`
    with outlived as (delete from erased_shoppers where erased_at_ms < ${beforeMs})
    update erased_shoppers set id_hash = null
    where erased_at_ms between ${beforeMs} and ${clock() - ERASED_HASHES_KEPT_MS} and id_hash is not null
  `.execute(db);
}
