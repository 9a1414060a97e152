import { MAX_JUDGED_NAME_CHARACTERS } from '../columns/advice.ts';
import { fits } from '../columns/cell-tests.ts';
import { flagText, foldColumn } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { Columns } from '../columns/matcher.ts';
import { filled, type ValuePicker } from '../columns/raw-record.ts';

/** What a line of an order was taken for, from the columns that were read. */
export interface Judged {
  hasStatus?: boolean;
  quantity?: number;
  /** Its price times its quantity, and what it counts for after discounts. */
  grossAmount?: number | undefined;
  amount?: number | undefined;
  /** What has been taken off so far. */
  discount?: number;
  /** The record is an order with `items`, and its sums are those of all of them. */
  isWholeOrder?: boolean;
}

/** Something that an unread column might hold, and that would change the result. */
export interface Topic {
  what: string;
  /** The fields that could take such a column, each with when to choose it. `--map FIELD=` of one settles the topic. */
  fields: Record<string, string>;
  /** Only the first of `fields` that has no column yet is offered. */
  offersOne?: boolean;
  /** With a column for one of these fields there is nothing to ask. */
  needlessWith?: readonly string[];
  /** The same in a known export, whose other columns have been left on purpose. */
  needlessInExportWith?: readonly string[];
  looksLike(foldedName: string, cells: readonly unknown[], columns: Columns): boolean;
  /** Whether the column, as a whole, could be read as this one of `fields`, beyond its values' type. */
  fits?(field: string, column: string, layout: Layout): boolean;
  matters(cell: unknown, line: Judged, column: string): boolean;
}

export interface Suspect {
  column: string;
  index: number;
  topic: Topic;
  /** The flags that would read it. */
  flags: string[];
}

export interface Unread {
  suspect: Suspect;
  cell: unknown;
}

function flagsFor(topic: Topic, column: string, columns: Columns, layout: Layout): string[] {
  const cells = layout.sample.get(column) ?? [];
  const isFree = (field: string) => !columns.has(field) || layout.matcher.fields[field]?.type === 'mark';
  const fitsField = (name: string) => {
    const field = layout.matcher.fields[name];
    // A word that is not understood gets a question of its own, once its column is read.
    return field && (cells.length === 0 || field.type === 'keyword' || fits(field, cells));
  };
  return Object.entries(topic.fields)
    .filter(([field]) => isFree(field) && fitsField(field) && topic.fits?.(field, column, layout) !== false)
    .slice(0, topic.offersOne ? 1 : undefined)
    .map(([field, when]) => `${flagText('--map', `${field}=${column}`)} ${when}`.trim());
}

/** The unread columns that look like one of the topics. Whether they matter is told row by row. */
export function findSuspects(
  topics: readonly Topic[],
  names: readonly string[],
  columns: Columns,
  layout: Layout,
): Suspect[] {
  const { matcher, known, sample } = layout;
  const read = new Set([...columns.values()].flatMap(({ indexes }) => indexes));
  const isSettled = ({ fields, needlessWith = [], needlessInExportWith = [] }: Topic) =>
    Object.keys(fields).some((field) => matcher.mapped.get(field) === '') ||
    needlessWith.some((field) => columns.has(field)) ||
    (known !== undefined && needlessInExportWith.some((field) => layout.used.has(field)));

  return names.flatMap((column, index) => {
    if (!column || column.length > MAX_JUDGED_NAME_CHARACTERS || read.has(index) || matcher.isIgnored(column))
      return [];
    const topic = topics.find((each) =>
      each.looksLike(foldColumn(column), sample.get(column) ?? [], columns),
    );
    if (!topic || isSettled(topic)) return [];
    return { column, index, topic, flags: flagsFor(topic, column, columns, layout) };
  });
}

/** Has a picker keep the suspects' cells too, as `unread`. */
export function withSuspects(pickValues: ValuePicker, suspects: Suspect[]): ValuePicker {
  if (suspects.length === 0) return pickValues;
  return (cells) => {
    const values = pickValues(cells);
    values.unread = suspects.flatMap((suspect): Unread[] => {
      const cell = filled(cells[suspect.index]);
      return cell === undefined || (typeof cell === 'object' && !(cell instanceof Date))
        ? []
        : [{ suspect, cell }];
    });
    return values;
  };
}
