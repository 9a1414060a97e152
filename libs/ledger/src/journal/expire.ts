import { DAY_MS, NO_IMPORT } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import { expireStandIns } from '../shoppers/expire.ts';
import { sweep } from '../upkeep/sweep.ts';
import { listJournalDays } from './read.ts';

/** Live events from before this have served their time, and no experiment that can still change needs them. */
async function horizonMs({ db, config, clock }: Ledger): Promise<number> {
  const { rows } = await sql<{ ms: number }>`
    select least(min(started_at_ms), ${Math.floor(clock() - config.retention.journalDays * DAY_MS)}) as ms
    from experiments where final_totals is null
  `.execute(db);
  return rows[0]?.ms ?? 0;
}

/** Forgets who did what, a day at a time. What it counted for stays in the totals. */
export async function expireJournal(ledger: Ledger, signal?: AbortSignal): Promise<void> {
  const { db, calendar } = ledger;
  const beforeMs = await horizonMs(ledger);
  const lastDay = calendar.dayOf(beforeMs);
  const isExpired = sql`import_id = ${NO_IMPORT} and received_at_ms < ${beforeMs}`;
  for (const day of await listJournalDays(db, { firstDay: 0, lastDay }, isExpired)) {
    signal?.throwIfAborted();
    const endMs = Math.min(beforeMs, calendar.fromWall((day + 1) * DAY_MS));
    await sql`
      with expired as (delete from journal where day = ${day} and ${isExpired})
      update shop set journal_from_ms = greatest(journal_from_ms, ${endMs})
    `.execute(db);
  }
  await sweep(db, 'visit_marks', sql`received_day < ${lastDay}`, signal);
  await expireStandIns(ledger, beforeMs, signal);
}

/** From this time on, the journal holds every event. */
export async function readJournalStartMs(db: Ledger['db']): Promise<number> {
  return (await db.selectFrom('shop').select('journal_from_ms').executeTakeFirstOrThrow()).journal_from_ms;
}
