import { DAY_MS } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import { selectExperiments } from './experiment.ts';
import { readTotals } from './totals.ts';

/** A split that is left on starts afresh, or its rows would grow for ever. */
const MAX_RUNNING_MS = 90 * DAY_MS;
/** Returns and late orders still change a finished experiment for this long. */
const SETTLING_MS = 30 * DAY_MS;

/** Replaces the shoppers of settled experiments by their sums. */
export async function pruneExperiments(ledger: Ledger, signal?: AbortSignal): Promise<void> {
  const { db, clock } = ledger;
  const nowMs = clock();
  await sql`
    update experiments set ended_at_ms = ${nowMs} where ended_at_ms is null and started_at_ms < ${nowMs - MAX_RUNNING_MS}
  `.execute(db);

  const settled = sql`final_totals is null and ended_at_ms < ${nowMs - SETTLING_MS}`;
  for (const experiment of await selectExperiments(db, settled)) {
    signal?.throwIfAborted();
    const totals = JSON.stringify(await readTotals(ledger, experiment));
    await sql`
      update experiments set final_totals = ${totals} where experiment_id = ${experiment.id} and final_totals is null
    `.execute(db);
  }

  await sql`
    delete from experiment_exposures
    where experiment_id in (select experiment_id from experiments where final_totals is not null)
  `.execute(db);
}
