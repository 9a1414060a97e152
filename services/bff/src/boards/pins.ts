import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import { isListed, type Pin, periodStart } from '@bestboard/ranking';
import type { BoardQuery } from '../query/board-query.ts';

/** The pins in force on a board, one for each product. They never list what the board would not, nor rewrite the past. */
export function pinsOn(
  { ledger, catalogue }: { ledger: Ledger; catalogue: CatalogueMirror },
  query: BoardQuery,
): Pin[] {
  if (catalogue.pins.length === 0) return [];
  const { period, dateWallMs, categories } = query;
  const nowMs = ledger.clock();
  if (
    dateWallMs !== undefined &&
    periodStart(period, dateWallMs) !== periodStart(period, ledger.calendar.toWall(nowMs))
  )
    return [];

  const board = {
    ranking: query.rankingName,
    period,
    gender: query.gender,
    age: query.age,
    category: categories.join('\n') || 'ALL',
  };
  const matching = catalogue.pins.filter(
    (pin) =>
      (Object.keys(board) as (keyof typeof board)[]).every(
        (facet) => (pin[facet] ?? board[facet]) === board[facet],
      ) &&
      Date.parse(pin.startsAt) <= nowMs &&
      nowMs < Date.parse(pin.endsAt) &&
      isListed(catalogue.listingOf(pin.productId), query),
  );
  // Of a product's pins, the newest holds.
  return [...new Map(matching.map((pin) => [pin.productId, pin])).values()];
}
