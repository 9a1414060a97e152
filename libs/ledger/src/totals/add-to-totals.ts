import {
  addAmount,
  forEachAmount,
  getOrAdd,
  groupBy,
  inChunks,
  type Slice,
  toAmounts,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Db, Tables } from '../database/tables.ts';
import { blockOf } from './blocks.ts';

export type StoredGrain = Tables['totals']['grain'];

/** A bucket that a slice is added to. */
export interface Target {
  grain: StoredGrain;
  startMs: number;
}

interface Row extends Target, Pick<Slice, 'signal' | 'cell'> {
  block: number;
  sums: Map<string, number>;
}

const ROWS_PER_STATEMENT = 200;

const rowKey = {
  grain: ['text', (row: Row) => row.grain],
  start_ms: ['bigint', (row: Row) => row.startMs],
  signal: ['text', (row: Row) => row.signal],
  cell: ['smallint', (row: Row) => row.cell],
  block: ['smallint', (row: Row) => row.block],
} satisfies Parameters<typeof given<Row>>[1];

function sumIntoRows(slices: readonly Slice[], targetsOf: (startMs: number) => Target[]): Row[] {
  const rows = new Map<string, Row[]>();
  for (const [slotMs, sameSlot] of groupBy(slices, (slice) => slice.startMs)) {
    for (const { grain, startMs } of targetsOf(slotMs)) {
      for (const { signal, cell, amounts } of sameSlot) {
        const byBlock = getOrAdd(rows, `${grain} ${startMs} ${signal} ${cell}`, (): Row[] => []);
        forEachAmount(amounts, (productId, amount) => {
          const block = blockOf(productId);
          byBlock[block] ??= { grain, startMs, signal, cell, block, sums: new Map() };
          addAmount(byBlock[block].sums, productId, amount);
        });
      }
    }
  }
  return [...rows.values()].flat();
}

async function mergeRows(trx: Db, rows: readonly Row[]): Promise<void> {
  const stored = await sql<{ place: number; amounts: string }>`
    select place, amounts from ${given(rows, { ...rowKey, place: ['integer', (_, index) => index] })}
    join totals using (grain, start_ms, signal, cell, block)
  `.execute(trx);
  for (const { place, amounts } of stored.rows) {
    const { sums } = rows[place] as Row;
    forEachAmount(JSON.parse(amounts), (productId, amount) => addAmount(sums, productId, amount));
  }
  // As JSON, because escaping these long texts into an array literal takes longer than all the rest.
  const merged = rows.map(({ sums, ...key }) => ({ ...key, amounts: toAmounts(sums) }));
  await sql`
    insert into totals (grain, start_ms, signal, cell, block, amounts)
    select grain, "startMs", signal, cell, block, amounts::text from json_to_recordset(${JSON.stringify(merged)}::json)
      as merged (grain text, "startMs" bigint, signal text, cell smallint, block smallint, amounts json)
    on conflict (grain, start_ms, signal, cell, block) do update set amounts = excluded.amounts
  `.execute(trx);
  for (const { sums } of rows) sums.clear();
}

/** The caller holds the lock on `totals_head`. */
export async function addToTotals(
  trx: Db,
  slices: readonly Slice[],
  targetsOf: (startMs: number) => Target[],
): Promise<void> {
  for (const rows of inChunks(sumIntoRows(slices, targetsOf), ROWS_PER_STATEMENT)) await mergeRows(trx, rows);
}
