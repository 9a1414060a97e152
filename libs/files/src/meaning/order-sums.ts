import { quote } from '@bestboard/ranking';
import { flagText, foldColumn } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { FileRecord } from './file-record.ts';
import type { Questions } from './questions.ts';

const OF_LINE = /line|item|row|product|상품별|품목/;
const FIELDS_OF_ORDER = { lineTotal: 'orderTotal', discount: 'orderDiscount' };
type Sum = keyof typeof FIELDS_OF_ORDER;

const grossOf = ({ fields: { unitPrice, quantity = 1 } }: FileRecord) => Number(unitPrice) * Number(quantity);

/** Watches for a total or a discount that is read as each line's, but that no order's lines ever differ in. */
export class OrderSums {
  private watched: Set<Sum> | undefined;
  private readonly firstSigns = new Map<Sum, FileRecord>();

  constructor(private readonly layout: Layout) {}

  add(lines: readonly FileRecord[]): void {
    this.watched ??= new Set((['lineTotal', 'discount'] as const).filter((field) => this.isInDoubt(field)));
    for (const field of this.watched) {
      const [first, ...others] = lines;
      if (!first || others.every(({ fields }) => fields.productId === first.fields.productId)) return;
      const value = first.fields[field];
      const isRepeated = others.every(({ fields }) => fields[field] === value);
      if (!isRepeated && others.some(({ fields }) => field in fields)) {
        this.watched.delete(field);
        this.firstSigns.delete(field);
      } else if (typeof value === 'number' && value !== 0 && !this.firstSigns.has(field)) {
        if (field === 'discount' || !this.fitsEachLine(value, lines)) this.firstSigns.set(field, first);
      }
    }
  }

  /** Called at the file's end, as any order may yet show that the column is the line's. */
  ask(questions: Questions): void {
    for (const [field, row] of this.firstSigns) {
      const column = this.layout.columnOf(field);
      const flag = (each: string) => flagText('--map', `${each}=${column}`);
      const unread = this.layout.used.has('unitPrice') && field === 'lineTotal';
      questions.ask(
        column,
        row,
        `the column ${quote(column)} has one value for each order (${quote(row.fields[field])}), so it may not be the line's. Pass ${flag(FIELDS_OF_ORDER[field])} if it is the order's, or ${flag(field)} if it is each line's${unread ? `, or ${flagText('--ignore-column', column)} to go by the prices` : ''}`,
      );
    }
  }

  private isInDoubt(field: Sum): boolean {
    const { used, matcher, known } = this.layout;
    if (!used.has(field) || matcher.mapped.has(field)) return false;
    return field === 'lineTotal' ? !known : !used.has('lineTotal') && !this.isNamedForLine(field);
  }

  private isNamedForLine(field: Sum): boolean {
    return OF_LINE.test(foldColumn(this.layout.columnOf(field)));
  }

  /** Lines that cost the same rightly have the same total. With no prices, only the column's name can tell. */
  private fitsEachLine(total: number, lines: readonly FileRecord[]): boolean {
    if (this.layout.used.has('unitPrice')) return !lines.some((line) => total > grossOf(line) + 0.01);
    const quantities = new Set(lines.map(({ fields }) => fields.quantity));
    return this.isNamedForLine('lineTotal') && quantities.size === 1;
  }
}
