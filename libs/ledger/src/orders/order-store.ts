import {
  type Account,
  type Counter,
  countSale,
  getOrAdd,
  groupBy,
  OrderBook,
  type OrderLine,
  type Rules,
  type Sale,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { ACCOUNT_COLUMNS } from '../counting/accounts.ts';
import { given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';
import { countBuyers } from './buyers.ts';
import {
  deleteOrderRows,
  insertOrderRows,
  isSameRow,
  lineOf,
  type OrderRow,
  rowKey,
  rowsOf,
  selectOrderRows,
  statementsOf,
} from './order-rows.ts';

const linesOf = (rows: readonly OrderRow[]) => rows.filter((row) => row.quantity_left !== null).map(lineOf);

/** An order book, and the rows that it was read from. A change is: `load`, edit the book, `count`, save. */
export class OrderStore {
  readonly book: OrderBook;
  readonly #write: Write;
  readonly #loadedIds = new Set<string>();
  readonly #stored = new Map<Sale, OrderRow[]>();

  constructor(write: Write, rules: Rules) {
    this.#write = write;
    this.book = new OrderBook(rules, write.ledger.calendar);
  }

  /** An order must be loaded before anything is added to it. */
  async load(orderIds: Iterable<string>): Promise<void> {
    const missing = [...new Set(orderIds)].filter((orderId) => !this.#loadedIds.has(orderId));
    for (const orderId of missing) this.#loadedIds.add(orderId);
    const rows = await selectOrderRows(this.#write.trx, missing);
    for (const [orderId, own] of groupBy(rows, (row) => row.order_id)) {
      this.book.put('load', orderId, own.flatMap(statementsOf));
      for (const row of own)
        getOrAdd(this.#stored, this.book.order(orderId).saleOf(row.product_id), () => []).push(row);
    }
  }

  /** Loads these accounts whole, and matches their loose cancels again. */
  async rematch(accounts: readonly Account[]): Promise<void> {
    if (accounts.length === 0) return;
    const { rows } = await sql<{ order_id: string }>`
      select order_id from ${given(accounts, ACCOUNT_COLUMNS)} join order_lines using (product_id, holder)
    `.execute(this.#write.trx);
    await this.load(rows.map((row) => row.order_id));
    // A line may have gone from one of them to another.
    for (const account of accounts) account.unmatch();
    for (const account of accounts) account.rematch();
  }

  storedLinesOf(sale: Sale): OrderLine[] {
    return linesOf(this.#stored.get(sale) ?? []);
  }

  /** Counts the difference between the stored lines and those that follow from the book. Gives the way to store them. */
  async count(
    counter: Counter,
    isNew: (shopper: number) => boolean = () => false,
  ): Promise<() => Promise<void>> {
    const before: OrderRow[] = [];
    const after: OrderRow[] = [];
    for (const sale of this.book.sales()) {
      if (!sale.isTouched) continue;
      const stored = this.#stored.get(sale);
      if (stored) countSale(linesOf(stored), -1, counter);
      countSale(sale.settled().lines, 1, counter);
      for (const row of stored ?? []) before.push(row);
      for (const row of rowsOf(sale)) after.push(row);
    }
    await countBuyers(this.#write, { before, after }, counter, isNew);

    return async () => {
      const { statements, products, ledger } = this.#write;
      const outdated = new Map(before.map((row) => [rowKey(row), row]));
      const added = after.filter((row) => {
        const earlier = outdated.size > 0 && outdated.get(rowKey(row));
        return !(earlier && isSameRow(row, earlier) && outdated.delete(rowKey(row)));
      });
      // A variant's recount is queued only if its id has a number, and a refused or repeated event would give it none.
      for (const { sku, occurred_at_ms: atMs } of added)
        if (!products.known.numbers.has(sku)) products.numberOf(sku, ledger.calendar.dayOf(atMs));
      deleteOrderRows(statements, [...outdated.values()]);
      insertOrderRows(statements, added);
    };
  }
}
