import { type Entry, isAboveFloor } from '@bestboard/boards';
import { compareIds } from '@bestboard/ranking';
import { quickselect } from 'd3-array';
import type { Products } from '../sums/products.ts';
import type { Board } from './board.ts';
import type { Scores } from './scores.ts';

/** A board's best entries, in no order, and the best that is left out. */
export interface Cut {
  board: Board;
  entries: Entry[];
  floor: Entry | undefined;
}

const bestFirst = (a: Entry, b: Entry) => b[1] - a[1] || compareIds(b[0], a[0]);

function trim(cut: Cut): void {
  const places = cut.board.placesToCut;
  if (cut.entries.length <= places) return;
  // Its declared type allows only primitives to be compared.
  quickselect(cut.entries, places, 0, cut.entries.length - 1, bestFirst as () => number);
  cut.floor = cut.entries[places];
  cut.entries.length = places;
}

/** Finds the heads of boards that share their scores, in one pass over those. */
export function cutBoards(boards: readonly Board[], scores: Scores, products: Products): Cut[] {
  const cuts = boards.map((board): Cut => ({ board, entries: [], floor: undefined }));
  const listersOf = products.listersAmong(cuts, ({ board }) => board.spec);
  const { ids } = products;
  scores.scan(Number.MIN_VALUE, (product, score) => {
    for (const cut of listersOf(product)) {
      if (!isAboveFloor(ids[product] as string, score, cut.floor)) continue;
      if (cut.entries.push([ids[product] as string, score]) >= 2 * cut.board.placesToCut) trim(cut);
    }
  });
  for (const cut of cuts) trim(cut);
  return cuts;
}
