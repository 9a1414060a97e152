import { greatestCommonDivisor } from '../algorithm.ts';
import { type Calendar, DAY_MS, HOUR_MS, OPEN_END_MS, SLOT_MS, type Span, WEEK_MS } from './calendar.ts';
import { PERIOD_SHAPES, type Period, periodSpan } from './periods.ts';

/** Which stretch of time a board covers, in words that stay true as the clock moves. */
export interface WindowSpec {
  period: Period;
  /** The start of a calendar period. Without it the window is rolling. */
  startWallMs?: number;
  /** How many buckets a rolling window is moved into the past. */
  bucketsBack?: number;
  /** The share of the previous day that a calendar day takes in. */
  carryOver?: number;
  /** Older buckets weigh less, in whole numbers out of `steps`. */
  decay?: { halfLifeHours: number; steps: number };
}

/** Signals in the span count `factor` times. */
export interface Term extends Span {
  factor: number;
}

/** A window at one moment: whole-number factors, to be divided by `divisor`, on spans in time order. */
export interface Window {
  terms: Term[];
  divisor: number;
}

const CARRY_OVER_STEPS = 1000;
const GRAIN_MS = { slot: SLOT_MS, hour: HOUR_MS, day: DAY_MS, week: WEEK_MS };

/** The start of the newest bucket that shapes the window. The window has moved exactly when this has. */
export function windowAnchorMs(spec: WindowSpec, calendar: Calendar, nowMs: number): number {
  const { grain } = PERIOD_SHAPES[spec.period];
  if (spec.startWallMs === undefined) return calendar.startOf(grain, nowMs);
  if (!spec.decay) return 0;
  const { fromMs, toMs } = periodSpan(spec.period, spec.startWallMs, calendar);
  return calendar.startOf(grain, Math.max(fromMs, Math.min(nowMs, toMs - 1)));
}

function rollingTerms({ period, bucketsBack = 0 }: WindowSpec, calendar: Calendar, nowMs: number): Term[] {
  const { grain, buckets } = PERIOD_SHAPES[period];
  const all = calendar.bucketsUpTo(grain, nowMs, buckets + bucketsBack);
  // An open end keeps new events showing in the moment between a bucket's close and the window's move.
  return [{ fromMs: all[0]?.fromMs ?? nowMs, toMs: all[buckets]?.fromMs ?? OPEN_END_MS, factor: 1 }];
}

function calendarTerms(spec: WindowSpec, startWallMs: number, calendar: Calendar): Term[] {
  const own = periodSpan(spec.period, startWallMs, calendar);
  const carried = Math.round((spec.carryOver ?? 0) * CARRY_OVER_STEPS);
  if (carried === 0) return [{ ...own, factor: 1 }];
  const common = greatestCommonDivisor(carried, CARRY_OVER_STEPS);
  return [
    { ...calendar.bucketAt('day', own.fromMs - 1), factor: carried / common },
    { ...own, factor: CARRY_OVER_STEPS / common },
  ];
}

export function resolveWindow(spec: WindowSpec, calendar: Calendar, nowMs: number): Window {
  const terms =
    spec.startWallMs === undefined
      ? rollingTerms(spec, calendar, nowMs)
      : calendarTerms(spec, spec.startWallMs, calendar);
  const divisor = terms.at(-1)?.factor ?? 1;
  if (!spec.decay) return { terms, divisor };

  const { halfLifeHours, steps } = spec.decay;
  const { grain } = PERIOD_SHAPES[spec.period];
  const untilMs = windowAnchorMs(spec, calendar, nowMs) + 1;
  const buckets = terms.flatMap(({ fromMs, toMs, factor }) =>
    calendar.bucketsIn(grain, { fromMs, toMs: Math.min(toMs, untilMs) }).map((span) => ({ ...span, factor })),
  );
  const decayed = buckets.map(({ fromMs, toMs, factor }, index) => {
    const ageBuckets = buckets.length - 1 - index;
    const share = 0.5 ** ((ageBuckets * GRAIN_MS[grain]) / (halfLifeHours * HOUR_MS));
    const endMs = ageBuckets === 0 ? (terms.at(-1)?.toMs ?? toMs) : toMs;
    return { fromMs, toMs: endMs, factor: factor * Math.max(1, Math.round(share * steps)) };
  });
  return { terms: decayed, divisor: divisor * steps };
}

export function factorAt(terms: readonly Term[], ms: number): number {
  return terms.find(({ fromMs, toMs }) => fromMs <= ms && ms < toMs)?.factor ?? 0;
}
