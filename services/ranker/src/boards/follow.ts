import { type BoardUpdate, isAboveFloor } from '@bestboard/boards';
import { min } from 'd3-array';
import type { LogRange } from '../sums/log-range.ts';
import type { Products, Relisting } from '../sums/products.ts';
import type { Board } from './board.ts';
import type { Scores } from './scores.ts';

/** What a lane has to follow in one step. */
export interface News {
  range: LogRange;
  relisted: readonly Relisting[];
}

/** With more products relisted than this, cutting the boards afresh is less work than moving each. */
export const MAX_RELISTED_ONE_BY_ONE = 50_000;

interface Touched {
  board: Board;
  /** Listed products that are on it, or were. */
  listed: number[];
  /** Products that may be on it, and are listed no more. */
  removals: string[];
}

function updateOf({ board, listed, removals }: Touched, scores: Scores, { ids }: Products): BoardUpdate {
  const entries: BoardUpdate['entries'] = [];
  const { floor } = board;
  for (const product of listed) {
    const [productId, score] = [ids[product] as string, scores.of(product)];
    if (isAboveFloor(productId, score, floor)) entries.push(score, productId);
    else removals.push(productId);
  }
  const lengths = board.depth ? { mostPlaces: board.mostPlaces, places: board.placesToCut } : undefined;
  return { name: board.name, entries, removals, lengths };
}

/**
 * Brings `scores` up to date, and gives what that changes on their live boards. A product that stays below a
 * board's floor costs that board nothing. A board that would change far more than it holds is outdated instead.
 */
export function follow(
  boards: readonly Board[],
  scores: Scores,
  products: Products,
  { range, relisted }: News,
): BoardUpdate[] {
  if (relisted.length === 0 && !scores.isChangedBy(range)) return [];
  if (relisted.length > MAX_RELISTED_ONE_BY_ONE) for (const board of boards) board.outdate();
  const live = boards.filter(({ state }) => state === 'live');
  const touched = live.map((board): Touched => ({ board, listed: [], removals: [] }));
  const lowestScore = min(live, (board) => board.lowestScore) ?? Number.POSITIVE_INFINITY;
  const { ids } = products;
  const listersOf = products.listersAmong(touched, ({ board }) => board.spec);

  for (const { product, earlierListing } of live.length > 0 ? relisted : []) {
    const [productId, score] = [ids[product] as string, scores.of(product)];
    if (score < lowestScore) continue;
    const listers = listersOf(products.listingOf(product));
    for (const each of new Set([...listers, ...listersOf(earlierListing)])) {
      if (!isAboveFloor(productId, score, each.board.floor)) continue;
      if (listers.includes(each)) each.listed.push(product);
      else each.removals.push(productId);
    }
  }

  scores.add(range, lowestScore, (product, higherScore) => {
    for (const { board, listed } of listersOf(products.listingOf(product)))
      if (isAboveFloor(ids[product] as string, higherScore, board.floor)) listed.push(product);
  });

  for (const { board, listed } of touched) if (listed.length > 2 * board.mostPlaces) board.outdate();
  return touched
    .filter(({ board, listed, removals }) => board.state === 'live' && listed.length + removals.length > 0)
    .map((each) => updateOf(each, scores, products));
}
