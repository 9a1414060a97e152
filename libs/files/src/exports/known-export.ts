import type { TypeMeaning } from '@bestboard/ranking';
import type { FileKind } from '../columns/fields.ts';
import type { OrderStatus } from '../meaning/order-statuses.ts';

/** A value made from several cells, or from one that needs taking apart. A blank cell is undefined. */
export interface Derived {
  from: readonly string[] | RegExp;
  read(cells: unknown[], foldedNames: readonly string[]): unknown;
}

/** Of several columns, each row takes the first that it has a value in. None leaves the field unread. */
export type Source = string | readonly string[] | Derived;

/** What one platform's export is known by, and what its columns mean. */
export interface KnownExport {
  name: string;
  kind: FileKind;
  /** A file is this export if it has all the columns of one of these lists. */
  headers: readonly (readonly string[])[];
  /** Fields that are not named here are looked for under their usual names. */
  columns: Record<string, Source>;
  /** The type of rows that have none. */
  type?: TypeMeaning;
  /** What a type that is not known means. */
  otherTypes?: TypeMeaning;
  /** The statuses whose meaning is the platform's own, by their folded names. */
  statuses?: Record<string, OrderStatus>;
  /** Its money has no fractions, so `30,000` and `30.000` are both thirty thousand. */
  hasWholeAmounts?: boolean;
  /** `status` speaks of the whole order, also of lines that another source gave other ids. */
  statusIsOfOrder?: boolean;
}

export function derived(from: string | Derived['from'], read: Derived['read']): Derived {
  return { from: typeof from === 'string' ? [from] : from, read };
}

/** The cells that have a value, as one text. */
export function joined(columns: readonly string[], separator: string): Derived {
  return derived(columns, (cells) => cells.filter((cell) => cell !== undefined).join(separator));
}

/** Text goes through `read`, and anything else is left for the value's reader to judge. */
export function fromText(column: string, read: (text: string) => unknown): Derived {
  return derived(column, ([cell]) => (typeof cell === 'string' ? read(cell) : cell));
}

/** A sale that has dates ends by itself, which the catalogue's price would not, so it is left out. */
export function lastingSalePrice(price: string, ...dates: string[]): Derived {
  return derived([price, ...dates], ([cell, ...limits]) => (limits.some(Boolean) ? undefined : cell));
}
