import { DateTime } from 'luxon';
import { InputError } from '../input-error.ts';
import { quote } from '../validation.ts';
import { type Calendar, DAY_MS, floorTo, type Grain, HOUR_MS, type Span } from './calendar.ts';
import { wallDateMs } from './instant.ts';

export const PERIODS = ['HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY'] as const;
export type Period = (typeof PERIODS)[number];

interface PeriodShape {
  grain: Grain;
  /** The rolling window's length, the open bucket included. */
  buckets: number;
  /** How far back `previousRank` looks: an hour for HOURLY, a day for the others. */
  movementBuckets: number;
  calendarUnit: 'hour' | 'day' | 'week' | 'month';
}

export const PERIOD_SHAPES: Record<Period, PeriodShape> = {
  HOURLY: { grain: 'slot', buckets: 12, movementBuckets: 12, calendarUnit: 'hour' },
  DAILY: { grain: 'hour', buckets: 24, movementBuckets: 24, calendarUnit: 'day' },
  WEEKLY: { grain: 'day', buckets: 7, movementBuckets: 1, calendarUnit: 'week' },
  MONTHLY: { grain: 'day', buckets: 30, movementBuckets: 1, calendarUnit: 'month' },
};

const DATE = /^(\d{4})(-?)(\d\d)\2(\d\d)(?:[T ]?(\d\d))?$/i;

const wallTime = (wallMs: number) => DateTime.fromMillis(wallMs, { zone: 'utc' });

/** The wall time at which the calendar period that holds `wallMs` starts. */
export function periodStart(period: Period, wallMs: number): number {
  return wallTime(wallMs).startOf(PERIOD_SHAPES[period].calendarUnit).toMillis();
}

function addPeriods(period: Period, startWallMs: number, count: number): number {
  return wallTime(startWallMs)
    .plus({ [PERIOD_SHAPES[period].calendarUnit]: count })
    .toMillis();
}

export function periodSpan(period: Period, startWallMs: number, calendar: Calendar): Span {
  return {
    fromMs: calendar.fromWall(startWallMs),
    toMs: calendar.fromWall(addPeriods(period, startWallMs, 1)),
  };
}

/** The calendar period before this one, passing over an hour that daylight saving skipped. */
export function previousPeriodStart(period: Period, startWallMs: number, calendar: Calendar): number {
  return periodStart(period, calendar.toWall(calendar.fromWall(startWallMs) - 1));
}

/** Reads a query's `date` as a wall time. */
export function readDate(text: string, period: Period, calendar: Calendar, nowMs: number): number {
  const nowWallMs = calendar.toWall(nowMs);
  const daysAgo = ['today', 'yesterday'].indexOf(text.toLowerCase());
  const [, year, , month, day, hour] = DATE.exec(text) ?? [];
  const dateMs =
    daysAgo >= 0
      ? floorTo(nowWallMs, DAY_MS) - daysAgo * DAY_MS
      : wallDateMs(Number(year), Number(month), Number(day));
  if (dateMs === undefined || Number(hour) > 23 || (period === 'HOURLY' && hour === undefined)) {
    const forms =
      period === 'HOURLY' ? '2026-04-10T15 or 2026041015' : '2026-04-10, 20260410, today or yesterday';
    throw new InputError(`date ${quote(text)} does not name a ${period} board; write it as ${forms}`);
  }
  const wallMs = dateMs + Number(hour ?? 0) * HOUR_MS;
  // A day's leeway, for a caller whose own zone is already there.
  if (periodStart(period, wallMs) > nowWallMs + DAY_MS)
    throw new InputError(`date ${quote(text)} is in the future`);
  return wallMs;
}
