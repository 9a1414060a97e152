import type { Arrival } from './arrival.ts';
import { isSameLine } from './entries.ts';
import { finestOf, linesAt, type Report, returnsOf, type Sale, tellsAgain } from './sale.ts';
import { byText } from './sums.ts';

/** So much of the goods under one id in one sale. */
interface Share {
  sale: Sale;
  sku: string;
  quantity: number;
}

function linesOf(sale: Sale, { shopper, atMs }: Arrival, turn?: number) {
  const isOwn = ({ first }: { first: Arrival }) => first.shopper === shopper && first.atMs <= atMs;
  return shopper || !sale.orderId ? linesAt(sale, turn).filter(isOwn) : [];
}

/** What the first report of the same return by another route has taken, whether it came before the cancel or after. */
function sharesReported(cancel: Report, sales: Sale[]): Share[] {
  const found = sales.flatMap((sale) =>
    returnsOf(sale.productId, sale.reports)
      .filter((reports) => tellsAgain(sale.productId, reports, cancel))
      .filter((reports) =>
        reports.every(({ partOf, event }) => !partOf || event.shopper === cancel.event.shopper),
      )
      .map((reports) => ({ sale, turn: reports[0].event.turn, ...finestOf(sale.productId, reports) }))
      .filter(({ sku }) =>
        linesOf(sale, cancel.event).some((line) =>
          [sku, cancel.sku].every((id) => isSameLine(sale.productId, id, line.sku)),
        ),
      ),
  );
  const firstTurn = Math.min(...found.map(({ turn }) => turn));
  return found
    .filter(({ turn }) => turn === firstTurn)
    .map(({ sale, sku, quantity = 0 }) => ({
      sale,
      sku: sku === sale.productId ? cancel.sku : sku,
      quantity,
    }));
}

/** What was left when the cancel arrived, newest first. */
function sharesLeft({ event, sku: named }: Report, sales: Sale[]): Share[] {
  return sales
    .flatMap((sale) => linesOf(sale, event, event.turn).map((line) => ({ ...line, sale })))
    .filter(({ sale, sku, left }) => left > 0 && isSameLine(sale.productId, sku, named))
    .sort(
      (a, b) =>
        b.first.atMs - a.first.atMs ||
        byText(b.sale.orderId, a.sale.orderId) ||
        Number(b.sku === named) - Number(a.sku === named),
    )
    .map(({ sale, sku, left }) => {
      const keepsSize =
        sku === sale.productId && linesAt(sale, event.turn).every((line) => line.sku !== named);
      return { sale, sku: keepsSize ? named : sku, quantity: left };
    });
}

/**
 * Turns a product's cancels that name no order into reports on their shoppers' sales, in their order of arrival.
 * Gives copies of those sales, with the reports added, and the cancels that found nothing.
 */
export function matchLoose(cancels: Report[], salesOf: (cancel: Arrival) => Sale[]) {
  const copies = new Map(cancels.flatMap(({ event }) => salesOf(event)).map((sale) => [sale, { ...sale }]));
  const unmatched: Report[] = [];
  for (const cancel of cancels) {
    const isStillTheirs = (sale: Sale) =>
      linesAt(sale).some(({ first }) => first.shopper === cancel.event.shopper);
    const sales = salesOf(cancel.event)
      .filter(isStillTheirs)
      .flatMap((sale) => copies.get(sale) ?? []);
    const reported = sharesReported(cancel, sales);
    const shares = reported.length > 0 ? reported : sharesLeft(cancel, sales);
    if (shares.length === 0) unmatched.push(cancel);
    let wanted = cancel.quantity ?? 0;
    for (const { sale, sku, quantity } of shares) {
      if (wanted <= 0) break;
      const report = { ...cancel, sku, quantity: Math.min(wanted, quantity), partOf: cancel.quantity };
      sale.reports = [...sale.reports, report].sort(
        (a, b) => a.event.turn - b.event.turn || byText(a.sku, b.sku),
      );
      wanted -= quantity;
    }
  }
  return { copies, unmatched };
}
