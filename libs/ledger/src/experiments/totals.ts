import { NO_SHOPPERS, type Totals, type VariantTotals } from '@bestboard/experiments';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Experiment } from './experiment.ts';

/** More than a plan has variants, so that one number orders exposures by time and still holds the variant. */
const VARIANT_RADIX = sql.lit(64);

function sumByVariant({ id, startedAtMs, endedAtMs }: Experiment) {
  const untilMs = endedAtMs ?? Number.MAX_SAFE_INTEGER;
  const entries = sql`unnest(user_ids) as user_id, unnest(session_ids) as session_id, unnest(times_ms) as at_ms`;
  return sql<Totals & { variant: number; mixed: boolean }>`
    with facts as not materialized (
      select *, 0 as views, null::float8 as revenue from (
        select ${entries}, unnest(variants) as variant from experiment_exposures where experiment_id = ${id}
      ) as exposures where at_ms <= ${untilMs}
      union all
      select user_id, session_id, at_ms, null, views, null from (
        select ${entries}, unnest(views) as views
        from experiment_activity where last_ms >= ${startedAtMs} and first_ms <= ${untilMs}
      ) as activity where at_ms between ${startedAtMs} and ${untilMs}
      union all
      select user_id, session_id, occurred_at_ms, null, 0, revenue_left
      from order_lines where quantity_left > 0 and occurred_at_ms between ${startedAtMs} and ${untilMs}
    ),
    -- What a guest did belongs to the first user who logged in during that session.
    logins as (
      select distinct on (session_id) session_id, user_id from facts
      where user_id is not null and session_id is not null order by session_id, at_ms, user_id
    ),
    by_shopper as (
      select coalesce('u' || facts.user_id, 'u' || logins.user_id, 's' || session_id) as shopper,
        at_ms, variant, views, revenue
      from facts left join logins using (session_id)
    ),
    timed as (
      select *, at_ms >= min(at_ms) filter (where variant is not null) over (partition by shopper) as counts
      from by_shopper where shopper is not null
    ),
    shoppers as (
      select min(at_ms * ${VARIANT_RADIX} + variant) % ${VARIANT_RADIX} as variant,
        min(variant) <> max(variant) as mixed, sum(views)::float8 as views, sum(revenue) as revenue
      from timed where counts group by shopper
    )
    select variant, mixed, count(*) as shoppers, count(revenue) as converted,
      coalesce(sum(round(revenue::numeric, 3)), 0)::float8 as revenue,
      coalesce(sum(revenue * revenue), 0) as "revenueSquares",
      sum(views) as views, sum(views * views) as "viewsSquares"
    from shoppers group by variant, mixed
  `;
}

/** Joins exposures to the orders and views that followed them, as those stand now. */
export async function readTotals(db: Db, experiment: Experiment): Promise<VariantTotals[]> {
  const { rows } = await db.transaction().execute(async (trx) => {
    // The planner takes each array for ten entries, and would pick a join that is quadratic in shoppers.
    // One core is enough: the others are serving boards.
    await sql`
      set local enable_nestloop = off; set local work_mem = '64MB'; set local max_parallel_workers_per_gather = 0
    `.execute(trx);
    return sumByVariant(experiment).execute(trx);
  });
  const groups = new Map(rows.map(({ variant, mixed, ...totals }) => [`${variant} ${mixed}`, totals]));
  return experiment.plan.variants.map(({ name, share }, place) => ({
    name,
    share,
    totals: groups.get(`${place} false`) ?? NO_SHOPPERS,
    mixed: groups.get(`${place} true`) ?? NO_SHOPPERS,
  }));
}
