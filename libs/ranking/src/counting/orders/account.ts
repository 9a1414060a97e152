import { compareIds } from '../../ids.ts';
import { type Actor, isAnonymous, NOBODY, shopperOf } from '../fact.ts';
import { type Order, OWN_ORDER_PREFIX, type Sale } from './order.ts';
import { reportsAgain } from './returns.ts';
import { type CancelStatement, isDerived, isLoose, namesLine, type Statement } from './statement.ts';

/** The holder of a line with an order id and no shopper. Only a cancel that names the order can reach it. */
export const NO_HOLDER = -1;

/** Whose account a line is in: its shopper's, or `NOBODY`'s if it came with neither a shopper nor an order id. */
export function holderOf(order: Pick<Order, 'id'>, actor: Actor): number {
  return isAnonymous(actor) && order.id.startsWith(OWN_ORDER_PREFIX) ? NOBODY : shopperOf(actor) || NO_HOLDER;
}

interface Place {
  sale: Sale;
  sku: string;
  occurredAtMs: number;
}

const newestFirst = (a: Place, b: Place) =>
  b.occurredAtMs - a.occurredAtMs || compareIds(b.sale.order.id, a.sale.order.id) || compareIds(a.sku, b.sku);

/** One holder's sales of one product: what their cancels that name no order, the loose ones, take from. */
export class Account {
  readonly holder: number;
  readonly productId: string;
  readonly #sales = new Set<Sale>();
  /** Every time that a line of these sales may have. An exclusion decides which one it does have. */
  #places: Place[] | undefined;

  constructor(holder: number, productId: string) {
    this.holder = holder;
    this.productId = productId;
  }

  /** Call it whenever a sale gains statements by the holder. */
  file(sale: Sale, gainsLine: boolean): void {
    this.#sales.add(sale);
    if (gainsLine) this.#places = undefined;
  }

  #owns(sale: Sale, actor: Actor): boolean {
    return holderOf(sale.order, actor) === this.holder;
  }

  #take(cancel: CancelStatement, sale: Sale, sku: string, quantity: number): void {
    const { took: _took, event: _event, lineId: _lineId, ...terms } = cancel;
    sale.add([{ ...terms, sku, quantity, partOf: cancel.quantity }]);
    cancel.took = (cancel.took ?? 0) + quantity;
  }

  /** Takes from the lines that stood when the cancel arrived, at or before its time, newest first. */
  match(cancel: CancelStatement): void {
    this.#places ??= [...this.#sales]
      .flatMap((sale) =>
        sale.statements.flatMap(({ type, sku, occurredAtMs }) =>
          type === 'order' ? { sale, sku, occurredAtMs } : [],
        ),
      )
      .sort(newestFirst);
    const places = this.#places;
    for (let at = 0; at < places.length && cancel.took !== cancel.quantity; at++) {
      const { sale, sku, occurredAtMs } = places[at] as Place;
      if (occurredAtMs > cancel.occurredAtMs || (sale.statements[0]?.arrival ?? 0) > cancel.arrival) continue;
      const line = sale
        .settled(cancel.arrival)
        .lines.find((each) => each.sku === sku && each.occurredAtMs === occurredAtMs);
      if (!line?.quantityLeft) {
        // No later cancel will find anything here either, and a long account must not be walked for each.
        if (sale.isSettledBy(cancel.arrival)) places.splice(at--, 1);
      } else if (this.#owns(sale, line) && namesLine(cancel, line) && !sale.isFull) {
        this.#take(
          cancel,
          sale,
          sku,
          Math.min((cancel.quantity ?? 0) - (cancel.took ?? 0), line.quantityLeft),
        );
      }
    }
  }

  /** Joins the return that another route has reported, before or since, if there is one. */
  #join(cancel: CancelStatement, sales: readonly Sale[]): boolean {
    const isOwnLine = (sale: Sale) =>
      sale
        .settled(cancel.arrival)
        .lines.some((line) => this.#owns(sale, line) && line.occurredAtMs <= cancel.occurredAtMs);
    const parts = sales.flatMap((sale) =>
      sale
        .settled()
        .returns.filter((known) => reportsAgain(cancel, known, sale.order.calendar) && isOwnLine(sale))
        .map((known) => ({
          sale,
          report: known[0],
          arrival: Math.min(...known.map((each) => each.arrival)),
        })),
    );
    // A loose report may have been spread over several lines.
    for (const { sale, report, arrival } of parts.sort((a, b) => a.arrival - b.arrival)) {
      const quantity = report.quantity ?? 0;
      if (arrival === parts[0]?.arrival && (cancel.took ?? 0) + quantity <= (cancel.quantity ?? 0))
        this.#take(cancel, sale, report.sku, quantity);
    }
    return cancel.took !== 0;
  }

  /** Matches every loose cancel again, in their order of arrival. All of the account's sales must be filed. */
  rematch(): void {
    const sales = [...this.#sales];
    this.#places = undefined;
    const isOwnPart = (statement: Statement) => isDerived(statement) && shopperOf(statement) === this.holder;
    for (const sale of sales) sale.remove(isOwnPart);
    const cancels = sales.flatMap((sale) =>
      sale.statements.flatMap((cancel) => (cancel.type === 'cancel' ? { sale, cancel } : [])),
    );
    const hasSeveralRoutes = new Set(cancels.map(({ cancel }) => cancel.route)).size > 1;
    const loose = cancels.filter(({ cancel }) => isLoose(cancel));
    for (const { sale, cancel } of loose.sort((a, b) => a.cancel.arrival - b.cancel.arrival)) {
      cancel.took = 0;
      sale.touch();
      if (!sale.order.rules.admits(cancel) || sale.settled().verdicts.get(cancel) === 'duplicate') continue;
      if (!(hasSeveralRoutes && this.#join(cancel, sales))) this.match(cancel);
    }
  }

  /** The loose cancels whose return another route had reported before. */
  repeatedReturns(): Statement[] {
    const sales = [...this.#sales];
    const arrivals = new Set(
      sales
        .flatMap((sale) => [...sale.settled().verdicts])
        .flatMap(([part, verdict]) => (verdict === 'duplicate' && isDerived(part) ? part.arrival : [])),
    );
    return sales.flatMap((sale) =>
      sale.statements.filter((each) => isLoose(each) && arrivals.has(each.arrival)),
    );
  }
}
