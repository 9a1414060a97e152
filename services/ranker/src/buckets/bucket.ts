import { type BucketRecord, bucketKey, type LaneView } from '@bestboard/boards';
import { isExact, PIPELINE_SIGNALS, type Signal, sumOf, type Term } from '@bestboard/ranking';
import { emptyWindow, type WindowSums } from '../sums/window.ts';

/** `ZUNIONSTORE` blocks Redis, about 10 ms for this many entries. A larger window comes sooner from PostgreSQL. */
export const MAX_UNION_ENTRIES = 25_000;
/** An hour of larger slots is too much for a union, and an open slot costs every event an update. */
const MAX_SLOT_ENTRIES = MAX_UNION_ENTRIES / 5;

/** One signal of a bucket: a sorted set in Redis. */
export interface Column {
  signal: Signal;
  key: string;
  size: number;
  /** None of its sums has ever been further from zero. */
  bound: number;
}

export interface Bucket extends BucketRecord {
  columns: Column[];
}

export function emptyBucket({ id, keys }: LaneView, record: BucketRecord): Bucket {
  const columnOf = (signal: Signal) => ({
    signal,
    key: bucketKey(keys, record.name, signal),
    size: 0,
    bound: 0,
  });
  return { ...record, columns: PIPELINE_SIGNALS[id.pipeline].map(columnOf) };
}

export const termsOf = ({ fromMs, toMs }: BucketRecord): Term[] => [{ fromMs, toMs, factor: 1 }];

export interface ColumnWindow {
  /** Its bucket's. */
  name: string;
  window: WindowSums;
}

/** An empty window for each column of these buckets, to sum it in memory. By the column's key. */
export function columnWindows(
  { id, keys }: LaneView,
  buckets: readonly BucketRecord[],
): Map<string, ColumnWindow> {
  const columns = new Map<string, ColumnWindow>();
  for (const bucket of buckets) {
    const { name } = bucket;
    for (const signal of PIPELINE_SIGNALS[id.pipeline])
      columns.set(bucketKey(keys, name, signal), {
        name,
        window: emptyWindow(termsOf(bucket), { [signal]: 1 }),
      });
  }
  return columns;
}

export const entryCountOf = ({ columns }: Bucket) => sumOf(columns, ({ size }) => size);

/** Whether it is small enough for a union to use, and Redis' doubles hold its sums exactly. */
export const isUseful = (bucket: Bucket) =>
  entryCountOf(bucket) <= (bucket.grain === 'slot' ? MAX_SLOT_ENTRIES : MAX_UNION_ENTRIES) &&
  bucket.columns.every(({ bound }) => isExact(bound));
