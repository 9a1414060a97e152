import { InputError, quote } from '@bestboard/ranking';
import { MAX_COLUMNS } from '../limits.ts';
import { type ColumnMatcher, type Columns, foldColumn } from './matcher.ts';

const MAX_LISTED_COLUMNS = 30;

/** The columns that one file turned out to have, and what they were taken for. */
export class Layout {
  /** Field and column name. */
  readonly used = new Map<string, string>();
  private readonly names = new Set<string>();

  constructor(private readonly matcher: ColumnMatcher) {}

  add(names: readonly string[], columns: Columns): void {
    for (const name of names) if (name && this.names.size < MAX_COLUMNS) this.names.add(name);
    for (const [field, index] of columns) this.used.set(field, names[index] ?? '');
  }

  unused(): string[] {
    const used = new Set(this.used.values());
    return [...this.names].filter((name) => !used.has(name));
  }

  /** A `--map` for each field that has no column, where an unused one looks like it. */
  suggestions(): Map<string, string> {
    const unused = this.unused().filter((name) => name.length <= 100);
    const suggestions = new Map<string, string>();
    for (const [field, { likely }] of Object.entries(this.matcher.fields)) {
      if (this.used.has(field) || this.matcher.mapped.has(field)) continue;
      const column = unused.find((name) => likely?.test(foldColumn(name)));
      if (column !== undefined) suggestions.set(field, `--map ${shellWord(`${field}=${column}`)}`);
    }
    return suggestions;
  }

  /** Throws unless the file has every mapped column and every required field. */
  check(required: readonly string[]): void {
    const listed = [...this.names].slice(0, MAX_LISTED_COLUMNS).map(quote).join(', ');
    const columns = `Its columns are ${listed}${this.names.size > MAX_LISTED_COLUMNS ? ', …' : ''}`;
    for (const [field, column] of this.matcher.mapped) {
      if (column !== '' && !this.used.has(field)) {
        throw new InputError(`it has no column ${quote(column)} for --map ${field}. ${columns}`);
      }
    }
    const suggestions = this.suggestions();
    const missing = required.filter((field) => !this.provides(field, suggestions));
    if (missing.length === 0) return;

    for (const field of missing) {
      if (!suggestions.has(field))
        suggestions.set(field, field === 'type' ? '--type TYPE' : `--map ${field}=COLUMN`);
    }
    const described = missing.map((field) => (field === 'occurredAt' ? 'the time (occurredAt)' : field));
    throw new InputError(
      `it has no column for ${described.join(' or ')}. ${columns}. Try: ${[...suggestions.values()].join(' ')}`,
    );
  }

  private provides(field: string, suggestions: Map<string, string>): boolean {
    if (this.used.has(field)) return true;
    if (field === 'occurredAt') return this.used.has('date');
    // Cancels of whole orders name no product, but a product column that was missed must not make them so.
    return (
      field === 'productId' &&
      (this.used.has('items') || (this.used.has('orderId') && !suggestions.has(field)))
    );
  }
}

function shellWord(text: string): string {
  return /^[\p{L}\d_.=-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
