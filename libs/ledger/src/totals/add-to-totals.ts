import { getOrAdd, groupBy, inChunks, ProductSums } from '@bestboard/ranking';
import { sql } from 'kysely';
import { type Columns, given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import type { NumberedSlice } from '../log/slices.ts';
import { BLOCKS, blockOf, packAmounts, unpackAmounts } from './rows.ts';

export type StoredGrain = Tables['totals']['grain'];

/** A bucket that a slice is added to. */
export interface Target {
  grain: StoredGrain;
  startMs: number;
}

/** What is added to one signal in one bucket and cell, which has a row for each block. */
interface Addition extends Target, Pick<NumberedSlice, 'signal' | 'cell'> {
  parts: NumberedSlice['amounts'][];
}

interface Row {
  addition: Addition;
  sums: ProductSums;
  block: number;
}

const ADDITIONS_PER_STATEMENT = 25;

const rowKey = {
  grain: ['id', ({ addition }) => addition.grain],
  start_ms: ['bigint', ({ addition }) => addition.startMs],
  signal: ['id', ({ addition }) => addition.signal],
  cell: ['integer', ({ addition }) => addition.cell],
  block: ['smallint', (row) => row.block],
} satisfies Columns<Row>;

function additionsOf(slices: readonly NumberedSlice[], targetsOf: (startMs: number) => Target[]): Addition[] {
  const additions = new Map<string, Addition>();
  for (const [slotMs, sameSlot] of groupBy(slices, (slice) => slice.startMs)) {
    for (const { grain, startMs } of targetsOf(slotMs)) {
      for (const { signal, cell, amounts } of sameSlot) {
        const name = `${grain} ${startMs} ${signal} ${cell}`;
        getOrAdd(additions, name, () => ({ grain, startMs, signal, cell, parts: [] })).parts.push(amounts);
      }
    }
  }
  return [...additions.values()];
}

function amountsByBlock(sums: ProductSums): number[][] {
  const byBlock = BLOCKS.map((): number[] => []);
  sums.scanParts((product, amount) => byBlock[blockOf(product)]?.push(product, amount));
  return byBlock;
}

/** The rows that an addition changes. */
function rowsOf(addition: Addition): Row[] {
  const sums = new ProductSums();
  for (const amounts of addition.parts) sums.addAmounts(amounts);
  const blocks = new Set<number>();
  sums.scan((product) => blocks.add(blockOf(product)));
  return [...blocks].map((block) => ({ addition, sums, block }));
}

async function mergeRows(trx: Db, rows: readonly Row[]): Promise<void> {
  const stored = await sql<{ place: number; amounts: Buffer }>`
    select place, amounts from ${given(rows, { ...rowKey, place: ['integer', (_, index) => index] })}
    join totals using (grain, start_ms, signal, cell, block)
  `.execute(trx);
  for (const { place, amounts } of stored.rows) rows[place]?.sums.addAmounts(unpackAmounts(amounts));
  const merged = new Map<ProductSums, number[][]>();
  const packed = ({ sums, block }: Row) =>
    packAmounts(getOrAdd(merged, sums, () => amountsByBlock(sums))[block] as number[]);
  await sql`
    insert into totals (grain, start_ms, signal, cell, block, amounts)
    select * from ${given(rows, { ...rowKey, amounts: ['bytea', packed] })}
    on conflict (grain, start_ms, signal, cell, block) do update set amounts = excluded.amounts
  `.execute(trx);
}

/** The caller holds the lock on `totals_head`. */
export async function addToTotals(
  trx: Db,
  slices: readonly NumberedSlice[],
  targetsOf: (startMs: number) => Target[],
): Promise<void> {
  for (const additions of inChunks(additionsOf(slices, targetsOf), ADDITIONS_PER_STATEMENT))
    await mergeRows(trx, additions.flatMap(rowsOf));
}
