import type { Readings } from './conventions.ts';
import { type Currency, currencyOf } from './currencies.ts';

export const DECIMAL_MARKS = ['.', ','] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** A cell of a column whose name says that it is in hundredths, as `price_cents` does. */
export class Cents {
  constructor(readonly cell: unknown) {}
}

const MAX_NUMBER_CHARACTERS = 64;
const PIECES = /^(?:x|×|ea|each|pcs?|pieces?|units?|items?|stk|개|個|个|点)$/;
/** What stands before the digits, the digits with their marks, and what stands after. */
const PARTS = /^(\D*?)([.,]?\d(?:[\d.,' ]*\d)?(?:e[+-]?\d{1,3})?)(\D*)$/i;

const SHAPES: Record<DecimalMark, RegExp> = {
  // Groups of two are Indian: 1,23,456.
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:e[+-]?\d+)?$/i,
  ',': /^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};

/** What a number means under each decimal mark that fits it, and the currency that it names, if any. */
export function readNumber(written: string): {
  readings: Readings<DecimalMark, number>;
  currency?: Currency;
} {
  if (written.length > MAX_NUMBER_CHARACTERS) return { readings: {} };
  const text = written
    .replace(/[\uff00-\uffef\s]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[−–]/g, '-')
    .replaceAll('’', "'")
    // 12,- is a whole amount, not a negative one.
    .replace(/(?<=\d)[.,]-+/, '');
  const [, before = '', digits, after = ''] = PARTS.exec(text) ?? [];
  const around = before + after;
  const signs = around.replace(/[^-+()]/g, '');
  const unit = around.replace(/[-+().'\s]/g, '');
  const currency = currencyOf(unit);
  const isKnownUnit = unit === '' || currency !== undefined || PIECES.test(unit.toLowerCase());
  if (!digits || !isKnownUnit || !['', '+', '-', '()'].includes(signs)) return { readings: {} };

  // The point in "kr.50" ends the abbreviation.
  const figure = /\p{L}$/u.test(before) ? digits.replace(/^\./, '') : digits;
  const sign = signs === '-' || signs === '()' ? -1 : 1;
  const readings: Readings<DecimalMark, number> = {};
  for (const mark of DECIMAL_MARKS) {
    // Before an exponent, a mark can only be the decimal one.
    if (!SHAPES[mark].test(figure) || (/e/i.test(figure) && figure.includes(mark === '.' ? ',' : '.')))
      continue;
    const number = Number(figure.replace(mark === '.' ? /[,' ]/g : /[.' ]/g, '').replace(',', '.'));
    if (Number.isFinite(number)) readings[mark] = sign * number || 0;
  }
  return currency ? { readings, currency } : { readings };
}

/** Every number that a cell could mean, for judging a column that is not read. */
export function possibleNumbers(cell: unknown): number[] {
  if (typeof cell === 'number') return [cell];
  return typeof cell === 'string' ? Object.values(readNumber(cell).readings) : [];
}
