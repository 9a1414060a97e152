import type { Readings } from './conventions.ts';

export const DECIMAL_MARKS = ['.', ','] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const MAX_NUMBER_CHARACTERS = 64;
const CURRENCY_CODES = new Set(Intl.supportedValuesOf('currency'));
const CURRENCY_WORDS = new Map(
  Object.entries({
    원: '₩',
    won: '₩',
    円: '¥',
    元: '¥',
    euro: '€',
    euros: '€',
    kr: 'kr',
    zł: 'zł',
    kč: 'Kč',
    fr: 'CHF',
  }),
);
const PIECES = /^(?:x|×|ea|each|pcs?|pieces?|units?|items?|stk|개|個|个|点)$/;
/** What stands before the digits, the digits with their marks, and what stands after. */
const PARTS = /^(\D*?)([.,]?\d(?:[\d.,' ]*\d)?(?:e[+-]?\d{1,3})?)(\D*)$/i;

const SHAPES: Record<DecimalMark, RegExp> = {
  // Groups of two are Indian: 1,23,456.
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:e[+-]?\d+)?$/i,
  ',': /^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};

const symbolsByCode = new Map<string, string>();

function symbolOfCode(code: string): string {
  const known = symbolsByCode.get(code);
  if (known) return known;
  const format = new Intl.NumberFormat('en', {
    style: 'currency',
    currency: code,
    currencyDisplay: 'narrowSymbol',
  });
  const symbol = format.formatToParts(0).find(({ type }) => type === 'currency')?.value ?? code;
  symbolsByCode.set(code, symbol);
  return symbol;
}

/** One sign for all the spellings of a currency, '' for no unit or pieces, undefined for anything else. */
function currencyOf(unit: string): string | undefined {
  if (unit === '' || PIECES.test(unit.toLowerCase())) return '';
  // Korean fonts draw the backslash as a won sign, and Korean exports use it so.
  if (unit === '\\') return '₩';
  if (CURRENCY_CODES.has(unit.toUpperCase())) return symbolOfCode(unit.toUpperCase());
  return /^[A-Z]{0,2}((?!¢)\p{Sc})(?:[A-Z]{3})?$/u.exec(unit)?.[1] ?? CURRENCY_WORDS.get(unit.toLowerCase());
}

/** What a number means under each decimal mark that fits it, and the currency that it names, if any. */
export function readNumber(written: string): { readings: Readings<DecimalMark, number>; currency?: string } {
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
  const currency = currencyOf(around.replace(/[-+().\s]/g, ''));
  if (!digits || currency === undefined || !['', '+', '-', '()'].includes(signs)) return { readings: {} };

  // The point in "kr.50" ends the abbreviation.
  const figure = /\p{L}$/u.test(before) ? digits.replace(/^\./, '') : digits;
  const sign = signs === '-' || signs === '()' ? -1 : 1;
  const readings: Readings<DecimalMark, number> = {};
  for (const mark of DECIMAL_MARKS) {
    if (!SHAPES[mark].test(figure)) continue;
    const number = Number(figure.replace(mark === '.' ? /[,' ]/g : /[.' ]/g, '').replace(',', '.'));
    if (Number.isFinite(number)) readings[mark] = sign * number || 0;
  }
  return currency ? { readings, currency } : { readings };
}
