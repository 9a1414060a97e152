import { compareIds } from '../../ids.ts';
import { type Actor, isAnonymous, type Named, NOBODY, shopperOf } from '../fact.ts';
import { type Order, OWN_ORDER_PREFIX, type Sale } from './order.ts';
import { reportsAgain } from './returns.ts';
import { type CancelStatement, isDerived, isLoose, namesLine, type Statement } from './statement.ts';

/** The holder of a line with an order id and no shopper. Only a cancel that names the order can reach it. */
export const NO_HOLDER = -1;

/** Whose account a line is in: its shopper's, or `NOBODY`'s if it came with neither a shopper nor an order id. */
export function holderOf(order: Pick<Order, 'id'>, actor: Actor): number {
  return isAnonymous(actor) && order.id.startsWith(OWN_ORDER_PREFIX) ? NOBODY : shopperOf(actor) || NO_HOLDER;
}

/** Whose lines a sale has now, or had once the event with this number had arrived. */
export const holdersOf = (sale: Sale, arrival?: number) =>
  new Set(sale.settled(arrival).lines.map((line) => holderOf(sale.order, line)));

interface Place {
  sale: Sale;
  occurredAtMs: number;
}

/** A line may have the time of a statement that named its goods by another id. */
function placesOf(sale: Sale): Place[] {
  const times = sale.statements.flatMap(({ type, occurredAtMs }) => (type === 'order' ? occurredAtMs : []));
  return [...new Set(times)].map((occurredAtMs) => ({ sale, occurredAtMs }));
}

const newestFirst = (a: Place, b: Place) =>
  b.occurredAtMs - a.occurredAtMs || compareIds(b.sale.order.id, a.sale.order.id);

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
    this.#places ??= [...this.#sales].flatMap(placesOf).sort(newestFirst);
    const places = this.#places;
    for (let at = 0; at < places.length && cancel.took !== cancel.quantity; at++) {
      const { sale, occurredAtMs } = places[at] as Place;
      if (occurredAtMs > cancel.occurredAtMs || (sale.statements[0]?.arrival ?? 0) > cancel.arrival) continue;
      // An account is found by the lines that it has now, so one that has changed hands is left alone.
      if (!holdersOf(sale).has(this.holder)) continue;
      const all = sale.settled(cancel.arrival).lines;
      const lines = all.filter((line) => line.occurredAtMs === occurredAtMs && line.quantityLeft > 0);
      // No later cancel will find anything here either, and a long account must not be walked for each.
      if (lines.length === 0 && sale.isSettledBy(cancel.arrival)) places.splice(at--, 1);
      const isExact = ({ sku }: Named) => Number(sku === cancel.sku);
      for (const line of lines.sort((a, b) => isExact(b) - isExact(a))) {
        const quantity = Math.min((cancel.quantity ?? 0) - (cancel.took ?? 0), line.quantityLeft);
        if (quantity === 0 || !this.#owns(sale, line) || !namesLine(cancel, line) || sale.isFull) continue;
        // It keeps its size where that leads to this line, or a return of another size would pass for the same.
        const keepsSize = line.sku === line.productId && !all.some(({ sku }) => sku === cancel.sku);
        this.#take(cancel, sale, keepsSize ? cancel.sku : line.sku, quantity);
      }
    }
  }

  /** Joins the return that another route has reported, before or since, if there is one. */
  #join(cancel: CancelStatement, sales: readonly Sale[]): boolean {
    // The other route may have brought the order, too, only after this cancel.
    const isOwnLine = (sale: Sale, report: CancelStatement) =>
      sale
        .settled()
        .lines.some(
          (line) =>
            namesLine(report, line) &&
            namesLine(cancel, line) &&
            this.#owns(sale, line) &&
            line.occurredAtMs <= cancel.occurredAtMs,
        );
    const isOthers = (report: Statement) => isDerived(report) && shopperOf(report) !== this.holder;
    const parts = sales.flatMap((sale) =>
      sale
        .settled()
        .returns.filter(
          (known) =>
            reportsAgain(cancel, known, sale.order.calendar) &&
            isOwnLine(sale, known[0]) &&
            !known.some(isOthers),
        )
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
        this.#take(cancel, sale, report.sku === this.productId ? cancel.sku : report.sku, quantity);
    }
    return cancel.took !== 0;
  }

  /** Gives back all that its loose cancels have taken. All of the account's sales must be filed. */
  unmatch(): void {
    this.#places = undefined;
    const isOwnPart = (statement: Statement) => isDerived(statement) && shopperOf(statement) === this.holder;
    for (const sale of this.#sales) sale.remove(isOwnPart);
  }

  /** After `unmatch`, matches every loose cancel again, in their order of arrival. */
  rematch(): void {
    const sales = [...this.#sales];
    const cancels = sales.flatMap((sale) =>
      sale.statements.flatMap((cancel) => (cancel.type === 'cancel' ? { sale, cancel } : [])),
    );
    const hasSeveralRoutes = new Set(cancels.map(({ cancel }) => cancel.route)).size > 1;
    const loose = cancels.filter(({ cancel }) => isLoose(cancel) && shopperOf(cancel) === this.holder);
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
