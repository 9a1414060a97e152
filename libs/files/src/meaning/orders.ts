import type { Layout } from '../columns/layout.ts';
import type { ReadValues } from '../values/value-reader.ts';
import { passDiscountToItems, priceLines } from './amounts.ts';
import { childLines } from './child-lines.ts';
import { addFault, type FileRecord, itemsOf } from './file-record.ts';
import { ORDER_STATUSES, type OrderStatus, orderStatusLookup, worstOf } from './order-statuses.ts';
import type { Questions } from './questions.ts';
import type { GivenWords, WordLookup } from './words.ts';

const STATUS_FIELDS = ['status', 'paymentStatus', 'lineStatus'];
const PARTLY_REFUNDED = /^partially.?refunded$/i;
const PARTLY_REFUNDED_NOTE = 'Partly refunded orders count in full, as the file does not say what came back';
const NO_PRICES_NOTE = "The file has no prices. Orders take the catalogue's, or else count with no revenue";
const NO_STATUS = /^(?:-|n\/a|none|nan)$/i;

/**
 * Reads the rows of one order. Each line is left with its `quantity` and `unitPrice`, and with `returned` or `failed`
 * if it is no sale. A record gets `cancelsOrder` if nothing of its order stands, and `priceIsOptional` if it need have no price.
 */
export class OrderReader {
  private statusNamed: WordLookup<OrderStatus> | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly questions: Questions,
    private readonly statusNames: GivenWords | undefined,
  ) {}

  readSale(rows: FileRecord[]): void {
    const { known, used } = this.layout;
    const [first] = rows as [FileRecord];
    const hasItems = itemsOf(first)[0] !== first;
    const lines = hasItems ? itemsOf(first) : rows;
    const children = childLines(lines);
    const sold = children.size > 0 ? lines.filter((line) => !children.has(line)) : lines;
    const hasStatus = STATUS_FIELDS.some((field) => used.has(field));
    const orderStatus = hasItems ? this.statusOf(first, first) : 'sold';
    if (hasItems) passDiscountToItems(first, sold);

    for (const priced of priceLines(sold, rows)) {
      const { line } = priced;
      const row = hasItems ? first : (line as FileRecord);
      const ownStatus = this.statusOf(row, line);
      const status = orderStatus === 'sold' ? ownStatus : worstOf([orderStatus, ownStatus]);
      if (status === 'cancelled') line.fields.returned = true;
      else if (status === 'failed') line.fields.failed = true;
      else if (line.fields.unread && priced.quantity > 0 && !line.fields.returned) {
        this.questions.aboutUnread(row, line, { ...priced, hasStatus });
      }
    }
    if (hasItems && orderStatus === 'sold') {
      this.questions.aboutUnread(first, first, { hasStatus, isWholeOrder: true, grossAmount: 0, amount: 0 });
    }

    const hasPrices = used.has('unitPrice') || used.has('lineTotal');
    if (!hasPrices && !this.listsOrdersAlone) this.layout.notes.add(NO_PRICES_NOTE);
    for (const row of rows) {
      // A known export leaves the price out of an order that is not yet paid.
      if (known || !hasPrices) row.fields.priceIsOptional = true;
      if (known) this.nameOrder(row);
      if (this.cancelsOrder(row)) row.fields.cancelsOrder = true;
      else if (this.isNoLine(row, children, rows)) row.isIgnored = true;
    }
    if (hasItems && children.size > 0) first.fields.items = sold;
  }

  /** A refund that was declined takes nothing back. */
  readCancel(rows: FileRecord[]): void {
    for (const row of rows) if (this.statusOf(row, row) === 'failed') row.isIgnored = true;
  }

  private meaningOf(word: unknown): OrderStatus | undefined {
    // Which export this is becomes known with its first rows.
    this.statusNamed ??= orderStatusLookup(this.statusNames, this.layout.known?.statuses);
    return this.statusNamed(word) ?? (NO_STATUS.test(String(word)) ? 'sold' : undefined);
  }

  private statusOf(place: FileRecord, record: ReadValues): OrderStatus {
    const { fields, faults } = record;
    if (faults?.cancelledAt) addFault(record, 'returned', faults.cancelledAt);
    let worst: OrderStatus = fields.cancelledAt === undefined ? 'sold' : 'cancelled';
    for (const field of STATUS_FIELDS) {
      if (fields[field] === undefined) continue;
      const status = this.meaningOf(fields[field]);
      if (status === 'sold' && PARTLY_REFUNDED.test(String(fields[field])))
        this.layout.notes.add(PARTLY_REFUNDED_NOTE);
      if (status) worst = worstOf([worst, status]);
      else this.questions.aboutStatus(place, field, fields[field], ORDER_STATUSES);
    }
    return worst;
  }

  /** Where the id is on the order's first row alone, a row that has strayed from it knows neither that nor the status. */
  private nameOrder(row: FileRecord): void {
    const { fields } = row;
    if (fields.orderId !== undefined || fields.orderName === undefined || row.faults?.orderId) return;
    if (fields.status === undefined && this.layout.used.has('status')) {
      addFault(
        row,
        'orderId',
        'the row is apart from the first row of its order. Import the export unsorted',
      );
    } else fields.orderId = fields.orderName;
  }

  /** The file lists orders without their products, and the user has said so. */
  private get listsOrdersAlone(): boolean {
    return this.layout.matcher.mapped.get('productId') === '';
  }

  private cancelsOrder({ fields }: FileRecord): boolean {
    if (this.listsOrdersAlone) return fields.returned === true || fields.failed === true;
    if (!this.layout.known?.statusIsOfOrder || fields.orderId === undefined) return false;
    return (
      fields.cancelledAt !== undefined ||
      (fields.status !== undefined && this.meaningOf(fields.status) === 'cancelled')
    );
  }

  private isNoLine(row: FileRecord, children: Set<ReadValues>, rows: FileRecord[]): boolean {
    if (this.listsOrdersAlone || children.has(row) || row.fields.isNoProduct) return true;
    // Some exports give the order a row of its own, above those of its lines.
    const { productId, quantity } = row.fields;
    return (
      row === rows[0] && rows.length > 1 && productId === undefined && quantity === undefined && !row.faults
    );
  }
}
