import type { ModelCatalogue } from './catalogue.ts';
import type { Fact, Item, Occasion, SentEvent } from './types.ts';

/** One id in one order. Two sizes of a product are two lines, which count as one order. */
interface Line extends Occasion {
  sku: string;
  orderId: string | undefined;
  /** Also tells apart orders that came with no id. */
  orderKey: string;
  shopper: string | undefined;
  quantity: number;
  amountThousandths: bigint;
  /** By cancels that named no order. */
  taken: number;
}

const lineKey = (orderKey: string, sku = '') => `${orderKey}\n${sku}`;
const compare = (a = '', b = '') => Number(a > b) - Number(a < b);

export class ModelOrders {
  readonly #lines = new Map<string, Line>();
  /** Quantities by order and id. A whole order has no id, and a whole line is Infinity. */
  readonly #cancelled = new Map<string, number>();

  constructor(private readonly catalogue: ModelCatalogue) {}

  /** False if a new line has no price. */
  order({ orderId }: SentEvent, shopper: string | undefined, occasion: Occasion, items: Item[]): boolean {
    const orderKey = orderId ?? `\n${this.#lines.size}`;
    const added = new Map<string, Line>();
    for (const { productId: sku, quantity = 1, unitPrice } of items) {
      const key = lineKey(orderKey, sku);
      if (this.#lines.has(key)) continue;
      const price = unitPrice ?? this.catalogue.get(this.catalogue.productOf(sku))?.price;
      if (price === undefined) return false;
      const empty = { sku, orderId, orderKey, shopper, quantity: 0, amountThousandths: 0n, taken: 0 };
      const line = added.get(key) ?? { ...occasion, ...empty };
      line.quantity += quantity;
      line.amountThousandths += BigInt(quantity) * BigInt(Math.round(price * 1000));
      added.set(key, line);
    }
    for (const [key, line] of added) this.#lines.set(key, line);
    return true;
  }

  cancel(orderId: string, items: Item[]): void {
    if (items.length === 0) this.#cancelled.set(lineKey(orderId), Infinity);
    for (const { productId, quantity = Infinity } of items) {
      const key = lineKey(orderId, productId);
      this.#cancelled.set(key, (this.#cancelled.get(key) ?? 0) + quantity);
    }
  }

  /** A cancel that names no order. False if there was nothing to take. */
  takeBack(shopper: string | undefined, atMs: number, { productId: id, quantity = 1 }: Item): boolean {
    const isNamed = ({ sku }: Line) =>
      sku === id || this.catalogue.productOf(sku) === id || this.catalogue.productOf(id) === sku;
    const lines = [...this.#lines.values()]
      .filter((line) => isNamed(line) && line.shopper === shopper && line.atMs <= atMs)
      .filter((line) => shopper !== undefined || line.orderId === undefined)
      .sort((a, b) => b.atMs - a.atMs || compare(b.orderId, a.orderId) || compare(a.sku, b.sku));
    let wanted = quantity;
    for (const line of lines) {
      const taken = Math.min(wanted, this.#left(line));
      line.taken += taken;
      wanted -= taken;
    }
    return wanted < quantity;
  }

  #left({ orderKey, sku, quantity, taken }: Line): number {
    const cancelled = (key: string) => this.#cancelled.get(key) ?? 0;
    return Math.max(0, quantity - taken - cancelled(lineKey(orderKey)) - cancelled(lineKey(orderKey, sku)));
  }

  *facts(): Iterable<Fact> {
    const sales = new Map<string, { first: Line; units: number; revenue: number }>();
    for (const line of this.#lines.values()) {
      const key = lineKey(line.orderKey, this.catalogue.productOf(line.sku));
      const { first = line, units = 0, revenue = 0 } = sales.get(key) ?? {};
      const [left, quantity] = [this.#left(line), BigInt(line.quantity)];
      sales.set(key, {
        first: line.atMs < first.atMs ? line : first,
        units: units + left,
        revenue: revenue + Number((2n * line.amountThousandths * BigInt(left) + quantity) / (2n * quantity)),
      });
    }
    for (const { first, units, revenue } of sales.values()) {
      if (units === 0) continue;
      const { atMs, gender, age, sku: productId } = first;
      const logRevenue = Math.round(1000 * Math.log(1 + revenue / 1000));
      yield { atMs, gender, age, productId, signal: 'orders', thousandths: 1000 };
      yield { atMs, gender, age, productId, signal: 'units', thousandths: 1000 * units };
      yield { atMs, gender, age, productId, signal: 'revenue', thousandths: revenue };
      yield { atMs, gender, age, productId, signal: 'logRevenue', thousandths: logRevenue };
    }
  }
}
