import { groupBy, QUANTITY_STEPS } from '@bestboard/ranking';
import { anyOf } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';

/** What is left of one id in one order. The revenue is in the shop's currency. */
export interface LineLeft {
  sku: string;
  quantity: number;
  revenue: number;
}

/** The lines of those of these orders that are stored. */
export async function readLinesLeft(
  { db }: Ledger,
  orderIds: readonly string[],
): Promise<Map<string, LineLeft[]>> {
  if (orderIds.length === 0) return new Map();
  const rows = await db
    .selectFrom('order_lines')
    .select(['order_id', 'sku', 'quantity_left', 'revenue_left'])
    .where('order_id', '=', anyOf(orderIds))
    .where('quantity_left', 'is not', null)
    .execute();
  const lines = rows.map(({ order_id: orderId, sku, quantity_left, revenue_left }) => ({
    orderId,
    sku,
    quantity: Number(quantity_left) / QUANTITY_STEPS,
    revenue: revenue_left / 1000,
  }));
  return groupBy(lines, (line) => line.orderId);
}
