import {
  createMover,
  isAnonymous,
  isLoose,
  NO_HOLDER,
  NOBODY,
  type OrderLine,
  sumOf,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { findReturnBits } from '../orders/find-orders.ts';
import { LOOSE_BIT } from '../orders/order-rows.ts';
import { OrderStore } from '../orders/order-store.ts';
import { concernsType, type Phase, type Step } from './phase.ts';
import type { Tally } from './tally.ts';
import { type Walked, walk } from './walk.ts';

interface WalkedLine extends Walked {
  orderId: string;
  sku: string;
}

const saleKey = (orderId: string, productId: string) => `${orderId}\n${productId}`;

function noteSurprises(before: readonly OrderLine[], after: readonly OrderLine[], tally: Tally): void {
  const left = (lines: readonly OrderLine[]) => sumOf(lines, (line) => line.quantityLeft);
  if (left(after) > left(before)) tally.addSurprise('revivedSales');
  if (left(after.filter(isAnonymous)) > 0 && before.length > 0 && !before.some(isAnonymous))
    tally.addSurprise('unnamedSales');
}

/** A sale is counted whole, while its rows may fall to several steps. `done` has those of several rows so far. */
function countLines(
  rows: readonly WalkedLine[],
  productOf: ReturnType<typeof createMover>,
  done: Set<string>,
): Step['count'] {
  const lines = rows.filter(({ orderId, productId }) => !done.has(saleKey(orderId, productId)));
  return async (write, rules, tally) => {
    const store = new OrderStore(write, rules);
    const { book } = store;
    await store.load(lines.map((line) => line.orderId));
    const sales = new Set(lines.map(({ orderId, productId }) => book.order(orderId).saleOf(productId)));
    for (const { order, productId, statements } of sales)
      if (statements.some(({ sku }) => sku !== statements[0]?.sku)) done.add(saleKey(order.id, productId));
    // Both those that a sale leaves and those that it enters.
    const accounts = new Set([...sales].flatMap((sale) => book.accountsOf(sale)));
    const hadLoose = new Set(
      [...sales].flatMap((sale) => book.accountsOf(sale, sale.statements.filter(isLoose))),
    );
    for (const sale of [...sales].flatMap((each) => book.revise(each, productOf))) {
      for (const account of book.accountsOf(sale)) accounts.add(account);
      for (const account of book.accountsOf(sale, sale.statements.filter(isLoose))) hadLoose.add(account);
    }
    const bits = await findReturnBits(
      write.trx,
      [...accounts].map(({ holder, productId }) => ({ holder, productId, day: 0 })),
    );
    await store.rematch(
      [...accounts].filter((account, at) => hadLoose.has(account) || (bits[at] ?? 0) & LOOSE_BIT),
    );
    for (const sale of book.sales())
      if (sale.isTouched) noteSurprises(store.storedLinesOf(sale), sale.settled().lines, tally);
    return store.count(tally);
  };
}

export const recountOrders: Phase = async function* ({ db }, concern, resumeAt) {
  if (!concernsType(concern, 'order', 'cancel')) return;
  const productOf = createMover(concern.moves ?? []);
  const { rows } = await sql<{ product_id: string }>`
    select distinct product_id from order_lines
    where returned_by <> 0 and returned_by & ${LOOSE_BIT} <> 0 and holder = ${NOBODY}
  `.execute(db);
  const looselyCancelled = new Set(rows.map((row) => row.product_id));
  const done = new Set<string>();
  yield* walk<WalkedLine>(
    db,
    {
      table: 'order_lines',
      fields: sql`product_id as "productId", occurred_at_ms as "occurredAtMs", order_id as "orderId", sku, actors, imports`,
      tieBreaks: [
        ['order_id', (line) => line.orderId],
        ['sku', (line) => line.sku],
      ],
      standsAlone: ({ holder, productId }) =>
        holder === NO_HOLDER || (holder === NOBODY && !looselyCancelled.has(productId)),
      count: (lines) => countLines(lines, productOf, done),
    },
    concern,
    resumeAt,
  );
};
