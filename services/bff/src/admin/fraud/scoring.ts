import type { Scoring } from '@bestboard/ledger';
import { type BoardSpec, cellsOf, resolveWindow } from '@bestboard/ranking';
import type { Lookup } from '../../boards/lookup.ts';

/** How the lookup's algorithm scores a board at this moment. */
export function scoringOf(
  { sources: { ledger }, algorithm }: Lookup,
  { tally, audience }: BoardSpec,
): Scoring {
  const window = resolveWindow(tally.window, ledger.calendar, ledger.clock());
  return { ...window, cells: cellsOf(audience), weights: algorithm.weights };
}
