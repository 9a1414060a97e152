import { getOrAdd } from '../../collections.ts';
import { compareIds } from '../../ids.ts';
import type { Calendar } from '../../time/calendar.ts';
import type { Named } from '../fact.ts';
import type { Rules } from '../rules.ts';
import { type Settlement, settle } from './settle.ts';
import { isDerived, namesLine, type Statement } from './statement.ts';

/** The `sku` and `productId` of a cancel of the whole order. */
export const WHOLE_ORDER = '';

/** Starts the id of an order that came with none. No id that a shop sends has a control character. */
export const OWN_ORDER_PREFIX = '\u0001';

/** Each event has its sale derived again, so the work grows with the square of this. */
export const MAX_EVENTS_PER_SALE = 1000;

/** All that was said about one product in one order. Its lines are derived from that, and from nothing else. */
export class Sale {
  readonly order: Order;
  readonly productId: string;
  /** Whether its stored lines may be out of date. */
  isTouched = false;
  #statements: Statement[] = [];
  #settlement: Settlement | undefined;

  constructor(order: Order, productId: string) {
    this.order = order;
    this.productId = productId;
  }

  /** In their order of arrival, with those that do not count. */
  get statements(): readonly Statement[] {
    return this.#statements;
  }

  get isFull(): boolean {
    const statements = this.#statements;
    return (
      statements.length >= MAX_EVENTS_PER_SALE &&
      new Set(statements.map((statement) => statement.arrival)).size >= MAX_EVENTS_PER_SALE
    );
  }

  /** Takes statements as they are stored. */
  load(statements: readonly Statement[]): void {
    this.#statements = this.#statements.concat(statements);
    // One event's statements are stored in several rows, which come back in any order.
    this.#statements.sort((a, b) => a.arrival - b.arrival || compareIds(a.sku, b.sku));
    this.#settlement = undefined;
  }

  add(statements: readonly Statement[]): void {
    this.load(statements);
    this.touch();
  }

  remove(isUnwanted: (statement: Statement) => boolean): void {
    const kept = this.#statements.filter((statement) => !isUnwanted(statement));
    if (kept.length === this.#statements.length) return;
    this.#statements = kept;
    this.touch();
  }

  touch(): void {
    this.isTouched = true;
    this.#settlement = undefined;
    if (this.productId !== WHOLE_ORDER) return;
    for (const sale of this.order.sales.values()) if (sale !== this) sale.touch();
  }

  /** Whether nothing has been said about it since the event with this number. */
  isSettledBy(arrival: number): boolean {
    return (
      Math.max(this.#statements.at(-1)?.arrival ?? 0, this.order.cancels.at(-1)?.arrival ?? 0) <= arrival
    );
  }

  #settle(arrival: number, statements: readonly Statement[] = this.#statements): Settlement {
    const { rules, calendar, cancels } = this.order;
    // A derived part may name another size than its cancel did. It goes when that is matched again.
    const counts = (statement: Statement) =>
      statement.arrival <= arrival && (isDerived(statement) || rules.admits(statement));
    return settle(statements.filter(counts), cancels.some(counts), calendar);
  }

  /** As it would stand with these statements added. */
  foreseen(statements: readonly Statement[]): Settlement {
    return this.#settle(Number.POSITIVE_INFINITY, [...this.#statements, ...statements]);
  }

  /** Whether an order has named these goods, even one that is excluded for now. */
  hasOrderOf(named: Named): boolean {
    const { undoneImports } = this.order.rules;
    return this.#statements.some(
      (each) => each.type === 'order' && !undoneImports.has(each.importId) && namesLine(named, each),
    );
  }

  /** As it stands now, or as it stood once the event with this number had arrived. */
  settled(arrival = Number.POSITIVE_INFINITY): Settlement {
    if (!this.isSettledBy(arrival)) return this.#settle(arrival);
    this.#settlement ??= this.#settle(arrival);
    return this.#settlement;
  }
}

export class Order {
  readonly id: string;
  readonly rules: Rules;
  readonly calendar: Calendar;
  readonly sales = new Map<string, Sale>();
  /** A variant may since have been taken from its product, and its line is still the same line. */
  readonly productsBySku = new Map<string, string>();

  constructor(id: string, rules: Rules, calendar: Calendar) {
    this.id = id;
    this.rules = rules;
    this.calendar = calendar;
  }

  saleOf(productId: string): Sale {
    return getOrAdd(this.sales, productId, () => new Sale(this, productId));
  }

  /** The cancels of the whole order. */
  get cancels(): readonly Statement[] {
    return this.sales.get(WHOLE_ORDER)?.statements ?? [];
  }
}
