import type { Place } from '../formats/rows.ts';
import { joinDateAndTime, UtcTime } from '../values/times.ts';
import type { Columns } from './matcher.ts';

/** Values as the file has them, under their fields' names. Blank ones are left out. */
export type RawValues = Record<string, unknown>;

export interface RawRecord extends Place {
  values: RawValues;
}

/** What databases and analytics tools write for "no value". */
const BLANKS = new Set(['', 'NULL', 'null', '\\N', '(not set)']);

const UTC_IN_NAME = /(?:^|[^a-z])(?:utc|gmt)\W*$/i;

export type ValuePicker = (cells: readonly unknown[]) => RawValues;

export function createValuePicker(names: readonly string[], columns: Columns): ValuePicker {
  const timeColumns = [columns.get('occurredAt'), columns.get('date')];
  const timesAreUtc = timeColumns.some(
    (index) => index !== undefined && UTC_IN_NAME.test(names[index] ?? ''),
  );

  return (cells) => {
    const values: RawValues = {};
    let date: unknown;
    for (const [field, index] of columns) {
      const cell = cells[index];
      const value = typeof cell === 'string' ? trimNuls(cell).trim() : cell;
      if (value === null || value === undefined || (typeof value === 'string' && BLANKS.has(value))) continue;
      if (field === 'date') date = value;
      else values[field] = value;
    }
    if (date !== undefined) {
      values.occurredAt = values.occurredAt === undefined ? date : joinDateAndTime(date, values.occurredAt);
    }
    if (timesAreUtc && values.occurredAt !== undefined) values.occurredAt = new UtcTime(values.occurredAt);
    return values;
  };
}

/** Fixed-width exports pad with NULs. */
function trimNuls(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\0') end -= 1;
  return text.slice(0, end);
}
