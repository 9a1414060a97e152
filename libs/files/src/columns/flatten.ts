import { InputError, isObject } from '@bestboard/ranking';
import { MAX_COLUMNS } from '../limits.ts';

const MAX_NAME_CHARACTERS = 200;

/** An object as a row of a table. Nested objects become columns such as `product.id`. */
export function flatten(record: Record<string, unknown>): { names: string[]; cells: unknown[] } {
  const names: string[] = [];
  const cells: unknown[] = [];
  const add = (object: Record<string, unknown>, prefix: string) => {
    for (const [key, value] of Object.entries(object)) {
      if (prefix.length + key.length > MAX_NAME_CHARACTERS) continue;
      if (names.push(prefix + key) > MAX_COLUMNS)
        throw new InputError(`the record has over ${MAX_COLUMNS} fields`);
      // An object stays a value too, so that one found where a number belongs is reported.
      cells.push(value);
      if (isObject(value)) add(value, `${prefix}${key}.`);
    }
  };
  add(record, '');
  return { names, cells };
}
