import type { VariantTotals } from '@bestboard/experiments';
import type { Algorithm } from '@bestboard/ranking';
import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';

const MAX_LISTED = 1000;

export interface ExperimentPlan {
  /** Equal keys are the same split. */
  key: string;
  control: string;
  variants: { name: string; share: number; algorithm: Algorithm }[];
}

export interface Experiment {
  id: number;
  ranking: string;
  plan: ExperimentPlan;
  startedAtMs: number;
  endedAtMs: number | null;
  finalTotals: VariantTotals[] | null;
}

/** Newest first. */
export async function selectExperiments(db: Db, where: RawBuilder<unknown>, limit = MAX_LISTED) {
  const { rows } = await sql<Experiment>`
    select experiment_id as id, ranking, plan, started_at_ms as "startedAtMs", ended_at_ms as "endedAtMs",
      final_totals as "finalTotals"
    from experiments where ${where} order by experiment_id desc limit ${limit}
  `.execute(db);
  return rows;
}

/** The ranking's latest experiment, running or not, or the one with that id. */
export async function findExperiment({ db }: Pick<Ledger, 'db'>, ranking: string, id?: number) {
  const withId = id === undefined ? sql`true` : sql`experiment_id = ${id}::bigint`;
  return (await selectExperiments(db, sql`ranking = ${ranking} and ${withId}`, 1)).at(0);
}

export function summaryOf({ id, ranking, plan, startedAtMs, endedAtMs }: Experiment) {
  return {
    id,
    ranking,
    status: endedAtMs === null ? ('running' as const) : ('finished' as const),
    startedAt: new Date(startedAtMs).toISOString(),
    endedAt: endedAtMs === null ? null : new Date(endedAtMs).toISOString(),
    control: plan.control,
    variants: plan.variants,
  };
}

export async function listExperiments({ db }: Ledger) {
  return (await selectExperiments(db, sql`true`)).map(summaryOf);
}
