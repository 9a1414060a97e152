// What boards should hold, worked out with none of bestboard's counting or windows.
import { AUDIENCES, DAY_MS, floorTo, HOUR_MS, SLOT_MS, type Span } from '@bestboard/ranking';
import {
  categoryOf,
  type Facets,
  PAGE_SIZE,
  priceOf,
  productId,
  productNumber,
  type TestEvent,
} from '../load/workload.ts';

export const ALGORITHMS = ['count', 'log'];
/** Scores are summed in ten-thousandths, which makes them whole numbers. */
export const POINTS_PER_SCORE = 10_000;
const BOARDS_CHECKED = 12;
const SEOUL_OFFSET_MS = 9 * HOUR_MS;
const TYPES = ['view', 'like', 'order'] as const;
const KINDS = TYPES.flatMap((type) => AUDIENCES.map((profile) => ({ type, ...profile })));
const WINDOWS: Record<string, [bucketMs: number, buckets: number]> = {
  HOURLY: [SLOT_MS, 12],
  DAILY: [HOUR_MS, 24],
  WEEKLY: [DAY_MS, 7],
  MONTHLY: [DAY_MS, 30],
};

export type Entry = [productId: string, points: number];

/** Events spread evenly over a span. Each is a number, as millions of objects would stall the load generator. */
export interface Batch extends Span {
  codes: Uint32Array;
}

export const instant = (ms: number): Span => ({ fromMs: ms, toMs: ms });

export const codesOf = (events: TestEvent[]) =>
  new Uint32Array(
    events.map(({ productId, type, gender = 'ALL', age = 'ALL' }) => {
      const profile = AUDIENCES.findIndex((each) => each.gender === gender && each.age === age);
      return productNumber(productId) * KINDS.length + TYPES.indexOf(type) * AUDIENCES.length + profile;
    }),
  );

export function pointsOf(
  { type, unitPrice = 0 }: Pick<TestEvent, 'type' | 'unitPrice'>,
  algorithm: string,
): number {
  if (type !== 'order') return type === 'view' ? 1000 : 2000;
  return algorithm === 'count' ? 7000 : 7 * Math.round(Math.log1p(unitPrice) * 1000);
}

/** The start of a rolling window's oldest bucket. */
export function windowStartMs(period: string, nowMs: number): number {
  const [bucketMs, buckets] = WINDOWS[period] as [number, number];
  return floorTo(nowMs + SEOUL_OFFSET_MS, bucketMs) - SEOUL_OFFSET_MS - (buckets - 1) * bucketMs;
}

/** An audience's products since `startMs`, best first. */
export function plainSum(
  batches: Batch[],
  audience: Pick<Facets, 'gender' | 'age'>,
  algorithm: string,
  startMs: number,
): Entry[] {
  const belongs = KINDS.map((kind) =>
    (['gender', 'age'] as const).every(
      (facet) => audience[facet] === 'ALL' || audience[facet] === kind[facet],
    ),
  );
  const sums = new Map<number, number>();
  for (const { codes, fromMs, toMs } of batches.filter((batch) => batch.toMs >= startMs))
    codes.forEach((code, index) => {
      const kind = code % KINDS.length;
      if (!belongs[kind] || fromMs + ((toMs - fromMs) * index) / codes.length < startMs) return;
      const product = (code - kind) / KINDS.length;
      const { type } = KINDS[kind] as (typeof KINDS)[number];
      sums.set(
        product,
        (sums.get(product) ?? 0) + pointsOf({ type, unitPrice: priceOf(product) }, algorithm),
      );
    });
  return [...sums]
    .map(([product, points]): Entry => [productId(product), points])
    .sort(([idA, a], [idB, b]) => b - a || (idA < idB ? 1 : -1));
}

/** Throws unless first pages from all over `facets` hold the products and scores that the events add up to. */
export async function checkBoards(
  batches: Batch[],
  facets: Facets[],
  nowMs: () => number,
  read: (facets: Facets, algorithm: string) => Promise<Entry[]>,
): Promise<void> {
  for (let turn = 0; turn < BOARDS_CHECKED; ) {
    const query = facets[Math.floor((turn / (BOARDS_CHECKED - 1)) ** 3 * (facets.length - 1))] as Facets;
    const algorithm = ALGORITHMS[turn % ALGORITHMS.length] as string;
    const startMs = windowStartMs(query.period, nowMs());
    const page = await read(query, algorithm);
    if (startMs !== windowStartMs(query.period, nowMs())) continue;
    // Probes and midnight's markers have no number, and are in no batch.
    const found = page.filter(([id]) => !Number.isNaN(productNumber(id)));
    const expected = plainSum(batches, query, algorithm, startMs)
      .filter(([id]) => query.category === 'ALL' || categoryOf(productNumber(id)) === query.category)
      .slice(0, PAGE_SIZE - (page.length - found.length));
    if (JSON.stringify(found) !== JSON.stringify(expected)) {
      throw new Error(`the ${algorithm} board ${JSON.stringify(query)} differs from the sum of its events`);
    }
    turn++;
  }
}
