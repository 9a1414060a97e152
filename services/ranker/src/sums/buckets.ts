import { type BucketRecord, bucketName } from '@bestboard/boards';
import { type Calendar, type Grain, groupBy, PIPELINE_SIGNALS, SLOT_MS, type Span } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';
import { fill, TooLargeError } from './fill.ts';
import { MAX_UNION_ENTRIES } from './union.ts';

/** Beyond this a lane's oldest buckets go: windows that reach them are too large for a union anyway. */
const MAX_BUCKET_ENTRIES = 2 * MAX_UNION_ENTRIES;

/** An hour of larger slots is too much for a union, and an open slot costs every event an update. */
const MAX_SLOT_ENTRIES = MAX_UNION_ENTRIES / 8;

export interface WantedBucket extends Span {
  name: string;
  grain: Grain;
}

/**
 * The buckets that today's windows are made of, most useful first. Only slots are open. When an hour,
 * a day or a week closes, it is rolled up from the buckets of the next smaller size.
 */
export function wantedBuckets(calendar: Calendar, nowMs: number): WantedBucket[] {
  const closed = (grain: Grain, count: number) => calendar.bucketsUpTo(grain, nowMs, count + 1).slice(0, -1);
  const spans: [Grain, Span[]][] = [
    ['slot', calendar.bucketsUpTo('slot', nowMs + SLOT_MS, 25)],
    ['hour', closed('hour', 48)],
    ['day', closed('day', 30)],
    ['week', closed('week', 3)],
  ];
  return spans.flatMap(([grain, ofGrain]) =>
    ofGrain.reverse().map((span) => ({ ...span, grain, name: bucketName(grain, span.fromMs) })),
  );
}

function bucketsToDrop(lane: Lane, wanted: readonly WantedBucket[], generation: number): BucketRecord[] {
  const kept = new Set<BucketRecord>();
  let entryCount = 0;
  for (const { name } of wanted) {
    const bucket = lane.buckets.get(name);
    if (!bucket || bucket.generation < generation) continue;
    entryCount += lane.sizeOf(bucket);
    if (
      entryCount <= MAX_BUCKET_ENTRIES &&
      lane.sizeOf(bucket) <= (bucket.grain === 'slot' ? MAX_SLOT_ENTRIES : MAX_UNION_ENTRIES)
    )
      kept.add(bucket);
    else lane.skippedBuckets.add(name);
  }
  return [...lane.buckets.values()].filter((bucket) => !kept.has(bucket));
}

const missingBuckets = (lane: Lane, wanted: readonly WantedBucket[]) =>
  wanted.filter(({ name }) => lane.makesBuckets && !lane.buckets.has(name) && !lane.skippedBuckets.has(name));

export function bucketsAreInOrder(lane: Lane, wanted: readonly WantedBucket[], generation: number): boolean {
  return bucketsToDrop(lane, wanted, generation).length === 0 && missingBuckets(lane, wanted).length === 0;
}

export async function dropBuckets(
  lane: Lane,
  wanted: readonly WantedBucket[],
  generation: number,
): Promise<void> {
  await lane.exclusive(() =>
    lane.store.changeEvenIfFull(bucketsToDrop(lane, wanted, generation).map((bucket) => lane.drop(bucket))),
  );
  for (const name of lane.skippedBuckets)
    if (!wanted.some((bucket) => bucket.name === name)) lane.skippedBuckets.delete(name);
}

/** Makes the missing buckets, small before large, so that each size can be rolled up from the one below. */
export async function makeBuckets(
  lane: Lane,
  wanted: readonly WantedBucket[],
  generation: number,
): Promise<void> {
  const { id, keys } = lane.store;
  for (const missing of groupBy(missingBuckets(lane, wanted), (bucket) => bucket.grain).values()) {
    if (!lane.makesBuckets) return;
    const buckets = missing.map(({ name, grain, fromMs, toMs }): BucketRecord => {
      const columns = PIPELINE_SIGNALS[id.pipeline].map((signal) => ({
        key: `${keys.prefix}${name}:${signal}`,
        weights: { [signal]: 1 },
      }));
      return { name, grain, generation, columns, terms: [{ fromMs, toMs, factor: 1 }] };
    });
    const install = async (bucket: BucketRecord) => {
      lane.buckets.set(bucket.name, bucket);
      await lane.store.changeEvenIfFull([lane.register(bucket)]);
    };
    try {
      if (!(await fill(lane, buckets, 'cold', install, MAX_BUCKET_ENTRIES))) lane.pauseBuckets();
    } catch (error) {
      if (!(error instanceof TooLargeError)) throw error;
      for (const { name } of buckets) lane.skippedBuckets.add(name);
    }
  }
}
