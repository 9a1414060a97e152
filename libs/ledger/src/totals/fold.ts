import { HOUR_MS, SIGNALS } from '@bestboard/ranking';
import type { Db } from '../database/tables.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';
import { rangeEnd, readHead, readLog } from '../log/read.ts';
import { addToTotals, type Target } from './add-to-totals.ts';
import { unpackAmounts } from './rows.ts';

/** The furthest that a window looks back by slots is the baseline of last hour's HOURLY trend: three hours. */
export const SLOTS_KEPT_MS = 4 * HOUR_MS;
const MAX_CHANGES_PER_FOLD = 2_000_000;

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

/** Sums a bounded stretch of the log, towards entry `untilSeq`, into the totals. Gives the entry that it reached. */
export async function foldLogIn(ledger: Ledger, trx: Db, untilSeq: number): Promise<number> {
  const fromSeq = await lockTotals(trx);
  if (fromSeq >= untilSeq) return fromSeq;
  const toSeq = await rangeEnd(trx, fromSeq, untilSeq, MAX_CHANGES_PER_FOLD);
  await addToTotals(trx, await readLog(trx, fromSeq, toSeq, SIGNALS), targetsFor(ledger));
  await trx.updateTable('totals_head').set({ folded_seq: toSeq }).execute();
  return toSeq;
}

/** Sums the log, as it stands now, into the totals. Kept out of ingest so that events are answered sooner. */
export async function foldLog(ledger: Ledger): Promise<void> {
  const { seq: headSeq } = await readHead(ledger.db);
  for (let foldedSeq = -1; foldedSeq < headSeq; )
    foldedSeq = await ledger.db.transaction().execute((trx) => foldLogIn(ledger, trx, headSeq));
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
        rows.map((row) => ({ ...row, amounts: unpackAmounts(row.amounts) })),
        targetsFor(ledger),
      );
    });
  }
}
