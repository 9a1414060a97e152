import { compareIds, countOrder, getOrAdd, type Named, namesLine, settleOrder } from '@bestboard/ranking';
import type { Write } from '../log/write.ts';
import {
  insertCancels,
  insertLines,
  type LooseCancel,
  type NewLine,
  type StoredCancel,
  type StoredLine,
  selectCancels,
  selectLines,
  updateWhatIsLeft,
} from './order-rows.ts';

interface Order {
  lines: StoredLine[];
  cancels: StoredCancel[];
  /** Its lines' `quantityLeft` is up to date. */
  settled: boolean;
}

const newestFirst = (a: StoredLine, b: StoredLine) =>
  b.occurredAtMs - a.occurredAtMs || compareIds(b.orderId, a.orderId) || compareIds(a.sku, b.sku);

/** Some orders, whole, with their cancels. A change is: `load`, `retract`, edit, `save`. */
export class OrderBook {
  readonly #write: Write;
  readonly #orders = new Map<string, Order>();
  readonly #linesByOrderAndProduct = new Map<string, StoredLine[]>();
  readonly #linesByShopperAndProduct = new Map<string, StoredLine[]>();
  readonly #unsorted = new Set<StoredLine[]>();
  readonly #storedQuantityLeft = new Map<StoredLine, number>();
  readonly #newLines: NewLine[] = [];
  readonly #newCancels: StoredCancel[] = [];

  private constructor(write: Write) {
    this.#write = write;
  }

  static async load(write: Write, orderIds: ReadonlySet<string>): Promise<OrderBook> {
    const book = new OrderBook(write);
    if (orderIds.size === 0) return book;
    for (const line of await selectLines(write.trx, orderIds)) {
      book.#file(line);
      book.#storedQuantityLeft.set(line, line.quantityLeft);
    }
    for (const cancel of await selectCancels(write.trx, orderIds))
      book.#edit(cancel.orderId).cancels.push(cancel);
    return book;
  }

  #edit(orderId: string): Order {
    const order = getOrAdd(this.#orders, orderId, () => ({ lines: [], cancels: [], settled: false }));
    order.settled = false;
    return order;
  }

  #file(line: StoredLine): void {
    this.#edit(line.orderId).lines.push(line);
    getOrAdd(this.#linesByOrderAndProduct, `${line.orderId}\n${line.productId}`, () => []).push(line);
    // A variant may since have been taken from its product, and its line is still the same line.
    if (line.sku !== line.productId) {
      getOrAdd(this.#linesByOrderAndProduct, `${line.orderId}\n${line.sku}`, () => []).push(line);
    }
    const rivals = getOrAdd(this.#linesByShopperAndProduct, `${line.shopper}\n${line.productId}`, () => []);
    if (rivals.push(line) > 1) this.#unsorted.add(rivals);
  }

  #settle(orderId: string): Order {
    const order = this.#orders.get(orderId) as Order;
    if (!order.settled) settleOrder(order.lines, order.cancels);
    order.settled = true;
    return order;
  }

  /** Takes back what the loaded orders count for. `save` counts whatever then stands. */
  retract(): this {
    for (const { lines } of this.#orders.values()) countOrder(lines, -1, this.#write.changes);
    return this;
  }

  /** An import sends an order a line at a time, so its own earlier lines stand only for their very id. */
  hasLine(orderId: string, named: Named, importId: number | null = null): boolean {
    const standsFor = (line: StoredLine) =>
      importId !== null && line.importId === importId ? line.sku === named.sku : namesLine(named, line);
    return [named.sku, named.productId].some((id) =>
      this.#linesByOrderAndProduct.get(`${orderId}\n${id}`)?.some(standsFor),
    );
  }

  addLine(line: NewLine): void {
    this.#file(line);
    this.#newLines.push(line);
  }

  cancel(cancel: StoredCancel): void {
    this.#edit(cancel.orderId).cancels.push(cancel);
    this.#newCancels.push(cancel);
  }

  /** Takes from the shopper's lines, newest first. Tells whether there was anything to take. */
  cancelLoosely(cancel: LooseCancel): boolean {
    const lines = this.#linesByShopperAndProduct.get(`${cancel.shopper}\n${cancel.productId}`) ?? [];
    if (this.#unsorted.delete(lines)) lines.sort(newestFirst);
    let wanted = cancel.quantity;
    for (const line of lines) {
      if (wanted === 0) break;
      if (line.quantityLeft === 0 || line.occurredAtMs > cancel.occurredAtMs || !namesLine(cancel, line))
        continue;
      const { orderId, sku, productId } = line;
      const order = this.#settle(orderId);
      const quantity = Math.min(wanted, line.quantityLeft);
      if (quantity === 0) continue;
      this.cancel({ orderId, sku, productId, quantity });
      // It takes only what is left of this very line, so the order's other lines need no settling again.
      line.quantityLeft -= quantity;
      order.settled = true;
      wanted -= quantity;
    }
    return wanted < cancel.quantity;
  }

  async save(importId: number | null = null): Promise<void> {
    const { trx, changes } = this.#write;
    for (const { lines, cancels } of this.#orders.values()) {
      settleOrder(lines, cancels);
      countOrder(lines, 1, changes);
    }
    const changed = [...this.#storedQuantityLeft].filter(([line, stored]) => line.quantityLeft !== stored);
    await updateWhatIsLeft(
      trx,
      changed.map(([line]) => line),
    );
    await insertLines(trx, this.#newLines);
    await insertCancels(trx, this.#newCancels, importId);
  }
}

/** Runs `edit`, which changes these orders' rows directly, and counts the difference it makes. */
export async function recountOrders(
  write: Write,
  orderIds: ReadonlySet<string>,
  edit: () => Promise<unknown>,
): Promise<void> {
  (await OrderBook.load(write, orderIds)).retract();
  await edit();
  await (await OrderBook.load(write, orderIds)).save();
}
