import { foldName, InputError, quote, unknownChoice } from '@bestboard/ranking';
import type { Fields } from './fields.ts';

/** Each field's column, by its index. */
export type Columns = Map<string, number>;

export interface Naming {
  /** Field and column, as given with `--map`. An empty column leaves the field unread. */
  map?: readonly (readonly [field: string, column: string])[] | undefined;
  /** A shop's own name for a field, and that field. */
  fieldNames?: Record<string, string> | undefined;
}

/** A unit that does not scale the values: `Price (€)`, `Time [UTC]`, but not `Price (cents)`. */
const UNIT_SUFFIX = /(?:[([](?:\p{Sc}|usd|eur|gbp|krw|jpy|cny|chf|cad|aud|원|円|utc|gmt)[)\]]|utc)$/u;

/** Looser than the HTTP API: `Product.ID`, `Price (€)` and `Order #` are typed by people. */
export function foldColumn(name: string): string {
  return foldName(name.normalize('NFKC')).replace(/[.:*]/g, '').replace(/#$/, 'no').replace(UNIT_SUFFIX, '');
}

/** Finds the fields of one kind of file among column names. */
export class ColumnMatcher {
  readonly mapped = new Map<string, string>();
  private readonly namesByField = new Map<string, string[]>();

  constructor(
    readonly fields: Fields,
    { map = [], fieldNames = {} }: Naming,
  ) {
    for (const [field, { aliases }] of Object.entries(fields)) {
      const shopNames = Object.keys(fieldNames).filter((name) => fieldNames[name] === field);
      this.namesByField.set(field, [...shopNames, field, ...aliases].map(foldColumn));
    }
    for (const [given, column] of map) {
      const field = [...this.namesByField].find(([, names]) => names.includes(foldColumn(given)))?.[0];
      if (!field) throw unknownChoice('--map field', given, Object.keys(fields));
      if (this.mapped.has(field)) throw new InputError(`--map names ${field} twice`);
      this.mapped.set(field, column);
    }
  }

  match(names: readonly string[]): Columns {
    const folded = names.map(foldColumn);
    const columns: Columns = new Map();
    for (const [field, column] of this.mapped) {
      if (column === '') continue;
      const exact = names.indexOf(column);
      const index = exact >= 0 ? exact : folded.indexOf(foldColumn(column));
      if (index >= 0) columns.set(field, index);
    }
    for (const index of columns.values()) folded[index] = '';
    for (const [field, fieldNames] of this.namesByField) {
      const name = this.mapped.has(field) ? undefined : fieldNames.find((each) => folded.includes(each));
      if (name) columns.set(field, folded.indexOf(name));
    }
    return columns;
  }

  /** Known names count most. Width decides between rows with none, so that an error can list the right one. */
  scoreHeader(names: readonly string[]): number {
    const words = names.filter((name) => /^\D*\p{L}\D*$/u.test(name.slice(0, 100))).length;
    return this.match(names).size + words / (words + 1);
  }

  /** Refuses a header in which nothing tells which of two columns holds a field. */
  checkDistinct(names: readonly string[], columns: Columns): void {
    const folded = names.map(foldColumn);
    for (const [field, index] of columns) {
      const isExact = this.mapped.get(field) === names[index];
      const twin = names.find(
        (name, other) =>
          other !== index && (isExact ? name === names[index] : folded[other] === folded[index]),
      );
      if (twin !== undefined) {
        throw new InputError(
          `two columns could be ${field}: ${quote(names[index])} and ${quote(twin)}. Choose one with --map, or rename one`,
        );
      }
    }
  }
}
