import { forEachAmount, HOUR_MS, SIGNALS, type Slice } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';
import { rangeEnd, readHead, readLog } from '../log/read.ts';
import { addToTotals, type Target } from './add-to-totals.ts';

/** The furthest that a window looks back by slots is the baseline of last hour's HOURLY trend: three hours. */
export const SLOTS_KEPT_MS = 4 * HOUR_MS;
const MAX_CHANGES_PER_FOLD = 250_000;

async function lockTotals(trx: Db): Promise<number> {
  await setUpWriter(trx);
  return (await trx.selectFrom('totals_head').selectAll().forUpdate().executeTakeFirstOrThrow()).folded_seq;
}

function slotHorizonMs({ calendar, clock }: Ledger): number {
  return calendar.startOf('hour', clock() - SLOTS_KEPT_MS);
}

function targetsFor(ledger: Ledger): (slotMs: number) => Target[] {
  const horizonMs = slotHorizonMs(ledger);
  return (slotMs) =>
    slotMs >= horizonMs
      ? [{ grain: 'slot', startMs: slotMs }]
      : (['hour', 'day'] as const).map((grain) => ({
          grain,
          startMs: ledger.calendar.startOf(grain, slotMs),
        }));
}

/** Notes since when each product has history, so that listing a new variant need not search all of it. */
async function noteCountedProducts(trx: Db, slices: readonly Slice[]): Promise<void> {
  const firstMs = new Map<string, number>();
  for (const { startMs, amounts } of slices) {
    forEachAmount(amounts, (productId) => {
      if (startMs < (firstMs.get(productId) ?? Number.POSITIVE_INFINITY)) firstMs.set(productId, startMs);
    });
  }
  await sql`
    insert into counted_products (product_id, first_ms)
    select * from ${given([...firstMs], { product_id: ['text', ([id]) => id], first_ms: ['bigint', ([, ms]) => ms] })}
    where not exists (
      select from counted_products as known where known.product_id = given.product_id and known.first_ms <= given.first_ms
    )
    on conflict (product_id) do update set first_ms = excluded.first_ms
  `.execute(trx);
}

/** Sums the log, as it stands now, into the totals. Kept out of ingest so that events are answered sooner. */
export async function foldLog(ledger: Ledger): Promise<void> {
  const { seq: headSeq } = await readHead(ledger.db);
  for (let foldedSeq = -1; foldedSeq < headSeq; ) {
    foldedSeq = await ledger.db.transaction().execute(async (trx) => {
      const fromSeq = await lockTotals(trx);
      if (fromSeq >= headSeq) return fromSeq;
      const toSeq = await rangeEnd(trx, fromSeq, headSeq, MAX_CHANGES_PER_FOLD);
      const slices = await readLog(trx, fromSeq, toSeq, SIGNALS);
      await addToTotals(trx, slices, targetsFor(ledger));
      await noteCountedProducts(trx, slices);
      await trx.updateTable('totals_head').set({ folded_seq: toSeq }).execute();
      return toSeq;
    });
  }
}

/** Moves slots that no window needs any more into their hours and days, an hour and a block at a time. */
export async function retireOldSlots(ledger: Ledger): Promise<void> {
  const horizonMs = slotHorizonMs(ledger);
  for (;;) {
    const oldest = await ledger.db
      .selectFrom('totals')
      .select(['start_ms', 'block'])
      .where('grain', '=', 'slot')
      .where('start_ms', '<', horizonMs)
      .orderBy('start_ms')
      .limit(1)
      .executeTakeFirst();
    if (!oldest) return;
    await ledger.db.transaction().execute(async (trx) => {
      await lockTotals(trx);
      const rows = await trx
        .deleteFrom('totals')
        .where('grain', '=', 'slot')
        .where('start_ms', '<', ledger.calendar.bucketAt('hour', oldest.start_ms).toMs)
        .where('block', '=', oldest.block)
        .returning(['signal', 'start_ms as startMs', 'cell', 'amounts'])
        .execute();
      await addToTotals(
        trx,
        rows.map((row) => ({ ...row, amounts: JSON.parse(row.amounts) })),
        targetsFor(ledger),
      );
    });
  }
}
