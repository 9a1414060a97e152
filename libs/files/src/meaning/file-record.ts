import type { BadRow, Place } from '../formats/rows.ts';
import type { ReadValues } from '../values/value-reader.ts';

export interface FileRecord extends Place, ReadValues {
  /** The row is in order, but stands for nothing to import. */
  isIgnored?: true;
}

/** Works out what the records of one file mean. Some may be held back until the next batch, or the end. */
export interface Interpreter {
  take(records: (FileRecord | BadRow)[]): (FileRecord | BadRow)[];
  end(): (FileRecord | BadRow)[];
}

export function addFault(record: ReadValues, field: string, reason: string): void {
  record.faults = { ...record.faults, [field]: reason };
}

/** The items of a record. A flat row is its own one item. */
export function itemsOf(record: ReadValues): ReadValues[] {
  const items = record.fields.items as ReadValues[] | undefined;
  return items?.length ? items : [record];
}

/** `Furniture` and `Chairs` in two columns are `Furniture/Chairs`. */
export function joinSubCategory({ fields }: ReadValues, field: string): void {
  const [parent, ...others] = (fields[field] as string[] | undefined) ?? [];
  const steps = fields.subCategory as string[] | undefined;
  if (steps?.length && parent !== undefined && others.length === 0)
    fields[field] = steps.map((step) => `${parent}/${step}`);
}
