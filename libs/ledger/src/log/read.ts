import { PIPELINE_SIGNALS, type Signal } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import { type NumberedSlice, unpackSlices } from './slices.ts';

export interface Head {
  seq: number;
  token: number;
  /** The last entry that changed the catalogue or the pins. */
  catalogueSeq: number;
  generation: number;
}

/** The entries asked for were pruned, so whoever is that far behind starts again from the totals. */
export class LogGapError extends Error {
  override name = 'LogGapError';
}

export function readHead(db: Db): Promise<Head> {
  return db
    .selectFrom(['ledger_head', 'shop'])
    .select(['seq', 'token', 'catalogue_seq as catalogueSeq', 'generation'])
    .executeTakeFirstOrThrow();
}

const MAX_ENTRIES_PER_RANGE = 50_000;

/** How far a reader at `afterSeq` can go towards `headSeq` while taking in about `maxChanges`. */
export async function rangeEnd(
  db: Db,
  afterSeq: number,
  headSeq: number,
  maxChanges: number,
): Promise<number> {
  if (headSeq - afterSeq <= 1) return headSeq;
  const { rows } = await sql<{ seq: number | null }>`
    select max(seq) as seq from (
      select seq, sum(change_count) over (order by seq) - change_count as before from log
      where seq > ${afterSeq} and seq <= ${Math.min(headSeq, afterSeq + MAX_ENTRIES_PER_RANGE)}
    ) as entries where before < ${maxChanges}
  `.execute(db);
  return rows[0]?.seq ?? headSeq;
}

/** The slices of these signals in the entries after `afterSeq` up to `toSeq`, always in the same order. */
export async function readLog(
  db: Db,
  afterSeq: number,
  toSeq: number,
  signals: readonly Signal[],
): Promise<NumberedSlice[]> {
  if (toSeq <= afterSeq) return [];
  const onlySales = signals.every((signal) => PIPELINE_SIGNALS.SALES.includes(signal));
  const entries = await db
    .selectFrom('log')
    .select(['signals', 'sales', onlySales ? sql<Buffer>`''::bytea`.as('engagement') : 'engagement'])
    .where('seq', '>', afterSeq)
    .where('seq', '<=', toSeq)
    .orderBy('seq')
    .execute();
  if (entries.length !== toSeq - afterSeq)
    throw new LogGapError(`the log no longer holds entry ${afterSeq + 1}`);
  const slices: NumberedSlice[] = [];
  for (const entry of entries) {
    const named = entry.signals.split(',') as Signal[];
    for (const bytes of [entry.engagement, entry.sales])
      for (const slice of unpackSlices(bytes, named)) if (signals.includes(slice.signal)) slices.push(slice);
  }
  return slices;
}

/** The log in pieces that fit in memory. */
export async function* readLogInPieces(db: Db, afterSeq: number, toSeq: number, signals: readonly Signal[]) {
  for (let seq = afterSeq; seq < toSeq; ) {
    const endSeq = await rangeEnd(db, seq, toSeq, 500_000);
    yield await readLog(db, seq, endSeq, signals);
    seq = endSeq;
  }
}

/** How long ago the entry after `seq` was written, or 0 if there is none. */
export async function lagSeconds(db: Db, seq: number): Promise<number> {
  const entry = await db
    .selectFrom('log')
    .select(sql<number>`extract(epoch from clock_timestamp() - written_at)::float8`.as('seconds'))
    .where('seq', '>', seq)
    .orderBy('seq')
    .limit(1)
    .executeTakeFirst();
  return entry?.seconds ?? 0;
}

/** Events accepted per second, by all processes, in each of the last `steps` whole steps, oldest first. */
export async function recentEventRates(db: Db, stepSeconds: number, steps: number): Promise<number[]> {
  const { rows } = await sql<{ steps_ago: number; events: number }>`
    select floor(extract(epoch from now() - written_at) / ${stepSeconds})::integer as steps_ago, sum(event_count) as events
    from log where written_at > now() - ${stepSeconds * steps}::integer * interval '1 second' group by 1
  `.execute(db);
  const events = new Map(rows.map((row) => [row.steps_ago, row.events]));
  return Array.from({ length: steps }, (_, index) => (events.get(steps - 1 - index) ?? 0) / stepSeconds);
}
