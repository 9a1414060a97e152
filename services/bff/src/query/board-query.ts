import { type BestItemsRequest, DEFAULT_PAGE_SIZE, type FacetQuery, type ListQuery } from '@bestboard/api';
import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import {
  type Facets,
  InputError,
  MOVEMENT_PLACES,
  PERIODS,
  type Period,
  type Ranking,
  readCategory,
  readDate,
  unknownChoice,
} from '@bestboard/ranking';
import { type Cursor, decodeCursor } from './cursor.ts';

/** A board as a reader names it, with every default filled in. */
export interface BoardQuery extends Facets {
  rankingName: string;
  ranking: Ranking;
  /** The facets as one text: equal for equal boards. */
  key: string;
}

export interface PageQuery extends BoardQuery {
  offset: number;
  size: number;
  fill: boolean;
  cursor: Cursor | undefined;
  /** Where the board ends for this reader. */
  places: number;
  /** How far down `previousRank` looks. */
  previousPlaces: number;
}

export function periodsOf(ranking: Ranking): Period[] {
  return PERIODS.filter((period) => !(ranking.trend && period === 'MONTHLY'));
}

export function readRanking(
  { config }: Ledger,
  name = Object.keys(config.rankings)[0] ?? '',
): [string, Ranking] {
  const ranking = Object.hasOwn(config.rankings, name) ? config.rankings[name] : undefined;
  if (!ranking) throw unknownChoice('ranking', name, Object.keys(config.rankings));
  return [name, ranking];
}

/** Gives nothing for `ALL`. */
export async function readKnownCategory(
  catalogue: CatalogueMirror,
  given: string | number,
): Promise<string | undefined> {
  const path = readCategory(given);
  if (catalogue.categories.has(path)) return path;
  if (path.toUpperCase() === 'ALL') return undefined;
  // It may have been listed a moment ago.
  await catalogue.sync().catch(() => {});
  if (catalogue.categories.has(path)) return path;
  // Naming a category of hidden products alone would give their launch away.
  const isShown = (each: string) => {
    for (const productId of catalogue.categories.get(each) ?? [])
      if (!catalogue.listingOf(productId).hidden) return true;
    return false;
  };
  let parent = path;
  while (parent && !isShown(parent)) parent = parent.slice(0, Math.max(parent.lastIndexOf('/'), 0));
  const isSibling = (each: string) => each.slice(0, Math.max(each.lastIndexOf('/'), 0)) === parent;
  throw unknownChoice('category', path, [
    parent || 'ALL',
    ...[...catalogue.categories.keys()].filter(isSibling).filter(isShown).sort(),
  ]);
}

export async function readBoardQuery(
  ledger: Ledger,
  catalogue: CatalogueMirror,
  input: FacetQuery,
): Promise<BoardQuery> {
  const { period = 'DAILY', gender = 'ALL', age = 'ALL', includeSoldOut = false, date } = input;
  const [rankingName, ranking] = readRanking(ledger, input.ranking);
  if (!periodsOf(ranking).includes(period))
    throw unknownChoice(`period for ${rankingName}`, period, periodsOf(ranking));
  const dateWallMs =
    date === undefined ? undefined : readDate(String(date), period, ledger.calendar, ledger.clock());
  const paths: (string | undefined)[] = [];
  for (const given of input.category ?? []) paths.push(await readKnownCategory(catalogue, given));
  const categories = paths.every((path) => path !== undefined) ? [...new Set(paths)].sort() : [];
  // The date goes in as it was written, so that a cursor for `today` still works after midnight.
  const key = JSON.stringify([rankingName, period, date, gender, age, categories, includeSoldOut]);
  return { rankingName, ranking, period, dateWallMs, gender, age, categories, includeSoldOut, key };
}

export async function readPageQuery(
  ledger: Ledger,
  catalogue: CatalogueMirror,
  input: ListQuery,
): Promise<PageQuery> {
  const board = await readBoardQuery(ledger, catalogue, input);
  const cursor = input.cursor === undefined ? undefined : decodeCursor(input.cursor, board.key);
  const { page = 1, size = cursor?.size ?? DEFAULT_PAGE_SIZE, fill = false } = input;
  if (cursor && page !== 1) throw new InputError('give either page or cursor, not both');
  const offset = cursor?.offset ?? (page - 1) * size;
  return {
    ...board,
    size,
    fill,
    cursor,
    offset,
    places: Number.POSITIVE_INFINITY,
    previousPlaces: MOVEMENT_PLACES,
  };
}

/** The POST body says the same as the GET parameters, in other words. */
export function toListQuery({
  facets,
  userSegment,
  pageRequest,
  includeSoldOut,
  fill,
}: BestItemsRequest): ListQuery {
  const category = facets?.categoryFacetInputs?.map(({ largeId, middleId, smallId }, index) => {
    const steps = [largeId, middleId, smallId].map((step) => String(step ?? ''));
    if (steps.some((step, depth) => step === '' && steps[depth + 1])) {
      throw new InputError(
        `facets.categoryFacetInputs.${index}: a path needs largeId before middleId, and middleId before smallId`,
      );
    }
    for (const step of [largeId, middleId, smallId]) if (typeof step === 'number') readCategory(step);
    return steps.filter(Boolean).join('/') || 'ALL';
  });
  const { type: period, date } = facets?.periodFacetInput ?? {};
  const parts = {
    ranking: facets?.rankingFacetInput?.type,
    period,
    date,
    category,
    ...userSegment,
    ...pageRequest,
    includeSoldOut,
    fill,
  };
  return Object.fromEntries(
    Object.entries(parts).filter(([, value]) => value !== null && value !== undefined && value !== ''),
  );
}
