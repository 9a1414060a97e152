import { LRUCache } from 'lru-cache';
import { InputError } from '../input-error.ts';
import { quote } from '../validation.ts';
import { Calendar, DAY_MS, HOUR_MS, MINUTE_MS } from './calendar.ts';

// One pattern in place of a date library's parser, which takes longer than all the rest of an event.
const ISO_8601 =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d{1,9}))?)?)? ?(?:(Z|UTC)|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
/** As most programs write it. `Date.parse` reads that twice as fast, but takes 30 February for a day in March. */
const PLAIN_RFC_3339 =
  /^[12]\d{3}-(?!02-29|02-3|(?:0[469]|11)-31)\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/;
const EPOCH = /^\d{9,19}(\.\d+)?$/;
/** As Java's ZonedDateTime writes it, and RFC 9557: `2026-04-10T15:04:05+09:00[Asia/Seoul]`. */
const WITH_ZONE = /^([^[]{1,40})\[!?([\w/+:-]{1,40})\]$/;

/** As seconds this is the year 5138 and as milliseconds 1973, so it tells the two apart. */
const SMALLEST_EPOCH_MS = 1e11;

/** Also 1973. A smaller number is a date such as 20260410 or a placeholder such as 0, and must not pass for 1970. */
const SMALLEST_EPOCH_SECONDS = 1e8;

/** Before this, a time is what a program writes when it has none: 1970-01-01, 1900-01-01, 0001-01-01. */
export const EARLIEST_MS = Date.UTC(1973, 0);

/** Midnight of a date as a wall time, or undefined if there is no such date. */
export function wallDateMs(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  const ms = date.setUTCFullYear(year, month - 1, day);
  return year > 0 && date.getUTCMonth() === month - 1 ? ms : undefined;
}

const calendars = new LRUCache<string, Calendar>({ max: 50, memoMethod: (zone) => new Calendar(zone) });

/** An offset says all that is needed, so the zone is looked up only where there is none. */
function readZonedIso(text: string): number | undefined {
  const [, time, zone = ''] = WITH_ZONE.exec(text) ?? [];
  if (time === undefined) return undefined;
  return readIso(time, { fromWall: (wallMs) => calendars.memo(zone).fromWall(wallMs) });
}

function readIso(text: string, calendar: Pick<Calendar, 'fromWall'>): number | undefined {
  const plainMs = PLAIN_RFC_3339.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(plainMs)) return plainMs;
  const parts = ISO_8601.exec(text);
  if (!parts) return readZonedIso(text);
  const [
    ,
    year,
    month,
    day,
    hour = 0,
    minute = 0,
    second = 0,
    fraction,
    utc,
    sign,
    offsetHours,
    offsetMinutes = 0,
  ] = parts;
  const dateMs = wallDateMs(Number(year), Number(month), Number(day));
  const timeMs = Number(hour) * HOUR_MS + Number(minute) * MINUTE_MS + Number(second) * 1000;
  if (dateMs === undefined || timeMs > DAY_MS || Number(minute) > 59 || Number(second) > 60) return undefined;
  const wallMs = dateMs + timeMs + (fraction ? Number(fraction.padEnd(3, '0').slice(0, 3)) : 0);
  if (utc) return wallMs;
  if (!sign) return calendar.fromWall(wallMs);
  if (Number(offsetHours) > 23 || Number(offsetMinutes) > 59) return undefined;
  const offsetMs = Number(offsetHours) * HOUR_MS + Number(offsetMinutes) * MINUTE_MS;
  return sign === '+' ? wallMs - offsetMs : wallMs + offsetMs;
}

/** A number that would be later than this in microseconds or nanoseconds is in neither. */
const LATEST_FINE_EPOCH_MS = Date.UTC(2100, 0);

function epochToMs(count: number): number {
  if (count < SMALLEST_EPOCH_MS) return count * 1000;
  if (count < SMALLEST_EPOCH_MS * 1e3) return count;
  const ms = count < SMALLEST_EPOCH_MS * 1e6 ? count / 1e3 : count / 1e6;
  return ms < LATEST_FINE_EPOCH_MS ? ms : count;
}

/** Reads ISO 8601 (in the shop's zone if it names no other), or epoch seconds down to nanoseconds. */
export function readInstant(field: string, value: string | number, calendar: Calendar): number {
  const given = typeof value === 'string' && EPOCH.test(value) ? Number(value) : value;
  if (typeof given === 'number' && given >= SMALLEST_EPOCH_SECONDS) return Math.floor(epochToMs(given));
  const ms = typeof given === 'string' ? readIso(given.trim(), calendar) : undefined;
  if (ms !== undefined && ms >= EARLIEST_MS) return ms;
  if (ms !== undefined)
    throw new InputError(`${field} ${quote(value)} is before 1973, so it stands for no time`);
  throw new InputError(
    `${field} ${quote(value)} is not a time; use ISO 8601 (2026-04-10T15:04:05+09:00), or epoch seconds or milliseconds`,
  );
}
