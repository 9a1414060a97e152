import { type Algorithm, exactWeights, pipelineOf, signalsOf, type Weights } from '../algorithm.ts';
import type { Audience } from '../audience.ts';
import type { Ranking } from '../config.ts';
import type { Pipeline } from '../signals.ts';
import type { Calendar } from '../time/calendar.ts';
import { PERIOD_SHAPES, type Period, periodStart, previousPeriodStart } from '../time/periods.ts';
import type { WindowSpec } from '../time/window.ts';

/** Every product's score for one audience: whole-number weights over a window. */
export interface TallySpec {
  weights: Weights;
  window: WindowSpec;
}

/** Which products a board may list. No category means all of them. */
export interface ProductFilter {
  categories: string[];
  includeSoldOut: boolean;
}

/** All that the ranker needs to keep a board, so that a flag's new weights need no deploy. */
export interface BoardSpec extends ProductFilter {
  pipeline: Pipeline;
  audience: Audience;
  tally: TallySpec;
  /** For a trend: the window before, and what one unit of either tally is worth. */
  trend?: { baseline: TallySpec; pointValue: number };
}

/** What a reader chooses. */
export interface Facets extends Audience, ProductFilter {
  period: Period;
  /** A wall time inside the calendar period. Without it the board is rolling. */
  dateWallMs?: number | undefined;
}

/** What decides a product's boards. `categories` includes their ancestors. */
export interface Listing {
  categories: readonly string[];
  soldOut: boolean;
  hidden: boolean;
}

export function isListed(listing: Listing, { categories, includeSoldOut }: ProductFilter): boolean {
  if (listing.hidden || (listing.soldOut && !includeSoldOut)) return false;
  return categories.length === 0 || categories.some((category) => listing.categories.includes(category));
}

/** Decay multiplies scores, and amounts of money have less room below 2^53 than counts do. */
function decaySteps(weights: Weights): number {
  return signalsOf(weights).includes('revenue') ? 2 ** 10 : 2 ** 16;
}

function movedBack(tally: TallySpec, buckets: number, calendar: Calendar): TallySpec {
  const { period, startWallMs, bucketsBack = 0 } = tally.window;
  const move =
    startWallMs === undefined
      ? { bucketsBack: bucketsBack + buckets }
      : { startWallMs: previousPeriodStart(period, startWallMs, calendar) };
  return { ...tally, window: { ...tally.window, ...move } };
}

export function specifyBoard(
  facets: Facets,
  ranking: Ranking,
  algorithm: Algorithm,
  calendar: Calendar,
): BoardSpec {
  const { period, dateWallMs, gender, age, categories, includeSoldOut } = facets;
  const { weights, pointValue } = exactWeights(algorithm.weights);
  const window: WindowSpec = { period };
  if (dateWallMs !== undefined) window.startWallMs = periodStart(period, dateWallMs);
  if (dateWallMs !== undefined && period === 'DAILY' && ranking.carryOver && !ranking.trend) {
    window.carryOver = ranking.carryOver;
  }
  // A past hour is stored as one sum, so nothing inside it can decay.
  if (algorithm.halfLifeHours && (dateWallMs === undefined || period !== 'HOURLY'))
    window.decay = { halfLifeHours: algorithm.halfLifeHours, steps: decaySteps(weights) };

  const tally = { weights, window };
  const spec: BoardSpec = {
    pipeline: pipelineOf(weights),
    audience: { gender, age },
    tally,
    categories,
    includeSoldOut,
  };
  if (ranking.trend)
    spec.trend = { baseline: movedBack(tally, PERIOD_SHAPES[period].buckets, calendar), pointValue };
  return spec;
}

/** How far down `previousRank` looks. */
export const MOVEMENT_PLACES = 1000;

/** The board that `previousRank` refers to. */
export function previousBoard(spec: BoardSpec, calendar: Calendar): BoardSpec {
  const back = (tally: TallySpec) =>
    movedBack(tally, PERIOD_SHAPES[tally.window.period].movementBuckets, calendar);
  const previous = { ...spec, tally: back(spec.tally) };
  if (spec.trend) previous.trend = { ...spec.trend, baseline: back(spec.trend.baseline) };
  return previous;
}
