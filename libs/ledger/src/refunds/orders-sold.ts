import { groupBy, type OrderStatement, QUANTITY_STEPS, settle } from '@bestboard/ranking';
import type { Ledger } from '../ledger.ts';
import { selectOrderRows, statementsOf } from '../orders/order-rows.ts';

/** An order after its edits, and before any return. */
export interface OrderSold {
  /** By the id that it was sold under. The revenue is in the shop's currency. */
  lines: Map<string, { quantity: number; revenue: number }>;
  skusByLineId: Map<string | undefined, string>;
  /** What one unit of the order's currency was worth in the shop's. */
  rate: number;
}

function orderSoldOf(statements: OrderStatement[], { calendar }: Ledger): OrderSold {
  const lines = [...groupBy(statements, ({ productId }) => productId).values()]
    .flatMap((own) => settle(own, false, calendar).lines)
    .filter(({ quantityLeft }) => quantityLeft > 0);
  const converted = statements.findLast(({ paid }) => Number.parseFloat(paid ?? '') > 0);
  return {
    lines: new Map(
      lines.map((line) => [
        line.sku,
        { quantity: line.quantityLeft / QUANTITY_STEPS, revenue: line.revenueLeft / 1000 },
      ]),
    ),
    skusByLineId: new Map(statements.flatMap(({ lineId, sku }) => (lineId ? [[lineId, sku]] : []))),
    rate: converted?.paid ? converted.amount / Number.parseFloat(converted.paid) : 1,
  };
}

/** Those of these orders that are stored. */
export async function readOrdersSold(
  ledger: Ledger,
  orderIds: readonly string[],
): Promise<Map<string, OrderSold>> {
  const rows = await selectOrderRows(ledger.db, orderIds);
  const orders = new Map<string, OrderSold>();
  for (const [orderId, own] of groupBy(rows, (row) => row.order_id)) {
    const statements = own.flatMap(statementsOf).filter((each) => each.type === 'order');
    statements.sort((a, b) => a.arrival - b.arrival);
    if (statements.length > 0) orders.set(orderId, orderSoldOf(statements, ledger));
  }
  return orders;
}
