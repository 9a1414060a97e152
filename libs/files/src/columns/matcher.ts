import { InputError, quote, unknownChoice } from '@bestboard/ranking';
import type { KnownExport, Source } from '../exports/known-export.ts';
import { commaList } from '../values/categories.ts';
import { isMarked } from '../values/cells.ts';
import { foldColumn } from './column-names.ts';
import type { Fields, Sample } from './fields.ts';

export interface Column {
  /** Of the cells that the value comes from. -1 stands for one that the file lacks. */
  indexes: number[];
  /** By default, the first of them that is filled. */
  read?: ((cells: unknown[]) => unknown) | undefined;
  foundBy: 'flag' | 'export' | 'name';
}

/** By field. */
export type Columns = Map<string, Column>;

export interface Naming {
  /** Field and column, as given with `--map`. An empty column leaves the field unread. */
  map?: readonly (readonly [field: string, column: string])[] | undefined;
  /** Columns that are neither read nor asked about. */
  ignoredColumns?: readonly string[] | undefined;
  /** A shop's own name for a field, and that field. */
  fieldNames?: Record<string, string> | undefined;
}

function indexOf(column: string, names: readonly string[], folded: readonly string[]): number {
  const exact = names.indexOf(column);
  return exact >= 0 && folded[exact] ? exact : folded.indexOf(foldColumn(column));
}

function exportColumn(source: Source, names: readonly string[], folded: string[]): Column | undefined {
  const { from, read } =
    typeof source === 'object' && 'from' in source ? source : { from: [source].flat(), read: undefined };
  const indexes =
    from instanceof RegExp
      ? folded.flatMap((name, index) => (from.test(name) ? index : []))
      : from.map((column) => indexOf(column, names, folded));
  if (indexes.every((index) => index < 0)) return undefined;
  const ownNames = indexes.map((index) => folded[index] ?? '');
  return { indexes, read: read && ((cells) => read(cells, ownNames)), foundBy: 'export' };
}

const firstMark = (cells: unknown[]) => cells.find(isMarked) ?? cells.find((cell) => cell !== undefined);

/** Finds the fields of one kind of file among column names. */
export class ColumnMatcher {
  readonly mapped = new Map<string, string>();
  /** The columns that `--map` adds to a mark's own. */
  readonly mappedMarks: string[] = [];
  private readonly namesByField = new Map<string, string[]>();
  private readonly ignored: Set<string>;

  constructor(
    readonly fields: Fields,
    { map = [], ignoredColumns = [], fieldNames = {} }: Naming,
  ) {
    this.ignored = new Set(ignoredColumns.map(foldColumn));
    for (const [field, { aliases, ownNameIf, isInternal }] of Object.entries(fields)) {
      if (isInternal) continue;
      const shopNames = Object.keys(fieldNames).filter((name) => fieldNames[name] === field);
      const names = ownNameIf ? [...aliases, field] : [field, ...aliases];
      this.namesByField.set(field, [...shopNames, ...names].map(foldColumn));
    }
    for (const [given, column] of map) {
      const field = [...this.namesByField].find(([, names]) => names.includes(foldColumn(given)))?.[0];
      if (!field) throw unknownChoice('--map field', given, [...this.namesByField.keys()]);
      if (this.mapped.has(field)) throw new InputError(`--map names ${field} twice`);
      if (column !== '' && fields[field]?.type === 'mark') {
        this.mappedMarks.push(column);
        this.namesByField.get(field)?.push(foldColumn(column));
      } else this.mapped.set(field, column);
    }
  }

  isIgnored(name: string): boolean {
    return this.ignored.has(foldColumn(name));
  }

  /** `--map` comes first, then what a known export's columns mean, then the fields' usual names. */
  match(names: readonly string[], sample: Sample = new Map(), known?: KnownExport): Columns {
    const folded = names.map(foldColumn).map((name) => (this.ignored.has(name) ? '' : name));
    const columns: Columns = new Map();
    for (const [field, column] of this.mapped) {
      const index = column === '' ? -1 : indexOf(column, names, folded);
      if (index >= 0) columns.set(field, { indexes: [index], foundBy: 'flag' });
    }
    for (const [field, source] of Object.entries(known?.columns ?? {})) {
      const column = this.mapped.has(field) ? undefined : exportColumn(source, names, folded);
      if (column) columns.set(field, column);
    }
    for (const {
      indexes: [index = 0],
      foundBy,
    } of columns.values())
      if (foundBy === 'flag') folded[index] = '';

    const present = new Set(folded);
    for (const [field, fieldNames] of this.namesByField) {
      if (this.mapped.has(field) || known?.columns[field]) continue;
      const name = fieldNames.find((each) => present.has(each));
      if (!name) continue;
      const { type, ownNameIf, byNameIf } = this.fields[field] ?? {};
      if (type === 'mark') {
        const indexes = folded.flatMap((each, index) => (fieldNames.includes(each) ? index : []));
        columns.set(field, { indexes, read: firstMark, foundBy: 'name' });
        continue;
      }
      const index = folded.indexOf(name);
      const cells = sample.get(names[index] ?? '') ?? [];
      if (name === field.toLowerCase() && ownNameIf?.(cells) === false) continue;
      if (byNameIf?.(cells, sample) === false) continue;
      present.delete(name);
      columns.set(field, {
        indexes: [index],
        read: name === 'categories' ? commaList : undefined,
        foundBy: 'name',
      });
    }
    return columns;
  }

  /** Refuses a header in which nothing tells which of two columns holds a field. */
  checkDistinct(names: readonly string[], columns: Columns): void {
    const folded = names.map(foldColumn);
    for (const [field, { indexes, foundBy }] of columns) {
      const [index = 0] = indexes;
      const isExact = foundBy === 'export' || this.mapped.get(field) === names[index];
      const twin = names.find(
        (name, other) =>
          other !== index && (isExact ? name === names[index] : folded[other] === folded[index]),
      );
      if (twin) {
        throw new InputError(
          `two columns could be ${field}: ${quote(names[index])} and ${quote(twin)}. Choose one with --map, or rename one`,
        );
      }
    }
  }
}
