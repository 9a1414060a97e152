import { InputError, quote } from '@bestboard/ranking';

export interface Currency {
  /** One sign for all the spellings of a currency. */
  sign: string;
  /** Missing where several currencies share the sign, as with `$`. */
  code: string | undefined;
}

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
const CODES_BY_SIGN: Record<string, string> = {
  '€': 'EUR',
  '£': 'GBP',
  '₩': 'KRW',
  '₹': 'INR',
  zł: 'PLN',
  Kč: 'CZK',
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

export function currencyOf(unit: string): Currency | undefined {
  const code = unit.toUpperCase();
  if (CURRENCY_CODES.has(code)) return { sign: symbolOfCode(code), code };
  // Korean fonts draw the backslash as a won sign, and Korean exports use it so.
  const sign =
    unit === '\\'
      ? '₩'
      : (/^[A-Z]{0,2}((?!¢)\p{Sc})(?:[A-Z]{3})?$/u.exec(unit)?.[1] ?? CURRENCY_WORDS.get(unit.toLowerCase()));
  return sign === undefined ? undefined : { sign, code: CODES_BY_SIGN[sign] };
}

/** Refuses a second currency in one command, unless both have codes that they can be converted by. */
export class CurrencyMix {
  private firstSign: string | undefined;
  private allHaveCodes: boolean;

  constructor(canConvert: boolean) {
    this.allHaveCodes = canConvert;
  }

  add(cell: unknown, { sign, code }: Currency): void {
    this.firstSign ??= sign;
    if (sign !== this.firstSign && !(this.allHaveCodes && code)) {
      throw new InputError(`${quote(cell)} is not in ${this.firstSign}, as the prices before it are`);
    }
    this.allHaveCodes &&= code !== undefined;
  }
}
