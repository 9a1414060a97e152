export type ValueType =
  | 'id'
  | 'ids'
  | 'text'
  | 'keyword'
  | 'number'
  | 'discount'
  | 'currency'
  | 'time'
  | 'optionalTime'
  | 'flag'
  | 'mark'
  | 'categories'
  | 'items'
  | 'asWritten';

/** Judges a column by the cells that it has filled in a file's first records. */
export type CellsTest = (cells: readonly unknown[]) => boolean;

/** The filled cells of each column in a file's first records, by the column's name. */
export type Sample = ReadonlyMap<string, readonly unknown[]>;

export interface Field {
  /** A `mark` is set by any value but a no, in any of several columns. */
  type: ValueType;
  /** Other names that can only mean this field, the more telling first. */
  aliases: readonly string[];
  /** For a field whose own name may mean something else. That name then comes last, and only if this holds. */
  ownNameIf?: CellsTest;
  /** Unless this holds, none of its names is trusted. */
  byNameIf?: (cells: readonly unknown[], sample: Sample) => boolean;
  /** Folded names that may mean it. These are suggested, never assumed. */
  likely?: RegExp;
  /** Folded names that do not mean it, however likely they look. */
  unlikely?: RegExp;
  /** Of several likely columns, these are suggested first, and these last. */
  likeliest?: RegExp;
  lastResort?: RegExp;
  /** It is in cents if its column's name says so. */
  isMoney?: boolean;
  /** What a column must hold to be suggested, if that is more than values of the field's type. */
  fits?: CellsTest;
  /** Only the known exports have it. */
  isInternal?: boolean;
}

export type Fields = Record<string, Field>;

export type FileKind = 'events' | 'products' | 'shoppers';

export type FieldHints = Omit<Field, 'type' | 'aliases'>;

/** `aliases` has spaces between the names. */
export function field(type: ValueType, aliases = '', hints: FieldHints = {}): Field {
  return { type, aliases: aliases.split(/\s+/).filter(Boolean), ...hints };
}

export const internalField = (type: ValueType) => field(type, '', { isInternal: true });
