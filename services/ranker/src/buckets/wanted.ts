import { type BucketRecord, bucketName } from '@bestboard/boards';
import { type Calendar, type Grain, SLOT_MS, type Span } from '@bestboard/ranking';

/**
 * The buckets that today's windows are made of, most useful first. Only slots are open. When an hour,
 * a day or a week closes, it is rolled up from the buckets of the next smaller size.
 */
export function wantedBuckets(calendar: Calendar, nowMs: number): BucketRecord[] {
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
