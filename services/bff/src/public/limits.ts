import { type FacetQuery, keyNeeded, type ListQuery } from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import { DAY_MS, floorTo, periodStart, type Shopper, unknownChoice } from '@bestboard/ranking';
import type { Sources } from '../boards/lookup.ts';
import { type BoardQuery, type PageQuery, readBoardQuery, readPageQuery } from '../query/board-query.ts';

/** Who asks a public route. With no key, they learn only what a BEST page shows. */
export interface Reader {
  shopper: Shopper;
  hasKey: boolean;
}

const UNLIMITED = Number.POSITIVE_INFINITY;

export function rankingsOpenTo({ config }: Ledger, hasKey: boolean) {
  return Object.entries(config.rankings).filter(([, ranking]) => hasKey || ranking.public);
}

/** How far down a board a reader may see. */
export function placesOpenTo({ config }: Ledger, hasKey: boolean): number {
  return hasKey ? UNLIMITED : (config.public.places ?? UNLIMITED);
}

function firstPublicWallMs({ config, calendar, clock }: Ledger): number {
  return floorTo(calendar.toWall(clock()), DAY_MS) - ((config.public.days ?? UNLIMITED) - 1) * DAY_MS;
}

function refuseRanking(ledger: Ledger, name = Object.keys(ledger.config.rankings)[0] ?? ''): void {
  const open = rankingsOpenTo(ledger, false).map(([each]) => each);
  if (open.includes(name)) return;
  if (Object.hasOwn(ledger.config.rankings, name)) throw keyNeeded('this ranking needs a key');
  throw unknownChoice('ranking', name, open);
}

function refuseOldDate(ledger: Ledger, { dateWallMs = UNLIMITED }: BoardQuery): void {
  if (dateWallMs < firstPublicWallMs(ledger))
    throw keyNeeded(`a date before the last ${ledger.config.public.days} days needs a key`);
}

export async function readOpenBoard(
  { ledger, catalogue }: Sources,
  input: FacetQuery,
  hasKey: boolean,
): Promise<BoardQuery> {
  if (!hasKey) refuseRanking(ledger, input.ranking);
  const query = await readBoardQuery(ledger, catalogue, input);
  if (!hasKey) refuseOldDate(ledger, query);
  return query;
}

/** With no key, the board ends at the public places, and movement tells nothing of a board that is not public. */
export async function readOpenPage(
  { ledger, catalogue }: Sources,
  input: ListQuery,
  hasKey: boolean,
): Promise<PageQuery> {
  if (hasKey) return readPageQuery(ledger, catalogue, input);
  refuseRanking(ledger, input.ranking);
  const query = await readPageQuery(ledger, catalogue, input);
  refuseOldDate(ledger, query);
  const { offset, period, dateWallMs } = query;
  const places = placesOpenTo(ledger, false);
  if (offset >= places) throw keyNeeded(`a page beyond the first ${places} places needs a key`);
  const isPreviousOpen =
    dateWallMs === undefined || periodStart(period, dateWallMs) > firstPublicWallMs(ledger);
  return { ...query, places, previousPlaces: isPreviousOpen ? Math.min(places, query.previousPlaces) : 0 };
}
