import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { type ExperimentPlan, findExperiment } from './experiment.ts';

/** What one server's flags say about a ranking. */
export interface Sighting {
  ranking: string;
  /** None if the flag splits nobody. */
  plan: ExperimentPlan | undefined;
  /** The shop's time at which the server began to serve it. */
  sinceMs: number;
  /** The `performance.now()` at which the flags were last known to be current; -Infinity if never. */
  confirmedAt: number;
  /** By how much the sighting must be newer than the last change to overrule it. */
  patienceMs: number;
}

/** `experimentId` is absent where it is agreed that none runs. */
export type Agreement = { experimentId?: number } | 'outdated';

async function standingAgreement(db: Db, { ranking, plan }: Sighting): Promise<Agreement | undefined> {
  const latest = await findExperiment({ db }, ranking);
  const running = latest?.endedAtMs === null ? latest : undefined;
  return running?.plan.key === plan?.key ? { experimentId: running?.id } : undefined;
}

/**
 * Ends and starts experiments to match a sighting. Servers read the flags at different moments, so one whose
 * reading is older than the last change alters nothing. Ages are compared on PostgreSQL's clock alone.
 */
export async function agreeOnExperiment({ db }: Ledger, sighting: Sighting): Promise<Agreement> {
  const { ranking, plan, sinceMs, confirmedAt, patienceMs } = sighting;
  const standing = await standingAgreement(db, sighting);
  if (standing || !Number.isFinite(confirmedAt)) return standing ?? 'outdated';

  return db.transaction().execute(async (trx) => {
    await sql`lock table experiments in share row exclusive mode`.execute(trx);
    const meanwhile = await standingAgreement(trx, sighting);
    if (meanwhile) return meanwhile;

    const confirmed = (earlierByMs = 0) =>
      sql`clock_timestamp() - ${performance.now() - confirmedAt + earlierByMs}::float8 * interval '1 ms'`;
    const newer = await sql`
      select from experiments where ranking = ${ranking} and changed_at >= ${confirmed(patienceMs)} limit 1
    `.execute(trx);
    if (newer.rows.length > 0) return 'outdated';

    await sql`
      update experiments set ended_at_ms = greatest(started_at_ms, ${sinceMs}), changed_at = ${confirmed()}
      where ranking = ${ranking} and ended_at_ms is null
    `.execute(trx);
    if (!plan) return {};
    const { rows } = await sql<{ id: number }>`
      insert into experiments (ranking, plan, started_at_ms, changed_at)
      values (${ranking}, ${JSON.stringify(plan)}, ${sinceMs}, ${confirmed()}) returning experiment_id as id
    `.execute(trx);
    return { experimentId: rows[0]?.id };
  });
}
