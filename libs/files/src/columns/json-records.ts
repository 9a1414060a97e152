import { InputError, isObject, orInputError } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import type { Batches, JsonRow } from '../formats/rows.ts';
import { MAX_COLUMNS, MAX_JSON_DEPTH } from '../limits.ts';
import type { Layout } from './layout.ts';
import type { ColumnMatcher } from './matcher.ts';
import { createValuePicker, type RawRecord, type RawValues, type ValuePicker } from './raw-record.ts';

const MAX_NAME_CHARACTERS = 200;

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_JSON_DEPTH) throw new InputError(`the record nests over ${MAX_JSON_DEPTH} deep`);
  for (const member of Object.values(value)) checkDepth(member, depth + 1);
}

/** Nested objects become columns such as `product.id`. */
function flatten(object: Record<string, unknown>, prefix: string, names: string[], cells: unknown[]): void {
  for (const [key, value] of Object.entries(object)) {
    if (prefix.length + key.length > MAX_NAME_CHARACTERS) continue;
    if (names.push(prefix + key) > MAX_COLUMNS)
      throw new InputError(`the record has over ${MAX_COLUMNS} fields`);
    // An object stays a value too, so that one found where a number belongs is reported.
    cells.push(value);
    if (isObject(value)) flatten(value, `${prefix}${key}.`, names, cells);
  }
}

/** JSON has no header, so its columns are known, and checked, only once all records are read. */
export async function* jsonRecords(
  batches: Batches<JsonRow>,
  matcher: ColumnMatcher,
  layout: Layout,
  required: readonly string[],
): Batches<RawRecord> {
  const pickersByNames = new LRUCache<string, ValuePicker>({ max: 100 });

  const valuesOf = (object: unknown): RawValues => {
    if (!isObject(object)) throw new InputError('a record must be a JSON object');
    const names: string[] = [];
    const cells: unknown[] = [];
    flatten(object, '', names, cells);
    // Of two names for a field, one that is null gives way.
    const filledNames = names.map((name, index) => (cells[index] === null ? '' : name));
    const key = JSON.stringify(filledNames);
    let pickValues = pickersByNames.get(key);
    if (!pickValues) {
      pickValues = createValuePicker(names, matcher.match(filledNames));
      pickersByNames.set(key, pickValues);
      layout.add(names, matcher.match(names));
    }
    return pickValues(cells);
  };
  const readRecord = (value: unknown): RawValues => {
    checkDepth(value, 1);
    const values = valuesOf(value);
    if (Array.isArray(values.items)) values.items = values.items.map(valuesOf);
    return values;
  };

  let isEmpty = true;
  let hasRecords = false;
  for await (const rows of batches) {
    isEmpty &&= rows.length === 0;
    yield rows.map((row) => {
      if ('problem' in row) return row;
      const { line, entry } = row;
      const values = orInputError(() => readRecord(row.value));
      if (values instanceof InputError) return { line, entry, problem: values.message };
      hasRecords = true;
      return { line, entry, values };
    });
  }
  if (hasRecords) layout.check(required);
  else if (!isEmpty) throw new InputError('none of its lines is a JSON object that can be read');
}
