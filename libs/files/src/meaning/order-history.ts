import { quote } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import { flagText } from '../columns/column-names.ts';
import type { Layout } from '../columns/layout.ts';
import type { FileRecord } from './file-record.ts';
import { everyOrderHasStatus } from './order-rows.ts';
import type { OrderStatus } from './order-statuses.ts';
import type { Questions } from './questions.ts';

const REMEMBERED = { maxSize: 100_000, sizeCalculation: () => 1 };
/** Said of money, so the row may be a payment going back and not a line. */
const REFUND = /refund|chargeback|revers|void|erstatt|rembours|reembols|환불/i;

interface Seen {
  isCancelled: boolean;
  isRefund: boolean;
  updatedAt: unknown;
}

/** Relates a flat row to the other rows of its order, wherever in the file they are, by the order's status. */
export class OrderHistory {
  private readonly statusesByOrder = new LRUCache<string, OrderStatus | 'blank'>(REMEMBERED);
  private readonly seenByLine = new LRUCache<string, Seen>(REMEMBERED);
  private sharesStatus: boolean | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly questions: Questions,
  ) {}

  /**
   * Gives the row's status, or its order's if it has none. `stated` is what the order's own columns say, without the
   * line's marks. The row gets their words as `state`, and `isRefund` if they tell of money going back.
   */
  add(row: FileRecord, stated: OrderStatus): OrderStatus {
    const { orderId, status, paymentStatus } = row.fields;
    if (orderId === undefined) return stated;
    if (status === undefined && paymentStatus === undefined) return this.ofStray(row, String(orderId));
    if (stated !== 'sold') {
      if (this.statusesByOrder.get(String(orderId)) === 'blank') this.askAboutStray(row);
      this.statusesByOrder.set(String(orderId), stated);
    }
    const state = `${status} ${paymentStatus}`;
    const isRefund = stated === 'cancelled' && REFUND.test(state);
    row.fields.state = state;
    if (isRefund) row.fields.isRefund = true;
    if (stated !== 'failed') this.compareWithTwin(row, stated === 'cancelled', isRefund);
    return stated;
  }

  private ofStray(row: FileRecord, orderId: string): OrderStatus {
    this.sharesStatus ??= everyOrderHasStatus(this.layout);
    if (!this.sharesStatus || row.faults?.status) return 'sold';
    const status = this.statusesByOrder.get(orderId) ?? 'blank';
    this.statusesByOrder.set(orderId, status);
    return status === 'blank' ? 'sold' : status;
  }

  private askAboutStray(row: FileRecord): void {
    const flag = flagText('--map', `lineStatus=${this.layout.columnOf('status')}`);
    this.questions.ask(
      'stray row',
      row,
      `the order ${quote(row.fields.orderId)} is no sale, but a row of it further up has no status. Sort the file by order, or pass ${flag} if each row has its own`,
    );
  }

  /** A sold row and a cancelled one for the same goods at the same time are one line or two. */
  private compareWithTwin(row: FileRecord, isCancelled: boolean, isRefund: boolean): void {
    const { orderId, productId, lineId, occurredAt, updatedAt } = row.fields;
    const field = this.layout.used.has('status') ? 'status' : 'paymentStatus';
    if (lineId !== undefined || this.layout.matcher.mapped.has(field)) return;
    const key = `${orderId}\n${productId}\n${occurredAt}`;
    const twin = this.seenByLine.get(key);
    this.seenByLine.set(key, { isCancelled, isRefund, updatedAt });
    if (!twin || twin.isCancelled === isCancelled) return;
    if (!isRefund && !twin.isRefund && twin.updatedAt === updatedAt) return;
    const column = this.layout.columnOf(field);
    this.questions.ask(
      'twin rows',
      row,
      `the order ${quote(orderId)} has ${quote(productId)} both as sold and as taken back. Pass ${flagText('--map', `${field}=${column}`)} if the one row takes back the other, or ${flagText('--map', `lineStatus=${column}`)} if they are two lines`,
    );
  }
}
