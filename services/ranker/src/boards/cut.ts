import type { Entry, FlatEntries } from '@bestboard/boards';
import { compareIds } from '@bestboard/ranking';
import { min, quickselect } from 'd3-array';
import type { Products } from '../sums/products.ts';
import type { Board } from './board.ts';
import type { Scores } from './scores.ts';

/** A board's best entries, in no order, and the best that is left out. */
export interface Cut {
  board: Board;
  entries: FlatEntries;
  floor: Entry | undefined;
}

/** The products that may still be among a board's best. Ids are slow to compare, so ties are settled last. */
class Shortlist {
  readonly board: Board;
  readonly #places: number;
  readonly #products: number[] = [];
  readonly #scores: number[] = [];
  /** Products with less are passed over. */
  #lowestScore: number;
  #thinAtLength: number;

  constructor(board: Board, lowestScore: number) {
    this.board = board;
    this.#lowestScore = lowestScore;
    this.#places = board.placesToCut;
    this.#thinAtLength = 3 * this.#places;
  }

  offer(product: number, score: number): void {
    if (score < this.#lowestScore) return;
    this.#products.push(product);
    if (this.#scores.push(score) >= this.#thinAtLength) this.#thin();
  }

  /** Keeps those that are at least as good as the first without a place, and gives its score. */
  #thin(): number {
    const [products, scores] = [this.#products, this.#scores];
    const floorScore = new Float64Array(scores).sort()[scores.length - 1 - this.#places] as number;
    let length = 0;
    for (let at = 0; at < scores.length; at++) {
      if ((scores[at] as number) < floorScore) continue;
      products[length] = products[at] as number;
      scores[length++] = scores[at] as number;
    }
    products.length = length;
    scores.length = length;
    this.#lowestScore = floorScore;
    this.#thinAtLength = 3 * length;
    return floorScore;
  }

  finish(ids: readonly string[]): Cut {
    const floorScore = this.#scores.length > this.#places ? this.#thin() : 0;
    const entries: FlatEntries = [];
    const tied: string[] = [];
    for (const [at, score] of this.#scores.entries()) {
      const productId = ids[this.#products[at] as number] as string;
      if (score > floorScore) entries.push(score, productId);
      else tied.push(productId);
    }
    if (tied.length === 0) return { board: this.board, entries, floor: undefined };
    const placesLeft = this.#places - entries.length / 2;
    quickselect(tied, placesLeft, 0, tied.length - 1, (a, b) => compareIds(b as string, a as string));
    for (const productId of tied.slice(0, placesLeft)) entries.push(floorScore, productId);
    return { board: this.board, entries, floor: [tied[placesLeft] as string, floorScore] };
  }
}

function cutFrom(
  boards: readonly Board[],
  lowestScoreOf: (board: Board) => number,
  scores: Scores,
  products: Products,
): Cut[] {
  if (boards.length === 0) return [];
  const shortlists = boards.map((board) => new Shortlist(board, lowestScoreOf(board)));
  const listersOf = products.listersAmong(shortlists, ({ board }) => board.spec);
  scores.scan(min(boards, lowestScoreOf) as number, (product, score) => {
    const listers = listersOf(products.listingOf(product));
    for (let at = 0; at < listers.length; at++) (listers[at] as Shortlist).offer(product, score);
  });
  return shortlists.map((shortlist) => shortlist.finish(products.ids));
}

/** Finds the heads of boards that share their scores. Floors seldom fall, so the old ones are tried first. */
export function cutBoards(boards: readonly Board[], scores: Scores, products: Products): Cut[] {
  const cuts = cutFrom(boards, (board) => board.lowestScore, scores, products);
  const isShort = ({ board, floor }: Cut) => board.floor && !floor;
  const short = cuts.filter(isShort).map(({ board }) => board);
  return [
    ...cuts.filter((cut) => !isShort(cut)),
    ...cutFrom(short, () => Number.MIN_VALUE, scores, products),
  ];
}
