import type { Arrival } from './arrival.ts';
import { detailOf, type Entry, maybeSameGoods } from './entries.ts';
import { type Line, linesLeft, type Return } from './lines.ts';

/** One route's word of a return. */
export interface Report extends Return {
  event: Arrival;
  /** The whole quantity of a cancel that names no order, which may be spread over several lines. */
  partOf?: number;
}

/** All that was said of one product in one order. */
export interface Sale {
  productId: string;
  orderId: string | undefined;
  /** The entries after each event. */
  versions: { turn: number; entries: Entry[] }[];
  reports: Report[];
  /** Shared by the order's sales: when all of it was cancelled. */
  order: { cancelledTurn: number };
}

export const entriesAt = ({ versions }: Sale, turn = Infinity) =>
  versions.findLast((version) => version.turn <= turn)?.entries ?? [];

function isSameDay(a: Arrival, b: Arrival): boolean {
  if (a.markedAtMs !== undefined) return b.atMs <= a.markedAtMs;
  return b.markedAtMs === undefined ? a.day === b.day : isSameDay(b, a);
}

/** Whether a report is one more route's of the return that these tell of. */
export const tellsAgain = (productId: string, reports: Report[], next: Report) =>
  reports.every(
    (each) =>
      each.event.route !== next.event.route &&
      (each.partOf ?? each.quantity) === (next.partOf ?? next.quantity) &&
      maybeSameGoods(productId, each, next) &&
      isSameDay(each.event, next.event),
  );

type Reports = [Report, ...Report[]];

/** Each return, as the reports that tell of it. */
export function returnsOf(productId: string, reports: Report[]): Reports[] {
  const returns: Reports[] = [];
  for (const report of reports) {
    const known = returns.find(
      (each) => each[0].quantity === report.quantity && tellsAgain(productId, each, report),
    );
    if (known) known.push(report);
    else returns.push([report]);
  }
  return returns;
}

/** The report that names the goods most closely. */
export const finestOf = (productId: string, reports: Reports) =>
  reports.reduce((a, b) => (detailOf(productId, b) > detailOf(productId, a) ? b : a));

/** As they stood once the event with this turn had arrived. */
export function linesAt(sale: Sale, turn = Number.MAX_SAFE_INTEGER): Line[] {
  const { productId, reports, order } = sale;
  const returns = returnsOf(
    productId,
    reports.filter(({ event }) => event.turn <= turn),
  );
  const lines = linesLeft(
    productId,
    entriesAt(sale, turn),
    returns.map((each) => finestOf(productId, each)),
  );
  return order.cancelledTurn <= turn ? lines.map((line) => ({ ...line, left: 0, revenue: 0 })) : lines;
}
