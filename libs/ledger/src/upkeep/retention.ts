import { DAY_MS, HOUR_MS, MINUTE_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import { pruneExperiments } from '../experiments/prune.ts';
import type { Ledger } from '../ledger.ts';
import { REJECTS_KEPT } from './rejects.ts';

const SWEEP_EVERY_MS = 6 * HOUR_MS;
const PAGES_PER_DELETE = 1000;

/** Walks the table by page: an index on the time would cost every event more than these sweeps do. */
async function forgetExpiredKeys(
  { db, config, clock }: Ledger,
  table: string,
  signal?: AbortSignal,
): Promise<void> {
  const beforeMinute = Math.floor((clock() - config.retention.eventIdDays * DAY_MS) / MINUTE_MS);
  const { rows } = await sql<{ pages: number }>`
    select pg_relation_size(${table}::regclass) / current_setting('block_size')::integer as pages
  `.execute(db);
  for (let page = 0; page < (rows[0]?.pages ?? 0); page += PAGES_PER_DELETE) {
    signal?.throwIfAborted();
    await sql`
      delete from ${sql.table(table)}
      where ctid >= ${`(${page},0)`}::tid and ctid < ${`(${page + PAGES_PER_DELETE},0)`}::tid
        and received_minute < ${beforeMinute} and import_id is null
    `.execute(db);
  }
}

/** Deletes what has served its time. Safe to run at any moment, from any number of processes. */
export async function prune(ledger: Ledger, signal?: AbortSignal): Promise<void> {
  const { db, config, clock } = ledger;
  await sql`
    delete from log where seq <= (select folded_seq from totals_head) and seq < coalesce(
      (select seq from log where written_at > now() - ${config.retention.logMinutes}::float8 * interval '1 minute' order by seq limit 1),
      (select seq from log_head)
    )
  `.execute(db);
  await sql`delete from rejects where reject_id <= (select max(reject_id) from rejects) - ${REJECTS_KEPT}`.execute(
    db,
  );

  const shop = await db.selectFrom('shop').select('pruned_at_ms').executeTakeFirstOrThrow();
  const startedMs = clock();
  if (startedMs - shop.pruned_at_ms < SWEEP_EVERY_MS) return;
  await forgetExpiredKeys(ledger, 'event_ids', signal);
  await forgetExpiredKeys(ledger, 'view_marks', signal);
  await pruneExperiments(ledger, signal);
  await db.updateTable('shop').set({ pruned_at_ms: startedMs }).execute();
}
