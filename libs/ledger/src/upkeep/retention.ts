import { DAY_MS, HOUR_MS, MINUTE_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import { pruneExperiments } from '../experiments/prune.ts';
import { expireJournal } from '../journal/expire.ts';
import type { Ledger } from '../ledger.ts';
import { REJECTS_KEPT } from './rejects.ts';
import { sweep } from './sweep.ts';

const SWEEP_EVERY_MS = 6 * HOUR_MS;

/** Deletes what has served its time. Safe to run at any moment, from any number of processes. */
export async function prune(ledger: Ledger, signal?: AbortSignal): Promise<void> {
  const { db, config, clock } = ledger;
  await sql`
    delete from log where seq <= (select folded_seq from totals_head) and seq < coalesce(
      (select seq from log where written_at > now() - ${config.retention.logMinutes}::float8 * interval '1 minute' order by seq limit 1),
      (select seq from ledger_head)
    )
  `.execute(db);
  await sql`delete from rejects where reject_id <= (select max(reject_id) from rejects) - ${REJECTS_KEPT}`.execute(
    db,
  );

  const shop = await db.selectFrom('shop').select('pruned_at_ms').executeTakeFirstOrThrow();
  const startedMs = clock();
  if (startedMs - shop.pruned_at_ms < SWEEP_EVERY_MS) return;
  const beforeMinute = Math.floor((startedMs - config.retention.eventIdDays * DAY_MS) / MINUTE_MS);
  const expired = sql`received_minute < ${beforeMinute} and import_id is null`;
  await sweep(db, 'event_ids', expired, signal);
  await sweep(db, 'early_view_marks', expired, signal);
  await pruneExperiments(ledger, signal);
  await expireJournal(ledger, signal);
  await db.updateTable('shop').set({ pruned_at_ms: startedMs }).execute();
}
