import { InputError, isObject, quote } from '@bestboard/ranking';
import type { Fields } from '../columns/fields.ts';
import type { RawValues } from '../columns/raw-record.ts';
import { readCategories } from './categories.ts';
import { readFlag, readIdCell, readIds, readKeyword, readMark, readText, unreadable } from './cells.ts';
import { Evidence, meanings, type Readings } from './conventions.ts';
import { CurrencyMix, currencyOf } from './currencies.ts';
import { DATE_ORDERS, type DateOrder } from './dates.ts';
import { Cents, DECIMAL_MARKS, type DecimalMark, readNumber } from './numbers.ts';
import { readTime, UtcTime } from './times.ts';

export interface ValueOptions {
  decimalMark?: DecimalMark | undefined;
  dateOrder?: DateOrder | undefined;
  categorySeparator?: string | undefined;
}

export interface ReadValues {
  fields: Record<string, unknown>;
  /** Why a field's value could not be read. Whether that spoils the row depends on what the row is. */
  faults?: Record<string, string>;
}

/** A discount that is written with its sign, as in `10%`. */
export interface Percentage {
  percent: number;
}

/** A value with several meanings, and no evidence so far that tells which one holds. */
export class AmbiguousValue extends Error {}

const PLAIN_NUMBER = /^-?\d{1,15}(?:\.\d\d?)?$/;

/** Turns the values of all the files of one command into what the HTTP API takes. */
export class ValueReader {
  /** In these, a mark before three digits groups thousands. */
  readonly filesOfWholeAmounts = new Set<number>();
  private readonly marks = new Evidence(DECIMAL_MARKS);
  private readonly orders = new Evidence(DATE_ORDERS);
  /** The rows of an order repeat its time. */
  private lastMoment: { cell: unknown; time: string | number } | undefined;
  private readonly currencies: CurrencyMix;

  constructor(
    private readonly fields: Fields,
    private readonly options: ValueOptions,
  ) {
    this.currencies = new CurrencyMix('currency' in fields);
  }

  /** Learns from a record how its file writes numbers and dates. */
  study(file: number, values: RawValues): void {
    for (const [field, cell] of Object.entries(values)) {
      const type = this.fields[field]?.type;
      if (type === 'time' || type === 'optionalTime') this.orders.add(file, field, readTime(cell));
      if ((type === 'number' || type === 'discount') && typeof cell === 'string')
        this.marks.add(file, field, readNumber(cell).readings);
      if (type === 'items' && Array.isArray(cell))
        for (const item of cell.filter(isObject)) this.study(file, item);
    }
  }

  read(file: number, values: RawValues): ReadValues {
    const result: ReadValues = { fields: {} };
    for (const field in values) {
      try {
        const value = this.readCell(file, field, values, result);
        if (value !== undefined) result.fields[field] = value;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        result.faults = { ...result.faults, [field]: `${field}: ${error.message}` };
      }
    }
    return result;
  }

  private readCell(file: number, field: string, values: RawValues, result: ReadValues): unknown {
    const cell = values[field];
    switch (this.fields[field]?.type) {
      case 'id':
        return readIdCell(cell);
      case 'ids':
        return readIds(cell);
      case 'text':
        return readText(cell);
      case 'number':
        return this.readAmount(file, field, cell, 'currency' in values ? undefined : result);
      case 'discount':
        if (cell === '-') return undefined;
        return typeof cell === 'string' && cell.endsWith('%')
          ? ({ percent: this.readAmount(file, field, cell.slice(0, -1)) } satisfies Percentage)
          : this.readAmount(file, field, cell);
      case 'currency':
        return this.readCurrency(cell);
      case 'optionalTime':
        // "Never" has many spellings: -, N/A, NaT, 0000-00-00.
        return typeof cell === 'string' && !/[1-9]/.test(cell)
          ? undefined
          : this.readMoment(file, field, cell);
      case 'time':
        return this.readMoment(file, field, cell);
      case 'flag':
        return readFlag(cell);
      case 'mark':
        return readMark(cell);
      case 'categories':
        return readCategories(cell, this.options.categorySeparator);
      case 'items':
        if (!Array.isArray(cell) || !cell.every(isObject)) throw unreadable(cell, 'a list of objects');
        return cell.map((item) => this.read(file, item));
      default:
        return readKeyword(cell);
    }
  }

  private readCurrency(cell: unknown): unknown {
    const currency = typeof cell === 'string' ? currencyOf(String(readKeyword(cell))) : undefined;
    if (!currency) return cell;
    this.currencies.add(cell, currency);
    return currency.code;
  }

  /** A currency that is written with the number goes to `priced`. */
  private readAmount(file: number, field: string, cell: unknown, priced?: ReadValues): number {
    if (typeof cell === 'number' && Number.isFinite(cell)) return cell;
    if (cell instanceof Cents) return this.readAmount(file, field, cell.cell, priced) / 100;
    if (typeof cell !== 'string') throw unreadable(cell, 'a number');
    const { decimalMark } = this.options;
    if (decimalMark !== ',' && PLAIN_NUMBER.test(cell)) return Number(cell);

    const { readings, currency } = readNumber(cell);
    const [number, other] = meanings(readings, decimalMark ? [decimalMark] : DECIMAL_MARKS);
    if (number === undefined)
      throw unreadable(cell, `a number${decimalMark ? ` with --decimal-mark ${decimalMark}` : ''}`);
    if (currency && priced) {
      this.currencies.add(cell, currency);
      if (currency.code && 'currency' in this.fields) priced.fields.currency = currency.code;
    }
    if (other === undefined) return number;
    if (this.filesOfWholeAmounts.has(file) && !/quantity/i.test(field))
      return Math.abs(number) > Math.abs(other) ? number : other;
    return this.marks.settle(file, field, readings) ?? ambiguous(field, cell, '--decimal-mark', readings);
  }

  private readMoment(file: number, field: string, given: unknown): string | number {
    if (this.lastMoment && given === this.lastMoment.cell) return this.lastMoment.time;
    const { dateOrder } = this.options;
    const readings = readTime(given);
    const cell = given instanceof UtcTime ? given.cell : given;
    const [time, other] = meanings(readings, dateOrder ? [dateOrder] : DATE_ORDERS);
    if (time === undefined)
      throw unreadable(cell, `a date and time${dateOrder ? ` with --date-order ${dateOrder}` : ''}`);
    if (other !== undefined)
      return this.orders.settle(file, field, readings) ?? ambiguous(field, cell, '--date-order', readings);
    this.lastMoment = { cell: given, time };
    return time;
  }
}

function ambiguous(field: string, cell: unknown, flag: string, readings: Readings<string, unknown>): never {
  const choices = Object.entries(readings).map(([convention, value]) => `${flag} ${convention} for ${value}`);
  throw new AmbiguousValue(`${field} ${quote(cell)} is ambiguous. Pass ${choices.join(' or ')}`);
}
