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
  type Order,
  type OrderEvent,
  type OrderStatement,
  orInputError,
  quote,
  type Rules,
  type Sale,
  type SaleEvent,
  type Statement,
  shopperOf,
  sumOf,
} from '@bestboard/ranking';
import { ownOrderIdOf } from '../counting/event-keys.ts';
import type { Lookups } from '../counting/lookups.ts';
import type { Outcome } from '../counting/outcome.ts';
import type { Write } from '../log/write.ts';
import { noteCurrency } from './currency.ts';
import { findOrdersToMatch, findReturnBits } from './find-orders.ts';
import { LOOSE_BIT, returnBitsOf } from './order-rows.ts';
import { OrderStore } from './order-store.ts';
import { dropSpareCopy } from './spare-copies.ts';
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
  readonly #changedHands = new Set<Account>();
  readonly #loose = new Map<number, CancelStatement[]>();

  private constructor(write: Write, lookups: Lookups, rules: Rules) {
    this.#write = write;
    this.#lookups = lookups;
    this.#store = new OrderStore(write, rules);
  }

  /** Loads every order that the sales name, or that a cancel which names none may take from. */
  static async open(
    write: Write,
    sales: readonly SaleEvent[],
    actorOf: (event: SaleEvent) => Actor,
    lookups: Lookups,
    rules: Rules,
  ) {
    const desk = new SalesDesk(write, lookups, rules);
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
      const isUnnamed = (named: Named) =>
        Boolean(mayBeLoose(event) && !order.sales.get(named.productId)?.hasOrderOf(named));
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
    for (const sale of sales) {
      for (const account of this.#store.book.accountsChangedBy(sale, lead.arrival))
        this.#changedHands.add(account);
      dropSpareCopy(sale, lead.arrival);
      // A return that came before its order is only now known to be this shopper's.
      for (const each of sale.statements) if (each.type === 'cancel') this.#noteReturn(each, sale);
    }
    if (verdicts.includes('conflict')) {
      return new InputError(
        `this order has ${quote(lead.sku)} already, with another quantity or price. Give a further entry its own lineId, or send an edit with items`,
      );
    }
    if (!lead.isUnpriced) noteCurrency(this.#write, event.currency, lead.importId);
    return verdicts.every((verdict) => verdict === 'duplicate') ? 'duplicate' : 'accepted';
  }

  #cancel(event: CancelEvent, order: Order, statements: CancelStatement[], index: number): Outcome {
    const { book } = this.#store;
    const named = statements.filter((cancel) => !isLoose(cancel));
    refuseIfFull(order, named);
    // Also if its order has come since, and it now names that.
    if (mayBeLoose(event) && !statements[0]?.behind) this.#dropRefused(event);
    book.put('add', order.id, named);
    for (const cancel of named) this.#noteReturn(cancel, order.saleOf(cancel.productId));
    const verdicts = named.map((cancel) => order.saleOf(cancel.productId).settled().verdicts.get(cancel));
    const loose = statements.filter(isLoose);
    if (loose.length === 0)
      return verdicts.every((verdict) => verdict === 'duplicate') ? 'duplicate' : 'accepted';

    const own = book.order(ownOrderIdOf(event));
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

  #dropRefused(event: CancelEvent): void {
    const { book } = this.#store;
    for (const sale of book.order(ownOrderIdOf(event)).sales.values())
      sale.remove((earlier) => earlier.type === 'cancel' && earlier.took === 0 && book.rules.admits(earlier));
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
    const rematched = new Set([...overlapping, ...this.#changedHands]);
    await this.#store.rematch([...rematched]);
    const repeated = new Set([...rematched].flatMap((account) => account.repeatedReturns()));
    for (const [index, loose] of this.#loose) {
      if (!loose.some((cancel) => rematched.has(book.account(shopperOf(cancel), cancel.productId)))) continue;
      outcomes[index] = loose.every((cancel) => repeated.has(cancel)) ? 'duplicate' : this.#outcomeOf(loose);
    }
    return this.#store.count(this.#write.changes, isNew);
  }
}
