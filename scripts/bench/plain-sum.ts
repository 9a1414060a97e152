import { addAmount } from '@bestboard/ranking';
import { categoryOf, type Facets, PAGE_SIZE, productNumber, type TestEvent } from '../load/workload.ts';

export const ALGORITHMS = ['count', 'log'];
/** Scores are summed in ten-thousandths, which makes them whole numbers. */
export const POINTS_PER_SCORE = 10_000;
const BOARDS_CHECKED = 12;

export type Entry = [productId: string, points: number];

export function pointsOf({ type, unitPrice = 0 }: TestEvent, algorithm: string): number {
  if (type !== 'order') return type === 'view' ? 1000 : 2000;
  return algorithm === 'count' ? 7000 : 7 * Math.round(Math.log1p(unitPrice) * 1000);
}

/** An audience's products, best first, worked out with none of bestboard's code. All periods agree on recent events. */
export function plainSum(
  events: TestEvent[],
  audience: Pick<Facets, 'gender' | 'age'>,
  algorithm: string,
): Entry[] {
  const sums = new Map<string, number>();
  for (const event of events) {
    const belongs = (facet: 'gender' | 'age') =>
      audience[facet] === 'ALL' || audience[facet] === event[facet];
    if (belongs('gender') && belongs('age')) addAmount(sums, event.productId, pointsOf(event, algorithm));
  }
  return [...sums].sort(([idA, a], [idB, b]) => b - a || (idA < idB ? 1 : -1));
}

export function inCategory(entries: Entry[], category: string): Entry[] {
  return category === 'ALL' ? entries : entries.filter(([id]) => categoryOf(productNumber(id)) === category);
}

/** Throws unless first pages from all over `facets` hold the products and scores that the events add up to. */
export async function checkBoards(
  events: TestEvent[],
  facets: Facets[],
  read: (facets: Facets, algorithm: string) => Promise<Entry[]>,
): Promise<void> {
  for (let turn = 0; turn < BOARDS_CHECKED; turn++) {
    const query = facets[Math.floor((turn / (BOARDS_CHECKED - 1)) ** 3 * (facets.length - 1))] as Facets;
    const algorithm = ALGORITHMS[turn % ALGORITHMS.length] as string;
    const expected = inCategory(plainSum(events, query, algorithm), query.category).slice(0, PAGE_SIZE);
    if (JSON.stringify(await read(query, algorithm)) !== JSON.stringify(expected)) {
      throw new Error(`the ${algorithm} board ${JSON.stringify(query)} differs from the sum of its events`);
    }
  }
}
