import { flagText } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { ReadValues } from '../values/value-reader.ts';
import { passSumsToItems, priceLines } from './amounts.ts';
import { childLines } from './child-lines.ts';
import { addFault, type FileRecord, itemsOf } from './file-record.ts';
import { OrderHistory } from './order-history.ts';
import { type OrderStatus, SALE_STATUS_FIELDS, worstOf } from './order-statuses.ts';
import { OrderSums } from './order-sums.ts';
import type { Questions } from './questions.ts';
import { StatusReader } from './status-reader.ts';
import type { GivenWords } from './words.ts';

const PRICE_FIELDS = ['unitPrice', 'salePrice', 'lineTotal', 'orderTotal'];
const NO_PRICES_NOTE = "The file has no prices. Orders take the catalogue's, or else count with no revenue";

/**
 * Reads the rows of one order. Each line is left with its `quantity` and `unitPrice`, and with `returned` or `failed`
 * if it is no sale. A record gets `cancelsOrder` if nothing of its order stands, and `priceIsOptional` if it need have no price.
 */
export class OrderReader {
  private readonly statuses: StatusReader;
  private readonly history: OrderHistory;
  private readonly sums: OrderSums;

  constructor(
    private readonly layout: Layout,
    private readonly questions: Questions,
    statusNames: GivenWords | undefined,
  ) {
    this.statuses = new StatusReader(layout, questions, statusNames);
    this.history = new OrderHistory(layout, questions);
    this.sums = new OrderSums(layout);
  }

  readSale(rows: FileRecord[]): void {
    const { known, used } = this.layout;
    const [first] = rows as [FileRecord];
    const hasItems = itemsOf(first)[0] !== first;
    const lines = hasItems ? itemsOf(first) : rows;
    const children = childLines(lines);
    const sold = children.size > 0 ? lines.filter((line) => !children.has(line)) : lines;
    const hasStatus = SALE_STATUS_FIELDS.some((field) => used.has(field));
    const orderStatus = hasItems ? this.statuses.of(first, first) : 'sold';
    if (hasItems) passSumsToItems(first, sold);
    else if (sold.length > 1) this.sums.add(sold as FileRecord[]);

    for (const priced of priceLines(sold, rows)) {
      const { line } = priced;
      const row = hasItems ? first : (line as FileRecord);
      const ownStatus = hasItems ? this.statuses.of(row, line) : this.statusOfRow(row);
      const status = orderStatus === 'sold' ? ownStatus : worstOf([orderStatus, ownStatus]);
      if (status === 'cancelled') line.fields.returned = true;
      else if (status === 'failed') line.fields.failed = true;
      else if (line.fields.unread && priced.quantity > 0 && !line.fields.returned) {
        this.questions.aboutUnread(row, line, { ...priced, hasStatus });
      }
    }
    if (hasItems && orderStatus === 'sold') {
      const amount = sold.some(({ fields }) => 'unitPrice' in fields) ? 0 : undefined;
      this.questions.aboutUnread(first, first, {
        hasStatus,
        isWholeOrder: true,
        grossAmount: amount,
        amount,
      });
    }

    const hasPrices = PRICE_FIELDS.some((field) => used.has(field));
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
    for (const row of rows) if (this.statuses.of(row, row, 'failed') === 'failed') row.isIgnored = true;
  }

  end(): void {
    this.sums.ask(this.questions);
  }

  /** A known export has one row for each line, and its own ways with statuses. */
  private statusOfRow(row: FileRecord): OrderStatus {
    const { known, used } = this.layout;
    const own = this.statuses.of(row, row);
    if (known || !(used.has('status') || used.has('paymentStatus'))) return own;
    const { status, paymentStatus } = row.fields;
    const stated = own === 'sold' ? own : this.statuses.of(row, { fields: { status, paymentStatus } });
    return worstOf([own, this.history.add(row, stated)]);
  }

  /** Where the id is on the order's first row alone, a row that has strayed from it knows neither that nor the status. */
  private nameOrder(row: FileRecord): void {
    const { fields } = row;
    if (fields.orderId !== undefined || fields.orderName === undefined) return;
    if (row.faults?.orderId) {
      const flag = flagText('--map', `orderId=${this.layout.columnOf('orderName')}`);
      addFault(row, 'orderId', `${row.faults.orderId}, or pass ${flag} for this and all other exports`);
    } else if (fields.status === undefined && this.layout.used.has('status')) {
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
      (fields.status !== undefined && this.statuses.meaningOf('status', fields.status) === 'cancelled')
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
