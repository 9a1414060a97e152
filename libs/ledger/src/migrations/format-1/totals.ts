import { forEachAmount, groupBy, type Signal, type Slice } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../../database/tables.ts';
import type { Ledger } from '../../ledger.ts';
import { numbered } from '../../log/slices.ts';
import { addToTotals, type StoredGrain } from '../../totals/add-to-totals.ts';
import { writeBatches } from './batches.ts';

/** Nobody knows who made format 1's views, so each is a viewer. */
const withViewers = (slice: Slice): Slice[] =>
  slice.signal === 'views' ? [slice, { ...slice, signal: 'viewers' }] : [slice];

/** Views, carts and likes. The signals of sales are worked out again from the orders, which also makes them exact. */
export async function carryTotals(ledger: Ledger, trx: Db): Promise<void> {
  await writeBatches(
    ledger,
    trx,
    sql<{ engagement: string }>`select * from format1_log`,
    100,
    async ({ changes }, entries) => {
      const slices = entries.flatMap((entry): Slice[] => JSON.parse(entry.engagement)).flatMap(withViewers);
      for (const { signal, startMs: occurredAtMs, cell, amounts } of slices)
        forEachAmount(amounts, (productId, amount) =>
          changes.add(signal, { productId, occurredAtMs, cell }, amount),
        );
    },
  );

  const stored = sql<{ grain: StoredGrain; startMs: number; signal: Signal; cell: number; amounts: string }>`
    select grain, start_ms as "startMs", signal, cell, amounts from format1_totals
    where signal in ('views', 'carts', 'likes') order by start_ms, grain, signal, cell`;
  await writeBatches(ledger, trx, stored, 1000, async ({ products }, rows) => {
    for (const [grain, own] of groupBy(rows, (row) => row.grain)) {
      const slices = own.flatMap((row) => withViewers({ ...row, amounts: JSON.parse(row.amounts) }));
      const withNumbers = slices.map((slice) => {
        const day = ledger.calendar.dayOf(slice.startMs);
        return numbered(slice, (productId) => products.numberOf(productId, day));
      });
      await addToTotals(trx, withNumbers, (startMs) => [{ grain, startMs }]);
    }
  });
}
