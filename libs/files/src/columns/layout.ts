import { getOrAdd, InputError, isObject } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import type { KnownExport } from '../exports/known-export.ts';
import { recognise } from '../exports/recognise.ts';
import { MAX_COLUMNS } from '../limits.ts';
import { findSuspects, type Topic, withSuspects } from '../meaning/suspects.ts';
import type { Fields, FileKind } from './fields.ts';
import { flatten } from './flatten.ts';
import type { ColumnMatcher, Columns } from './matcher.ts';
import { dropDoubtfulMoney } from './money-columns.ts';
import { createValuePicker, filled, type RawValues, type ValuePicker } from './raw-record.ts';

/** What there is to find in one kind of file. */
export interface Vocabulary {
  kind: FileKind;
  fields: Fields;
  /** What a column that is not read might hold. */
  topics: readonly Topic[];
  recognisesExports: boolean;
}

/** The columns that one file turned out to have, and what they were taken for. */
export class Layout {
  known: KnownExport | undefined;
  /** Every column's name, with the cells that it has filled in the first records. */
  readonly sample = new Map<string, unknown[]>();
  /** Each field's columns, by their names. */
  readonly used = new Map<string, string[]>();
  /** What the user should know about how the file was read. */
  readonly notes = new Set<string>();
  /** The words whose rows a later import could not read another way, with what they were taken for. */
  readonly meanings = new Map<string, string>();
  sheet: string | undefined;
  private readonly pickersByNames = new LRUCache<string, ValuePicker>({ max: 100 });

  constructor(
    readonly matcher: ColumnMatcher,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** Takes a table's header, with no cells, or one of the file's first records. */
  addToSample(names: readonly string[], cells: readonly unknown[] = []): void {
    for (const [index, name] of names.entries()) {
      if (!name || (this.sample.size >= MAX_COLUMNS && !this.sample.has(name))) continue;
      const column = getOrAdd(this.sample, name, () => []);
      const cell = filled(cells[index]);
      if (cell !== undefined) column.push(cell);
    }
  }

  /** Tells by the sample which export this is. */
  recognise(): void {
    const { kind, recognisesExports } = this.vocabulary;
    const known = recognisesExports ? recognise([...this.sample.keys()]) : undefined;
    if (known?.kind === kind) this.known = known;
    else if (known && this.matcher.mapped.size === 0) {
      throw new InputError(
        `it is recognised as ${known.name}, which "bestboard import ${known.kind}" takes. To read it as ${kind}, name its columns with --map`,
      );
    }
  }

  tablePicker(names: readonly string[]): ValuePicker {
    const columns = this.match(names);
    // In a table, a column named so holds their count.
    if (columns.get('items')?.foundBy !== 'export') columns.delete('items');
    this.matcher.checkDistinct(names, columns);
    const pickValues = this.pickerOf(names, columns);
    return columns.has('items') ? (cells) => this.withItems(pickValues(cells)) : pickValues;
  }

  pickFromRecord(record: unknown): RawValues {
    return this.withItems(this.pickFromObject(record));
  }

  /** The first column that a field is read from, or an empty name. */
  columnOf(field: string): string {
    return this.used.get(field)?.[0] ?? '';
  }

  /** The cells that the field's column has filled in the first records. */
  cellsOf(field: string): readonly unknown[] {
    return this.sample.get(this.columnOf(field)) ?? [];
  }

  unused(): string[] {
    const used = new Set([...this.used.values()].flat());
    return [...this.sample.keys()].filter((name) => !used.has(name));
  }

  private withItems(values: RawValues): RawValues {
    if (Array.isArray(values.items)) values.items = values.items.map((item) => this.pickFromObject(item));
    return values;
  }

  private pickFromObject(object: unknown): RawValues {
    if (!isObject(object)) throw new InputError('a record must be a JSON object');
    const { names, cells } = flatten(object);
    // Of two names for a field, one that is null gives way.
    const filledNames = names.map((name, index) => (cells[index] === null ? '' : name));
    const key = JSON.stringify(filledNames);
    let pickValues = this.pickersByNames.get(key);
    if (!pickValues) {
      this.addToSample(names);
      this.noteUse(names, this.match(names));
      pickValues = this.pickerOf(filledNames, this.match(filledNames));
      this.pickersByNames.set(key, pickValues);
    }
    return pickValues(cells);
  }

  private match(names: readonly string[]): Columns {
    const columns = this.matcher.match(names, this.sample, this.known);
    dropDoubtfulMoney(columns);
    return columns;
  }

  private noteUse(names: readonly string[], columns: Columns): void {
    for (const [field, { indexes }] of columns) {
      const usedNames = indexes.flatMap((index) => names[index] ?? []);
      this.used.set(field, [...new Set([...(this.used.get(field) ?? []), ...usedNames])]);
    }
  }

  private pickerOf(names: readonly string[], columns: Columns): ValuePicker {
    this.noteUse(names, columns);
    const suspects = findSuspects(this.vocabulary.topics, names, columns, this);
    return withSuspects(createValuePicker(names, columns, this.matcher.fields), suspects);
  }
}
