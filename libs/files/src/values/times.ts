import type { Readings } from './conventions.ts';
import { DATE_ORDERS, type DateOrder, inEveryOrder, readDate, twoDigits } from './dates.ts';
import { dateOfSerial, isLikelySerial } from './serial-date.ts';

/** ISO 8601, with an offset only if the file had one, or epoch seconds or milliseconds. */
export type Time = string | number;

const MAX_TIME_CHARACTERS = 100;
const PLAIN_ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d{1,9})?)(?:(Z| UTC)|([+-]\d\d:\d\d))?$/;
const CLOCK =
  /(?<before>오전|오후|午前|午後|上午|下午|[ap]m)? ?(?<![\d:])(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)? ?(?<after>[ap]\.?m\.?)?/;
const OFFSET = /^(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?(?: [a-z]{3,4}| \(.*\))?$/;
/** Most abbreviations name several zones (CST, IST), so only these are read. */
const NAMED_OFFSETS = new Map(
  Object.entries({ '': '', z: 'Z', utc: 'Z', gmt: 'Z', kst: '+09:00', jst: '+09:00' }),
);
const TO_THE_HOUR = /^\d{4}-\d\d-\d\d[t ]\d\d$/;
const COMPACT = /^((?:19|20)\d{6})[t ]?(\d\d)(\d\d)(\d\d)?(z|[+-]\d{4})?$/;

function wallClock(date: Date): string | undefined {
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString().slice(0, 19);
}

function readOffset(text: string): string | undefined {
  const [, sign, hours = '', minutes = '00'] = OFFSET.exec(text) ?? [];
  return sign ? `${sign}${twoDigits(hours)}:${minutes}` : NAMED_OFFSETS.get(text);
}

function readClock({
  before,
  hour,
  minute,
  second = '00',
  fraction,
  after,
}: Record<string, string | undefined>) {
  const half = before ?? after;
  let hours = Number(hour);
  if (half && hours <= 12) hours = (hours % 12) + (/^p|[후後下]/.test(half) ? 12 : 0);
  if (hours > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  return `${twoDigits(hours)}:${minute}:${second}${fraction ? `.${fraction}` : ''}`;
}

function readCount(count: number): Time | undefined {
  if (isLikelySerial(count)) return wallClock(dateOfSerial(count));
  if (count >= 1e8 && count < 1e13) return count;
  // Analytics exports count microseconds.
  return count >= 1e15 && count < 1e16 ? Math.floor(count / 1000) : undefined;
}

/** A cell of a column whose name says that it is in UTC, as `created_at_utc` does. */
export class UtcTime {
  constructor(readonly cell: unknown) {}
}

function assumeUtc(readings: Readings<DateOrder, Time>): Readings<DateOrder, Time> {
  for (const order of DATE_ORDERS) {
    const time = readings[order];
    if (typeof time === 'string' && /T[\d:.]+$/.test(time)) readings[order] = `${time}Z`;
  }
  return readings;
}

/** What a cell means as a time, in each order of day, month and year that fits it. */
export function readTime(cell: unknown): Readings<DateOrder, Time> {
  if (cell instanceof UtcTime) return assumeUtc(readTime(cell.cell));
  // A workbook puts a bare time of day in 1899.
  if (cell instanceof Date) return inEveryOrder(cell.getUTCFullYear() >= 1970 ? wallClock(cell) : undefined);
  const written = typeof cell === 'number' ? String(cell) : cell;
  if (typeof written !== 'string' || written.length > MAX_TIME_CHARACTERS) return {};
  const iso = PLAIN_ISO.exec(written);
  if (iso) return inEveryOrder(`${iso[1]}T${iso[2]}${iso[3] ? 'Z' : (iso[4] ?? '')}`);

  const text = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(TO_THE_HOUR, '$&:00')
    .replace(
      COMPACT,
      (_, date, hour, minute, second = '00', zone = '') => `${date} ${hour}:${minute}:${second}${zone}`,
    );
  if (/^\d+(?:[.,]\d+)?$/.test(text) && !/^\d{8}$/.test(text)) {
    return inEveryOrder(readCount(Number(text.replace(',', '.'))));
  }

  const found = CLOCK.exec(text);
  const clock = found?.groups ? readClock(found.groups) : '00:00:00';
  const offset = found ? readOffset(text.slice(found.index + found[0].length).trim()) : '';
  if (clock === undefined || offset === undefined) return {};
  const dates = readDate(text.slice(0, found?.index).trim());
  const readings: Readings<DateOrder, Time> = {};
  for (const order of DATE_ORDERS) if (dates[order]) readings[order] = `${dates[order]}T${clock}${offset}`;
  return readings;
}

export function isTimeOfDay(text: string): boolean {
  return CLOCK.exec(text.trim().toLowerCase())?.index === 0;
}

/** The time of a row that has a date in one column and, perhaps, the time of day in another. */
export function joinDateAndTime(date: unknown, time: unknown): unknown {
  const clock = time instanceof Date && time.getUTCFullYear() < 1900 ? wallClock(time)?.slice(11) : time;
  if (typeof clock !== 'string' || !isTimeOfDay(clock)) return time;
  const day = date instanceof Date ? wallClock(date)?.slice(0, 10) : date;
  return typeof day === 'string' || typeof day === 'number' ? `${day} ${clock}` : time;
}
