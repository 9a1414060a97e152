import {
  type Actor,
  NOBODY,
  type Placement,
  SOON_CANCELLED_MS,
  STATE,
  WHOLE_ORDER,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { typeOfKind } from '../journal/columns.ts';
import { givenProducts, stream } from './credits.ts';
import type { Inquiry } from './inquiry.ts';

/** The products that were ordered in the window's days, the most ordered first, whatever became of the orders. */
export async function listMostOrdered(inquiry: Inquiry): Promise<string[]> {
  const counts = new Map<number, number>();
  await inquiry.forEachRow(inquiry.days, ['kinds', 'skus', 'products', 'states'], (row) => {
    const [kinds, products, states] = [row.column('kinds'), row.countedProducts(), row.column('states')];
    for (let at = 0; at < kinds.length; at++) {
      if (typeOfKind(kinds[at] as number) !== 'order' || !((states[at] as number) & STATE.admitted)) continue;
      counts.set(products[at] as number, (counts.get(products[at] as number) ?? 0) + 1);
    }
  });
  const { ids } = await inquiry.ledger.productNumbers.read(inquiry.db);
  return [...counts]
    .filter(([product, count]) => product !== 0 && count > 1)
    .sort((a, b) => b[1] - a[1])
    .map(([product]) => ids[product] as string);
}

/** Known shoppers' orders of these products in the window that were cancelled in full, and soon. */
export async function* readSoonCancelled(inquiry: Inquiry, productIds: readonly string[]) {
  const { fromMs, toMs } = inquiry.span;
  // A cancel from before the journal has no time, only the latest that it may have had.
  const sales = sql<Placement & Actor>`
    select given.id as "productId", sale.* from ${givenProducts(productIds)}, lateral (
      select distinct on (order_id) order_id as sold_in, user_key as user, session_key as session, cell,
        occurred_at_ms as "occurredAtMs"
      from order_lines
      where product_id = given.id and holder > ${NOBODY} and occurred_at_ms >= ${fromMs} and occurred_at_ms < ${toMs}
        and quantity_left = 0
      order by order_id, occurred_at_ms
    ) as sale, lateral (
      select max(quantity_left) as left, min(coalesce(said ->> 'latestMs', said ->> 'occurredAtMs')::float8)
        filter (where said ->> 'type' = 'cancel') as cancelled_at_ms
      from (select * from order_lines where order_id = sold_in offset 0) as lines, json_array_elements(statements) as said
      where product_id in (given.id, ${WHOLE_ORDER})
    ) as fate
    where fate.left = 0 and cancelled_at_ms <= "occurredAtMs" + ${SOON_CANCELLED_MS}`;
  for await (const sale of stream(inquiry, sales))
    if (inquiry.factorOf(sale.occurredAtMs, sale.cell) > 0) yield sale;
}
