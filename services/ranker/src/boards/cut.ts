import type { Entry, FlatEntries } from '@bestboard/boards';
import { compareIds } from '@bestboard/ranking';
import { quickselect } from 'd3-array';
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
  /** More than `#places` products have at least this. */
  #floorScore = 0;
  #thinAtLength: number;

  constructor(board: Board) {
    this.board = board;
    this.#places = board.placesToCut;
    this.#thinAtLength = 3 * this.#places;
  }

  offer(product: number, score: number): void {
    if (score < this.#floorScore) return;
    this.#products.push(product);
    if (this.#scores.push(score) >= this.#thinAtLength) this.#thin();
  }

  #thin(): void {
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
    this.#floorScore = floorScore;
    this.#thinAtLength = 3 * length;
  }

  finish(ids: readonly string[]): Cut {
    if (this.#scores.length > this.#places) this.#thin();
    const floorScore = this.#floorScore;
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

/** Finds the heads of boards that share their scores, in one pass over those. */
export function cutBoards(boards: readonly Board[], scores: Scores, products: Products): Cut[] {
  const shortlists = boards.map((board) => new Shortlist(board));
  const listersOf = products.listersAmong(shortlists, ({ board }) => board.spec);
  scores.scan(Number.MIN_VALUE, (product, score) => {
    for (const shortlist of listersOf(product)) shortlist.offer(product, score);
  });
  return shortlists.map((shortlist) => shortlist.finish(products.ids));
}
