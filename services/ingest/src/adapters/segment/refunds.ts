import { type Ledger, type LineLeft, readLinesLeft } from '@bestboard/ledger';
import { groupBy, sumOf } from '@bestboard/ranking';
import type { Sale } from './orders.ts';

/** Segment asks for all of an order's products in any refund. Fees may cut a return's money, but not below this. */
const LEAST_SHARE_OF_A_RETURN = 0.5;
const ROUNDING = 0.005;

function valuationOf(lines: readonly LineLeft[]) {
  const totalOf = (own: readonly LineLeft[]) => ({
    quantity: sumOf(own, (line) => line.quantity),
    revenue: sumOf(own, (line) => line.revenue),
  });
  const skus = [...groupBy(lines, (line) => line.sku)];
  return { whole: totalOf(lines), bySku: new Map(skus.map(([sku, own]) => [sku, totalOf(own)])) };
}

/** `refunded` is in the shop's currency. `order` is undefined if it has not come yet. */
function returnsGoods({ items }: Sale, refunded: number, order?: ReturnType<typeof valuationOf>): boolean {
  if (items.length === 0)
    return refunded > 0 && order !== undefined && refunded >= order.whole.revenue - ROUNDING;
  const worth = sumOf(items, ({ productId, quantity }) => {
    const line = order?.bySku.get(String(productId));
    return line ? line.revenue * Math.min(quantity / line.quantity, 1) : 0;
  });
  // Goods that come back for no money are an exchange.
  return refunded === 0 || refunded >= worth * LEAST_SHARE_OF_A_RETURN;
}

/** The refunds that give back too little to be a return: of shipping, say, or for goodwill. */
export async function findMoneyOnly(ledger: Ledger, sales: readonly Sale[]): Promise<Set<unknown>> {
  const rateOf = ({ currency }: Sale) =>
    (typeof currency === 'string' && ledger.config.exchangeRates[currency.toUpperCase()]) || 1;
  const refunds = sales.filter(({ refunded }) => refunded !== undefined);
  if (refunds.length === 0) return new Set();
  const lines = await readLinesLeft(
    ledger,
    refunds.flatMap(({ orderId }) => orderId ?? []),
  );
  for (const order of sales) {
    const { type, orderId, items } = order;
    if (type !== 'order' || orderId === undefined || lines.has(orderId)) continue;
    if (items.some(({ unitPrice }) => unitPrice === undefined)) continue;
    lines.set(
      orderId,
      items.map(({ productId, quantity, unitPrice = 0 }) => ({
        sku: String(productId),
        quantity,
        revenue: quantity * unitPrice * rateOf(order),
      })),
    );
  }
  const orders = new Map([...lines].map(([orderId, own]) => [orderId, valuationOf(own)]));
  return new Set(
    refunds.filter(
      (refund) =>
        !returnsGoods(refund, Number(refund.refunded) * rateOf(refund), orders.get(String(refund.orderId))),
    ),
  );
}
