import { getOrAdd, groupBy } from '../../collections.ts';
import type { Calendar } from '../../time/calendar.ts';
import { type Named, shopperOf } from '../fact.ts';
import type { Rules } from '../rules.ts';
import { Account, holderOf, holdersOf, NO_HOLDER } from './account.ts';
import { Order, type Sale } from './order.ts';
import { isDerived, isLoose, type Statement } from './statement.ts';

/** Some orders, each with all that was said about it, and the accounts that their sales are in. */
export class OrderBook {
  readonly rules: Rules;
  readonly calendar: Calendar;
  readonly #orders = new Map<string, Order>();
  /** Few batches have a loose cancel, so sales are filed only once an account is asked for. */
  #accounts: Map<string, Account> | undefined;

  constructor(rules: Rules, calendar: Calendar) {
    this.rules = rules;
    this.calendar = calendar;
  }

  order(orderId: string): Order {
    return getOrAdd(this.#orders, orderId, () => new Order(orderId, this.rules, this.calendar));
  }

  *sales(): Generator<Sale> {
    for (const order of this.#orders.values()) yield* order.sales.values();
  }

  account(holder: number, productId: string): Account {
    if (!this.#accounts) {
      this.#accounts = new Map();
      for (const sale of this.sales()) this.#file(sale, sale.statements);
    }
    return getOrAdd(this.#accounts, `${holder} ${productId}`, () => new Account(holder, productId));
  }

  /** The accounts that these statements of a sale put it in. */
  accountsOf(sale: Sale, statements = sale.statements): Account[] {
    return statements
      .filter((statement) => statement.type === 'order' || isLoose(statement) || isDerived(statement))
      .map((statement) => (isDerived(statement) ? shopperOf(statement) : holderOf(sale.order, statement)))
      .flatMap((holder) => (holder === NO_HOLDER ? [] : this.account(holder, sale.productId)));
  }

  /** The accounts that a sale has entered or left by the event with this number. */
  accountsChangedBy(sale: Sale, arrival: number): Account[] {
    if (sale.statements.length < 2) return [];
    const holders = sale.statements.flatMap((each) =>
      each.type === 'order' ? holderOf(sale.order, each) : [],
    );
    if (new Set(holders).size < 2) return [];
    const [before, after] = [holdersOf(sale, arrival - 1), holdersOf(sale)];
    return [...before, ...after]
      .filter((holder) => holder !== NO_HOLDER && before.has(holder) !== after.has(holder))
      .map((holder) => this.account(holder, sale.productId));
  }

  #file(sale: Sale, statements: readonly Statement[]): void {
    if (!this.#accounts) return;
    const hasLine = statements.some(({ type }) => type === 'order');
    for (const account of this.accountsOf(sale, statements)) account.file(sale, hasLine);
  }

  /** Takes an order's statements: stored ones with `load`, new ones with `add`. Gives the sales that they are in. */
  put(how: 'load' | 'add', orderId: string, statements: readonly Statement[]): Sale[] {
    const order = this.order(orderId);
    return [...groupBy(statements, (statement) => statement.productId)].map(([productId, own]) => {
      const sale = order.saleOf(productId);
      for (const { sku } of own) order.productsBySku.set(sku, productId);
      sale[how](own);
      this.#file(sale, own);
      return sale;
    });
  }

  /** Has a sale derived again, with the products that `productOf` gives. Gives the sales that this touches. */
  revise(sale: Sale, productOf: (named: Named) => string): Sale[] {
    const isMoved = (statement: Statement) => productOf(statement) !== statement.productId;
    const moved = sale.statements.filter(isMoved).map((each) => ({ ...each, productId: productOf(each) }));
    sale.remove(isMoved);
    sale.touch();
    const revised = [sale, ...this.put('add', sale.order.id, moved)];
    for (const each of revised) each.remove(({ importId }) => this.rules.undoneImports.has(importId));
    return revised;
  }
}
