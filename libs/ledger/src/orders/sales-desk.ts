import {
  type Account,
  type Actor,
  type CancelEvent,
  type CancelStatement,
  type Fact,
  getOrAdd,
  InputError,
  isLoose,
  MAX_EVENTS_PER_SALE,
  type Named,
  NOBODY,
  namesLine,
  type Order,
  type OrderEvent,
  type OrderStatement,
  orInputError,
  quote,
  type Rules,
  type Sale,
  type SaleEvent,
  type ShopEvent,
  type Statement,
  shopperOf,
  sumOf,
} from '@bestboard/ranking';
import { MAX_COPIES } from '../counting/claims.ts';
import { ownOrderIdOf } from '../counting/event-keys.ts';
import type { Lookups } from '../counting/lookups.ts';
import type { Outcome } from '../counting/outcome.ts';
import type { Write } from '../log/write.ts';
import { noteCurrency } from './currency.ts';
import { findOrdersToMatch, findReturnBits } from './find-orders.ts';
import { LOOSE_BIT, returnBitsOf } from './order-rows.ts';
import { OrderStore } from './order-store.ts';
import { cancelStatements, commonTerms, orderStatements } from './statements.ts';

export class NothingToCancelError extends InputError {}

const mayBeLoose = (event: SaleEvent) =>
  event.type === 'cancel' && (event.orderId === undefined || event.orderIdMayBeUnknown);

/** Whether a statement is a refused one again: under its event's id, or with its terms by its route. */
const mends = (said: OrderStatement, refused: Statement) =>
  refused.type === 'order' &&
  refused.sku === said.sku &&
  (refused.event === said.event ||
    (refused.route === said.route && refused.quantity === said.quantity && refused.amount === said.amount));

function refuseIfFull(order: Order, statements: readonly Statement[]): void {
  const full = statements.find(({ productId }) => order.sales.get(productId)?.isFull);
  if (full)
    throw new InputError(
      `${MAX_EVENTS_PER_SALE} events, which is the limit, have named ${quote(full.sku)} in this order`,
    );
}

/**
 * Takes a batch's orders and cancels. One that is rejected for what is stored, such as a cancel with nothing left to
 * take, is kept all the same: an undo or an exclusion may yet remove the cause. Sending it again replaces it.
 */
export class SalesDesk {
  readonly #write: Write;
  readonly #lookups: Lookups;
  readonly #store: OrderStore;
  /** For each account, this batch's returns: their `returned_by` bits, and the earliest day. */
  readonly #returns = new Map<Account, { bits: number; day: number }>();
  readonly #loose = new Map<number, CancelStatement[]>();

  private constructor(write: Write, lookups: Lookups, rules: Rules) {
    this.#write = write;
    this.#lookups = lookups;
    this.#store = new OrderStore(write, rules);
  }

