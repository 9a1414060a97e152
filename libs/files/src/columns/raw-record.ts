import type { Place } from '../formats/rows.ts';
import { Cents } from '../values/numbers.ts';
import { joinDateAndTime, UtcTime } from '../values/times.ts';
import { currencyInName, namesCents, namesUtc } from './column-names.ts';
import type { Fields } from './fields.ts';
import type { Column, Columns } from './matcher.ts';

/** Values as the file has them, under their fields' names. Blank ones are left out. */
export type RawValues = Record<string, unknown>;

export interface RawRecord extends Place {
  values: RawValues;
}

/** What databases and analytics tools write for "no value". */
const BLANKS = new Set(['', 'NULL', 'null', '\\N', '(not set)']);
/** Their smallest unit, which programs call cents, is a whole one. */
const HAS_NO_CENTS = /^(?:JPY|KRW|VND|CLP|ISK)$/i;

export type ValuePicker = (cells: readonly unknown[]) => RawValues;

/** Undefined for a blank. */
export function filled(cell: unknown): unknown {
  if (typeof cell !== 'string') return cell ?? undefined;
  const text = trimNuls(cell).trim();
  return BLANKS.has(text) ? undefined : text;
}

function valueIn({ indexes, read }: Column, cells: readonly unknown[]): unknown {
  if (read) return filled(read(indexes.map((index) => filled(cells[index]))));
  for (const index of indexes) {
    const value = index < 0 ? undefined : filled(cells[index]);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function createValuePicker(names: readonly string[], columns: Columns, fields: Fields): ValuePicker {
  const nameOf = (field: string) =>
    names[columns.get(field)?.indexes.find((index) => index >= 0) ?? -1] ?? '';
  const timesAreUtc = namesUtc(nameOf('occurredAt')) || namesUtc(nameOf('date'));
  const currency = currencyInName(nameOf('lineTotal') || nameOf('unitPrice'));
  const inCents = [...columns.keys()].filter((field) => fields[field]?.isMoney && namesCents(nameOf(field)));

  return (cells) => {
    const values: RawValues = {};
    let date: unknown;
    for (const [field, column] of columns) {
      const value = valueIn(column, cells);
      if (value === undefined) continue;
      if (field === 'date') date = value;
      else values[field] = value;
    }
    if (date !== undefined) {
      values.occurredAt = values.occurredAt === undefined ? date : joinDateAndTime(date, values.occurredAt);
    }
    if (timesAreUtc && values.occurredAt !== undefined) values.occurredAt = new UtcTime(values.occurredAt);
    // `Price (USD)` is in dollars, whatever a currency column says that the shopper paid in.
    if (currency) values.currency = currency;
    for (const field of inCents)
      if (field in values && !HAS_NO_CENTS.test(String(values.currency)))
        values[field] = new Cents(values[field]);
    return values;
  };
}

/** Fixed-width exports pad with NULs. */
function trimNuls(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0') end -= 1;
  return text.slice(0, end);
}
