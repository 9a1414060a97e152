import { addAmount, getOrAdd, groupBy, inChunks, type Slice, type Sums, toAmounts } from '@bestboard/ranking';
import { sql } from 'kysely';
import { type Columns, given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import { blockOf, packAmounts, unpackAmounts } from './rows.ts';

export type StoredGrain = Tables['totals']['grain'];

/** A slice whose amounts have products' numbers in place of their ids. */
export interface NumberedSlice extends Omit<Slice, 'amounts'> {
  amounts: ArrayLike<number>;
}

/** A bucket that a slice is added to. */
export interface Target {
  grain: StoredGrain;
  startMs: number;
}

interface Row extends Target, Pick<Slice, 'signal' | 'cell'> {
  block: number;
  sums: Sums<number>;
}

const ROWS_PER_STATEMENT = 200;

const rowKey = {
  grain: ['id', (row) => row.grain],
  start_ms: ['bigint', (row) => row.startMs],
  signal: ['id', (row) => row.signal],
  cell: ['integer', (row) => row.cell],
  block: ['smallint', (row) => row.block],
} satisfies Columns<Row>;

function sumIntoRows(slices: readonly NumberedSlice[], targetsOf: (startMs: number) => Target[]): Row[] {
  const rows = new Map<string, Row[]>();
  for (const [slotMs, sameSlot] of groupBy(slices, (slice) => slice.startMs)) {
    for (const { grain, startMs } of targetsOf(slotMs)) {
      for (const { signal, cell, amounts } of sameSlot) {
        const byBlock = getOrAdd(rows, `${grain} ${startMs} ${signal} ${cell}`, (): Row[] => []);
        for (let at = 0; at < amounts.length; at += 2) {
          const product = amounts[at] as number;
          const block = blockOf(product);
          byBlock[block] ??= { grain, startMs, signal, cell, block, sums: new Map() };
          addAmount(byBlock[block].sums, product, amounts[at + 1] as number);
        }
      }
    }
  }
  return [...rows.values()].flat();
}

async function mergeRows(trx: Db, rows: readonly Row[]): Promise<void> {
  const stored = await sql<{ place: number; amounts: Buffer }>`
    select place, amounts from ${given(rows, { ...rowKey, place: ['integer', (_, index) => index] })}
    join totals using (grain, start_ms, signal, cell, block)
  `.execute(trx);
  for (const row of stored.rows) {
    const { sums } = rows[row.place] as Row;
    const amounts = unpackAmounts(row.amounts);
    for (let at = 0; at < amounts.length; at += 2)
      addAmount(sums, amounts[at] as number, amounts[at + 1] as number);
  }
  await sql`
    insert into totals (grain, start_ms, signal, cell, block, amounts)
    select * from ${given(rows, { ...rowKey, amounts: ['bytea', ({ sums }) => packAmounts(toAmounts(sums))] })}
    on conflict (grain, start_ms, signal, cell, block) do update set amounts = excluded.amounts
  `.execute(trx);
  for (const { sums } of rows) sums.clear();
}

/** The caller holds the lock on `totals_head`. */
export async function addToTotals(
  trx: Db,
  slices: readonly NumberedSlice[],
  targetsOf: (startMs: number) => Target[],
): Promise<void> {
  for (const rows of inChunks(sumIntoRows(slices, targetsOf), ROWS_PER_STATEMENT)) await mergeRows(trx, rows);
}
