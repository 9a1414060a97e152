import { Info } from 'luxon';
import type { Readings } from './conventions.ts';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |\(\p{L}\)/u;
const FILLER = /^(?:st|nd|rd|th|of|at|de|t|년|월|일|年|月|日)$/;

let monthsByName: Map<string, number> | undefined;

function monthOf(name: string): number | undefined {
  monthsByName ??= new Map(
    LANGUAGES.flatMap((locale) =>
      [Info.months('long', { locale }), Info.months('short', { locale })].flatMap((names) =>
        names.map((month, index) => [month.toLowerCase().replace('.', ''), index + 1] as const),
      ),
    ),
  );
  return monthsByName.get(name);
}

export function twoDigits(number: number | string): string {
  return String(number).padStart(2, '0');
}

function isoDate(year: string, month: string, day: string): string | undefined {
  if (!/^(?:\d\d){1,2}-\d\d?-\d\d?$/.test(`${year}-${month}-${day}`)) return undefined;
  const fullYear = year.length === 4 ? year : `${Number(year) < 70 ? 20 : 19}${year}`;
  const daysInMonth = new Date(Date.UTC(Number(fullYear), Number(month), 0)).getUTCDate();
  const exists = Number(month) >= 1 && Number(month) <= 12 && Number(day) >= 1 && Number(day) <= daysInMonth;
  return exists ? `${fullYear}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

/** A reading that holds whatever the order of the other dates is. */
export function inEveryOrder<Value>(value: Value | undefined): Readings<DateOrder, Value> {
  return { dmy: value, mdy: value, ymd: value };
}

/** What a date in lower case, with no time of day, means in each order that fits it, as `2026-04-10`. */
export function readDate(text: string): Readings<DateOrder, string> {
  const compact = /^((?:19|20)\d\d)(\d\d)(\d\d)t?$/.exec(text)?.slice(1);
  const words = compact ?? text.replace(WEEKDAY, '').match(/\d+|\p{L}+/gu) ?? [];
  const parts = words.filter((word) => !FILLER.test(word));
  const [first = '', second = '', third = ''] = parts;
  if (parts.length !== 3) return {};

  const namedMonth = monthOf(first) ?? monthOf(second);
  if (first.length === 4 && /^\d/.test(first))
    return inEveryOrder(isoDate(first, String(namedMonth ?? second), third));
  if (namedMonth) return inEveryOrder(isoDate(third, String(namedMonth), /^\d/.test(first) ? first : second));
  if (/[년年]/.test(text)) return inEveryOrder(isoDate(first, second, third));
  return {
    dmy: isoDate(third, second, first),
    mdy: isoDate(third, first, second),
    ymd: isoDate(first, second, third),
  };
}