  /** Loads every order that the events name, or that a cancel which names none may take from. */
  static async open(
    write: Write,
    events: readonly ShopEvent[],
    actorOf: (event: ShopEvent) => Actor,
    lookups: Lookups,
    rules: Rules,
  ) {
    const desk = new SalesDesk(write, lookups, rules);
    const sales = events.filter((event) => 'items' in event);
    const loose = sales.filter(mayBeLoose);
    const wanted = loose.flatMap((event) =>
      event.items.map(({ productId: sku, quantity: units = 1 }) => {
        const holder = shopperOf(actorOf(event));
        return { holder, productId: lookups.productOf(sku), sku, units, occurredAtMs: event.occurredAtMs };
      }),
    );
    const emptiable = sumOf(sales, ({ orderId, items }) => (orderId === undefined ? 0 : items.length || 1));
    await desk.#store.load([
      ...sales.map((event) => event.orderId ?? ownOrderIdOf(event)),
      ...loose.map(ownOrderIdOf),
      ...(await findOrdersToMatch(write.trx, wanted, emptiable)),
    ]);
    return desk;
  }

  /** `fact` tells who sent the batch's `index`th event, and when. */
  take(event: SaleEvent, fact: Fact, index: number): Outcome {
    this.#write.usesSeq = true;
    const terms = commonTerms(this.#write, event, fact, index);
    const order = this.#store.book.order(event.orderId ?? ownOrderIdOf(event));
    return orInputError(() => {
      if (event.type === 'order')
        return this.#place(event, order, orderStatements(this.#write, event, terms, order, this.#lookups));
      const hasLine = (named: Named) =>
        order.sales
          .get(named.productId)
          ?.settled()
          .lines.some((line) => namesLine(named, line));
      const isUnnamed = (named: Named) => Boolean(mayBeLoose(event) && !hasLine(named));
      return this.#cancel(
        event,
        order,
        cancelStatements(event, terms, order, this.#lookups, isUnnamed),
        index,
      );
    });
  }

  #place(event: OrderEvent, order: Order, statements: OrderStatement[]): Outcome {
    const lead = statements[0] as OrderStatement;
    const saleOf = ({ productId }: Statement) => order.saleOf(productId);
    const verdictOn = (statement: Statement) => saleOf(statement).settled().verdicts.get(statement);
    for (const sale of new Set(statements.map(saleOf))) {
      const refused =
        sale.statements.length > 1 ? sale.statements.filter((each) => verdictOn(each) === 'conflict') : [];
      const mended = refused.filter((earlier) => statements.some((said) => mends(said, earlier)));
      if (mended.length > 0) sale.remove((each) => mended.includes(each));
    }
    refuseIfFull(order, statements);
    const sales = this.#store.book.put('add', order.id, statements);
    const verdicts = statements.map(verdictOn);
    for (const sale of sales) this.#dropSpareCopy(sale, lead.arrival);
    if (verdicts.includes('conflict')) {
      return new InputError(
        `this order has ${quote(lead.sku)} already, with another quantity or price. Give a further entry its own lineId, or send an edit with items`,
      );
    }
    if (!lead.isUnpriced) noteCurrency(this.#write, event.currency, lead.importId);
    return verdicts.every((verdict) => verdict === 'duplicate') ? 'duplicate' : 'accepted';
  }

  /** A nightly export repeats every line. A few copies are kept, each to count if those before it go. */
  #dropSpareCopy(sale: Sale, arrival: number): void {
    if (sale.statements.length <= MAX_COPIES) return;
    const { verdicts } = sale.settled();
    const copyCounts = new Map<string, number>();
    const spare = sale.statements.filter((each) => {
      if (each.type !== 'order' || !verdicts.has(each)) return false;
      const terms = [
        each.sku,
        each.lineId,
        each.quantity,
        each.amount,
        each.updatedAtMs,
        each.user,
        each.session,
      ].join('\n');
      const count = (copyCounts.get(terms) ?? 0) + 1;
      copyCounts.set(terms, count);
      return each.arrival === arrival && count > MAX_COPIES && verdicts.get(each) !== 'news';
    });
    if (spare.length === sale.statements.filter((each) => each.arrival === arrival).length)
      sale.remove((each) => each.arrival === arrival);
  }

  #cancel(event: CancelEvent, order: Order, statements: CancelStatement[], index: number): Outcome {
    const { book } = this.#store;
    const named = statements.filter((cancel) => !isLoose(cancel));
    refuseIfFull(order, named);
    book.put('add', order.id, named);
    for (const cancel of named) this.#noteReturn(cancel, order.saleOf(cancel.productId));
    const verdicts = named.map((cancel) => order.saleOf(cancel.productId).settled().verdicts.get(cancel));
    const loose = statements.filter(isLoose);
    if (loose.length === 0)
      return verdicts.every((verdict) => verdict === 'duplicate') ? 'duplicate' : 'accepted';

    const own = book.order(ownOrderIdOf(event));
    const isRefused = (earlier: Statement) =>
      earlier.type === 'cancel' && earlier.took === 0 && book.rules.admits(earlier);
    if (!loose[0]?.behind) for (const sale of own.sales.values()) sale.remove(isRefused);
    book.put('add', own.id, loose);
    const counting = loose.filter(
      (cancel) => own.saleOf(cancel.productId).settled().verdicts.get(cancel) !== 'duplicate',
    );
    const admitted = counting.filter((cancel) => book.rules.admits(cancel));
    for (const cancel of admitted) {
      book.account(shopperOf(cancel), cancel.productId).match(cancel);
      this.#noteReturn(cancel, own.saleOf(cancel.productId));
    }
    if (named.length > 0 || admitted.length < counting.length) return 'accepted';
    if (counting.length === 0) return 'duplicate';
    this.#loose.set(index, admitted);
    return this.#outcomeOf(admitted);
  }

  #outcomeOf(loose: readonly CancelStatement[]): Outcome {
    if (loose.some(({ took }) => took)) return 'accepted';
    return new NothingToCancelError(
      loose.every((cancel) => shopperOf(cancel) === NOBODY)
        ? 'nothing is left to cancel: it names neither a known order nor a shopper'
        : 'nothing is left to cancel: this shopper has no earlier order of the product that still stands',
    );
  }

  #noteReturn(cancel: CancelStatement, sale: Sale): void {
    if (!returnBitsOf(cancel)) return;
    const day = this.#write.ledger.calendar.dayOf(cancel.occurredAtMs);
    for (const account of this.#store.book.accountsOf(sale)) {
      const returns = getOrAdd(this.#returns, account, () => ({ bits: 0, day }));
      returns.bits |= returnBitsOf(cancel);
      returns.day = Math.min(returns.day, day);
    }
  }

  /**
   * Where routes overlap, a loose cancel may be another route's return, which only the whole account can tell.
   * Corrects `outcomes` for that, counts the batch, and gives the way to store it.
   */
  async close(outcomes: Outcome[], isNew: (shopper: number) => boolean): Promise<() => Promise<void>> {
    const { book } = this.#store;
    const returns = [...this.#returns].map(([account, own]) => ({
      holder: account.holder,
      productId: account.productId,
      account,
      ...own,
    }));
    const storedBits = await findReturnBits(this.#write.trx, returns);
    const overlapping = returns.flatMap(({ account, bits }, at) => {
      const all = bits | (storedBits[at] ?? 0);
      const routes = all & ~LOOSE_BIT;
      return all & LOOSE_BIT && routes & (routes - 1) ? account : [];
    });
    await this.#store.rematch(overlapping);
    const repeated = new Set(overlapping.flatMap((account) => account.repeatedReturns()));
    const rematched = new Set(overlapping);
    for (const [index, loose] of this.#loose) {
      if (!loose.some((cancel) => rematched.has(book.account(shopperOf(cancel), cancel.productId)))) continue;
      outcomes[index] = loose.every((cancel) => repeated.has(cancel)) ? 'duplicate' : this.#outcomeOf(loose);
    }
    return this.#store.count(this.#write.changes, isNew);
  }
}
