import type { BucketRecord } from '@bestboard/boards';
import { floorTo, groupBy, OPEN_END_MS, PIPELINE_SIGNALS, SLOT_MS, sumOf } from '@bestboard/ranking';
import { type Column, type ColumnWindow, columnWindows } from '../buckets/bucket.ts';
import { addTotals, emptyWindow, type WindowSums } from '../sums/window.ts';
import type { Lane } from './lane.ts';

class TooLargeError extends Error {}

export function bucketsAreInOrder(
  { buckets }: Lane,
  wanted: readonly BucketRecord[],
  generation: number,
): boolean {
  const { shelf } = buckets;
  return (
    buckets.generation >= generation &&
    shelf.surplusOver(wanted).length + shelf.missingOf(wanted).length === 0
  );
}

/** Takes in all that is dated later than ingest allows now. There is such only if some clock was ahead of this one. */
function futureWindow({ store }: Lane, fromMs: number): WindowSums {
  const weights = Object.fromEntries(PIPELINE_SIGNALS[store.id.pipeline].map((signal) => [signal, 1]));
  return emptyWindow([{ fromMs, toMs: OPEN_END_MS, factor: 1 }], weights);
}

/** Tells whether they were small enough to be worth having. */
async function loadBuckets(lane: Lane, records: readonly BucketRecord[]): Promise<boolean> {
  const { buckets, store, tools } = lane;
  const columns = columnWindows(store, records);
  const futureMs = floorTo(tools.ledger.clock(), SLOT_MS) + 2 * SLOT_MS;
  const future = futureWindow(lane, futureMs);
  const windows = [...Array.from(columns.values(), ({ window }) => window), future];
  const sumsFor = (_: BucketRecord, { key }: Column) =>
    (columns.get(key) as ColumnWindow).window.sums.toList();
  const { entriesLeft } = buckets.shelf;
  try {
    const atSeq = await lane.exclusive(async () => lane.beginDrafts(windows));
    await addTotals(tools.ledger, lane.cells, windows, atSeq, () => {
      lane.assertOpen();
      if (sumOf(windows, ({ sums }) => sums.size) > entriesLeft) throw new TooLargeError();
    });
    if (future.sums.size === 0) buckets.noteNoEventsFrom(futureMs);
    await lane.exclusive(() => buckets.store(records, sumsFor));
    return true;
  } catch (error) {
    if (error instanceof TooLargeError) return false;
    throw error;
  } finally {
    lane.endDrafts(windows);
  }
}

/** Makes the missing buckets, small before large, so that each size can be rolled up from the one below. */
export async function makeBuckets(
  lane: Lane,
  wanted: readonly BucketRecord[],
  generation: number,
): Promise<void> {
  const { buckets } = lane;
  const { shelf } = buckets;
  await lane.exclusive(async () => {
    await buckets.enter(generation);
    await buckets.drop(shelf.surplusOver(wanted));
  });
  let mayLoad = true;
  for (const ofGrain of groupBy(shelf.missingOf(wanted), ({ grain }) => grain).values()) {
    await lane.exclusive(async () => {
      for (const record of ofGrain) if (shelf.missingOf([record]).length > 0) await buckets.rollUp(record);
    });
    const rest = shelf.missingOf(ofGrain);
    // Where hours are too large, days are too.
    if (rest.length > 0) mayLoad &&= await loadBuckets(lane, rest);
    if (!mayLoad) shelf.skip(rest);
  }
}
