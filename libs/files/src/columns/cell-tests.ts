import { DAY_MS, InputError, orInputError } from '@bestboard/ranking';
import { isNo, isYes, readIdCell } from '../values/cells.ts';
import { currencyOf } from '../values/currencies.ts';
import { possibleNumbers, readNumber } from '../values/numbers.ts';
import { readTime } from '../values/times.ts';
import { foldColumn } from './column-names.ts';
import type { CellsTest, Field, Sample, ValueType } from './fields.ts';

/** Real columns have a bad cell here and there. */
const MOST = 0.8;

export function most(test: (cell: unknown) => unknown): CellsTest {
  return (cells) => cells.length > 0 && cells.filter(test).length >= MOST * cells.length;
}

export const isNumber = (cell: unknown) => possibleNumbers(cell).length > 0;
export const isZero = (cell: unknown) => /^[^1-9]*$/.test(String(cell));
export const isTime = (cell: unknown) => Object.values(readTime(cell)).some((time) => time !== undefined);
export const isOrderName = (cell: unknown) => /^#[\w-]*\d[\w-]*$/.test(String(cell));
export const isAddress = (cell: unknown) => /^(?:https?:)?\/\S+$/i.test(String(cell));
export const isFraction = (cell: unknown) => possibleNumbers(cell).some((number) => Math.abs(number) <= 1);
const isWords = (cell: unknown) => typeof cell === 'string' && /\p{L}/u.test(cell) && !isAddress(cell);
const isId = (cell: unknown) =>
  !(orInputError(() => readIdCell(cell)) instanceof InputError) &&
  (/^\d+$/.test(String(cell)) || !isTime(cell));

/** A bare `10` may be an amount or a percentage. A sign tells, and so does a number above 100. */
export function tellWhatDiscount(cells: readonly unknown[]): boolean {
  const given = cells.filter((cell) => !isZero(cell));
  const hasSign = (cell: unknown) => String(cell).endsWith('%') || readNumber(String(cell)).currency;
  const isLarge = (cell: unknown) =>
    possibleNumbers(cell).some((number) => Math.abs(number) > 100) && !isFraction(cell);
  return given.length > 0 && (given.every(hasSign) || given.some(isLarge));
}

/** Under `discount_percent`, `0.2` may be a fifth or a five-hundredth. */
export function areSurelyPercentages(cells: readonly unknown[]): boolean {
  const given = cells.filter((cell) => !isZero(cell));
  return given.length === 0 || !given.every(isFraction);
}

const ORDER_DATE = /^(?:order|purchase|transaction)date$|^주문일자?$/;
/** A day's times lie this far from its noon at most, whatever their zones. */
const SAME_DAY_MS = 1.1 * DAY_MS;

const instantsOf = (cell: unknown) =>
  Object.values(readTime(cell)).flatMap((time) => {
    if (typeof time === 'number') return time < 1e11 ? time * 1000 : time;
    return time === undefined ? [] : Date.parse(`${time.slice(0, 19)}Z`);
  });

/** A `created_at` that is days from the `order_date` beside it tells when the row was written. */
export function agreeWithOrderDate(cells: readonly unknown[], sample: Sample): boolean {
  const dates = [...sample].find(([name]) => ORDER_DATE.test(foldColumn(name)))?.[1];
  if (dates?.length !== cells.length) return true;
  return cells.every((cell, row) => {
    const noons = instantsOf(dates[row]).map((ms) => ms - (ms % DAY_MS) + DAY_MS / 2);
    const gapsMs = instantsOf(cell).flatMap((ms) => noons.map((noonMs) => Math.abs(ms - noonMs)));
    return gapsMs.length === 0 || Math.min(...gapsMs) <= SAME_DAY_MS;
  });
}

const TESTS_BY_TYPE: Partial<Record<ValueType, CellsTest>> = {
  id: most(isId),
  text: most(isWords),
  categories: most((cell) => isWords(cell) || Array.isArray(cell)),
  number: most(isNumber),
  discount: most((cell) => isNumber(String(cell).replace(/%$/, ''))),
  currency: most((cell) => currencyOf(String(cell))),
  time: most(isTime),
  optionalTime: most(isTime),
  flag: most((cell) => isYes(cell) || isNo(cell)),
};

/** Whether a column with these cells could be read as the field. */
export function fits(field: Field, cells: readonly unknown[]): boolean {
  return (field.fits ?? TESTS_BY_TYPE[field.type] ?? most(() => true))(cells);
}
