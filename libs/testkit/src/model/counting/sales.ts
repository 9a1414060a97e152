import type { ModelCatalogue } from '../catalogue.ts';
import type { Fact } from '../types.ts';
import { type Arrival, factOf, inTimeOrder, type Part } from './arrival.ts';
import { restate, statementsOf } from './entries.ts';
import { matchLoose } from './loose-cancels.ts';
import { entriesAt, linesAt, type Report, type Sale } from './sale.ts';
import { addTo, byText, grouped, sumOf } from './sums.ts';

const accountOf = ({ shopper }: Arrival, productId: string) => `${shopper}\n${productId}`;

const cancelIdOf = ({ eventId, orderId, orderKey }: Arrival, { sku, lineId }: Part) =>
  [eventId, orderId, orderKey, sku, lineId].join('\n');

/** Orders and cancels, counted one after another. */
export class ModelSales {
  readonly #orders = new Map<string, { cancelledTurn: number; sales: Sale[]; refused: Arrival[] }>();
  readonly #salesByAccount = new Map<string, Sale[]>();
  readonly #looseByProduct = new Map<string, Report[]>();
  readonly #cancelled = new Set<string>();

  constructor(private readonly catalogue: ModelCatalogue) {}

  #orderOf({ orderKey }: Arrival) {
    const order = this.#orders.get(orderKey) ?? { cancelledTurn: Infinity, sales: [], refused: [] };
    this.#orders.set(orderKey, order);
    return order;
  }

  #saleOf(event: Arrival, sku: string): Sale {
    const [order, productId] = [this.#orderOf(event), this.catalogue.productOf(sku)];
    const known = order.sales.find((sale) => sale.productId === productId);
    const sale = known ?? { productId, orderId: event.orderId, versions: [], reports: [], order };
    if (!known) order.sales = order.sales.concat(sale);
    return sale;
  }

  #restate(event: Arrival) {
    return grouped(event.parts, ({ sku }) => this.catalogue.productOf(sku)).map((parts) => {
      const sale = this.#saleOf(event, parts[0].sku);
      const [entries, outcome] = restate(sale.productId, entriesAt(sale), event, parts);
      return { sale, entries, outcome };
    });
  }

  lacksPrice(event: Arrival): boolean {
    const isUnpriced = event.parts.some(
      ({ price, cataloguePrice }) => (price ?? cataloguePrice) === undefined,
    );
    return isUnpriced && this.#restate(event).some(({ outcome }) => outcome === 'unpriced');
  }

  order(event: Arrival): void {
    for (const { sale, entries, outcome } of this.#restate(event)) {
      if (outcome === 'refused') this.#orderOf(event).refused.push(event);
      sale.versions = sale.versions.concat({ turn: event.turn, entries });
      if (event.shopper || !event.orderId)
        addTo(this.#salesByAccount, accountOf(event, sale.productId), sale);
    }
  }

  cancel(event: Arrival): void {
    const order = this.#orderOf(event);
    if (event.parts.length === 0) order.cancelledTurn = Math.min(order.cancelledTurn, event.turn);
    const inIdOrder = event.parts.toSorted((a, b) => byText(a.sku, b.sku));
    for (const parts of grouped(inIdOrder, ({ sku, lineId }) => `${sku}\n${lineId}`)) {
      const [{ sku, lineId }] = parts;
      const identity = cancelIdOf(event, parts[0]);
      if (this.#cancelled.has(identity)) continue;
      this.#cancelled.add(identity);
      const total = sumOf(parts, ({ quantity = event.orderId ? Infinity : 1000 }) => quantity);
      const report = { event, sku, lineId, quantity: total < Infinity ? total : undefined };
      if (event.orderId) this.#saleOf(event, sku).reports.push(report);
      else addTo(this.#looseByProduct, this.catalogue.productOf(sku), report);
    }
  }

  #match(productId: string) {
    const salesOf = (cancel: Arrival) => [...new Set(this.#salesByAccount.get(accountOf(cancel, productId)))];
    return matchLoose(this.#looseByProduct.get(productId) ?? [], salesOf);
  }

  /** The events of this one's order that do not count for now, because of what was stored before them. */
  refusedBeside(event: Arrival): Arrival[] {
    if (event.type === 'order') return this.#orderOf(event).refused;
    const [part] = event.parts;
    if (event.type !== 'cancel' || event.orderId || !part) return [];
    const { unmatched } = this.#match(this.catalogue.productOf(part.sku));
    return unmatched.map((report) => report.event).filter(({ orderKey }) => orderKey === event.orderKey);
  }

  /** Forgets the refused events that this one sends again or mends, and gives them. */
  replaceWith(event: Arrival): Arrival[] {
    const isMended = (refused: Arrival) =>
      statementsOf(refused.parts).some((before) =>
        statementsOf(event.parts).some(
          ({ sku, quantity, amount }) =>
            sku === before.sku &&
            (refused.eventId === event.eventId ||
              (refused.route === event.route && quantity === before.quantity && amount === before.amount)),
        ),
      );
    const mended = this.refusedBeside(event.isCredit ? { ...event, orderId: undefined } : event).filter(
      isMended,
    );
    for (const refused of mended) this.#forget(refused);
    return mended;
  }

  #forget(refused: Arrival): void {
    const order = this.#orderOf(refused);
    order.refused = order.refused.filter((each) => each !== refused);
    for (const part of refused.type === 'cancel' ? refused.parts : []) {
      const loose = this.#looseByProduct.get(this.catalogue.productOf(part.sku)) ?? [];
      loose.splice(
        loose.findIndex(({ event }) => event === refused),
        1,
      );
      this.#cancelled.delete(cancelIdOf(refused, part));
    }
  }

  facts(): Fact[] {
    const matched = new Map([...this.#looseByProduct.keys()].flatMap((id) => [...this.#match(id).copies]));

    const facts: Fact[] = [];
    const bought = new Map<unknown, [Arrival, string][]>();
    for (const sale of [...this.#orders.values()].flatMap((order) => order.sales)) {
      const { productId } = sale;
      const lines = linesAt(matched.get(sale) ?? sale);
      const [first] = lines.map((line) => line.first).sort(inTimeOrder);
      const [units, revenue] = [sumOf(lines, (line) => line.left), sumOf(lines, (line) => line.revenue)];
      if (!first || units === 0) continue;
      facts.push(
        factOf(first, productId, 'orders', 1000),
        factOf(first, productId, 'units', units),
        factOf(first, productId, 'revenue', revenue),
        factOf(first, productId, 'logRevenue', Math.round(1000 * Math.log(1 + revenue / 1000))),
      );
      for (const { first: by } of lines.filter((line) => line.left > 0))
        addTo(bought, by.shopper ? `${accountOf(by, productId)}\n${by.day}` : sale, [by, productId]);
    }
    for (const lines of bought.values())
      for (const [by, productId] of lines.sort(([a], [b]) => inTimeOrder(a, b)).slice(0, 1))
        facts.push(factOf(by, productId, 'buyers', 1000));
    return facts;
  }
}
