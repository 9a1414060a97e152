import type { Cancellation, Named, OrderLine } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';

export interface StoredLine extends OrderLine {
  orderId: string;
  shopper: string | null;
  importId: number | null;
}

export interface NewLine extends StoredLine {
  userId: string | undefined;
  sessionId: string | undefined;
}

export interface StoredCancel extends Cancellation {
  orderId: string;
}

/** A cancel that names no order, and so is matched by shopper and product. */
export interface LooseCancel extends Named {
  shopper: string;
  occurredAtMs: number;
  quantity: number;
}

export async function selectLines(trx: Db, orderIds: Iterable<string>): Promise<StoredLine[]> {
  const { rows } = await sql<StoredLine>`
    select order_id as "orderId", sku, product_id as "productId", occurred_at_ms as "occurredAtMs", cell, quantity,
      amount, quantity_left as "quantityLeft", revenue_left as "revenueLeft", shopper, import_id as "importId"
    from order_lines where order_id = ${anyOf(orderIds)}
  `.execute(trx);
  return rows;
}

export async function selectCancels(trx: Db, orderIds: Iterable<string>): Promise<StoredCancel[]> {
  const { rows } = await sql<StoredCancel>`
    select order_id as "orderId", sku, coalesce(product_id, sku) as "productId", quantity
    from cancels left join variants on variant_id = sku where order_id = ${anyOf(orderIds)}
  `.execute(trx);
  return rows;
}

/** The orders that these cancels may take from: for each, its `maxLines` newest standing lines after `afterMs`. */
export async function selectOrdersToMatch(
  trx: Db,
  cancels: readonly (LooseCancel & { maxLines: number; afterMs: number })[],
): Promise<string[]> {
  if (cancels.length === 0) return [];
  const { rows } = await sql<{ order_id: string }>`
    select distinct newest.order_id
    from ${given(cancels, {
      shopper: ['text', (cancel) => cancel.shopper],
      product_id: ['text', (cancel) => cancel.productId],
      sku: ['text', (cancel) => cancel.sku],
      occurred_at_ms: ['bigint', (cancel) => cancel.occurredAtMs],
      after_ms: ['bigint', (cancel) => cancel.afterMs],
      max_lines: ['bigint', (cancel) => cancel.maxLines],
    })},
    lateral (
      select order_id from order_lines as line
      where line.product_id = given.product_id and line.shopper = given.shopper
        and line.occurred_at_ms > given.after_ms and line.occurred_at_ms <= given.occurred_at_ms
        and line.quantity_left > 0
        and (given.sku in (line.sku, line.product_id) or line.sku = line.product_id)
      order by line.occurred_at_ms desc, line.order_id desc limit given.max_lines
    ) as newest
  `.execute(trx);
  return rows.map((row) => row.order_id);
}

export async function insertLines(trx: Db, lines: readonly NewLine[]): Promise<void> {
  if (lines.length === 0) return;
  await sql`
    insert into order_lines (order_id, sku, product_id, occurred_at_ms, cell, quantity, amount, quantity_left,
      revenue_left, shopper, user_id, session_id, import_id)
    select * from ${given(lines, {
      order_id: ['text', (line) => line.orderId],
      sku: ['text', (line) => line.sku],
      product_id: ['text', (line) => line.productId],
      occurred_at_ms: ['bigint', (line) => line.occurredAtMs],
      cell: ['smallint', (line) => line.cell],
      quantity: ['bigint', (line) => line.quantity],
      amount: ['float8', (line) => line.amount],
      quantity_left: ['bigint', (line) => line.quantityLeft],
      revenue_left: ['float8', (line) => line.revenueLeft],
      shopper: ['text', (line) => line.shopper],
      user_id: ['text', (line) => line.userId],
      session_id: ['text', (line) => line.sessionId],
      import_id: ['integer', (line) => line.importId],
    })}
  `.execute(trx);
}

export async function updateWhatIsLeft(trx: Db, lines: readonly StoredLine[]): Promise<void> {
  if (lines.length === 0) return;
  await sql`
    update order_lines as line set quantity_left = given.quantity_left, revenue_left = given.revenue_left
    from ${given(lines, {
      order_id: ['text', (line) => line.orderId],
      sku: ['text', (line) => line.sku],
      quantity_left: ['bigint', (line) => line.quantityLeft],
      revenue_left: ['float8', (line) => line.revenueLeft],
    })}
    where line.order_id = given.order_id and line.sku = given.sku
  `.execute(trx);
}

export async function insertCancels(
  trx: Db,
  cancels: readonly StoredCancel[],
  importId: number | null,
): Promise<void> {
  if (cancels.length === 0) return;
  await sql`
    insert into cancels (order_id, sku, quantity, import_id)
    select *, ${importId}::integer from ${given(cancels, {
      order_id: ['text', (cancel) => cancel.orderId],
      sku: ['text', (cancel) => cancel.sku],
      quantity: ['bigint', (cancel) => cancel.quantity],
    })}
  `.execute(trx);
}
