import {
  FORGOTTEN,
  groupBy,
  NO_IMPORT,
  NOBODY,
  OWN_ORDER_PREFIX,
  PLACEHOLDER_IDS,
  QUANTITY_STEPS,
  type Shopper,
  type Statement,
  WHOLE_ORDER,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../../database/bulk.ts';
import type { Db } from '../../database/tables.ts';
import { readRules } from '../../exclusions/rules.ts';
import type { Ledger } from '../../ledger.ts';
import { OrderStore } from '../../orders/order-store.ts';
import { StandIns } from '../../shoppers/stand-ins.ts';
import { writeBatches } from './batches.ts';

interface Line {
  order_id: string;
  sku: string;
  product_id: string;
  occurred_at_ms: number;
  cell: number;
  quantity: number;
  amount: number;
  shopper: string | null;
  user_id: string | null;
  session_id: string | null;
  import_id: number | null;
}

interface Cancel extends Pick<Line, 'order_id' | 'import_id'> {
  sku: string | null;
  product_id: string | null;
  quantity: number | null;
}

const realId = (id: string | null) => (id === null || PLACEHOLDER_IDS.has(id) ? undefined : id);
const shopperFrom = (userId: string | null, sessionId: string | null): Shopper => ({
  userId: realId(userId),
  sessionId: realId(sessionId),
});

function lineStatement(line: Line, standIns: StandIns): Statement {
  const { user, session } = standIns.actorOf(
    shopperFrom(line.user_id, line.session_id),
    line.occurred_at_ms,
    true,
  );
  const wasErased = line.shopper === null && line.order_id.startsWith(OWN_ORDER_PREFIX);
  return {
    type: 'order',
    arrival: 0,
    sku: line.sku,
    productId: line.product_id,
    occurredAtMs: line.occurred_at_ms,
    cell: line.cell,
    user: wasErased ? FORGOTTEN : user,
    session,
    importId: line.import_id ?? NO_IMPORT,
    quantity: line.quantity * QUANTITY_STEPS,
    amount: line.amount,
  };
}

/** Format 1 kept neither a cancel's time nor its shopper. `line` is the one that it names, if that has come. */
function cancelStatement(cancel: Cancel, line: Line | undefined, nowMs: number): Statement {
  return {
    type: 'cancel',
    arrival: 0,
    sku: cancel.sku ?? WHOLE_ORDER,
    productId: cancel.sku === null ? WHOLE_ORDER : (line?.product_id ?? cancel.product_id ?? cancel.sku),
    occurredAtMs: line?.occurred_at_ms ?? nowMs,
    latestMs: nowMs,
    cell: 0,
    user: FORGOTTEN,
    session: NOBODY,
    importId: cancel.import_id ?? NO_IMPORT,
    route: cancel.import_id === null ? 'live' : 'file',
    quantity: cancel.quantity === null ? undefined : cancel.quantity * QUANTITY_STEPS,
  };
}

export function carryOrders(ledger: Ledger, trx: Db): Promise<void> {
  // By time, so that a batch's sums fall into few rows of the totals.
  const orders = sql<{ order_id: string }>`
    select order_id from (
      select order_id, occurred_at_ms from format1_order_lines union all select order_id, null from format1_cancels
    ) as named group by order_id order by min(occurred_at_ms)`;
  return writeBatches(ledger, trx, orders, 5000, async (write, rows) => {
    const orderIds = anyOf(rows.map((row) => row.order_id));
    const { rows: lines } =
      await sql<Line>`select * from format1_order_lines where order_id = ${orderIds}`.execute(trx);
    const { rows: cancels } = await sql<Cancel>`
      select order_id, sku, product_id, quantity, import_id
      from format1_cancels left join variants on variant_id = sku where order_id = ${orderIds}
    `.execute(trx);
    const standIns = await StandIns.load(
      write,
      lines.map((line) => shopperFrom(line.user_id, line.session_id)),
    );
    const store = new OrderStore(write, (await readRules(write)).rules);
    for (const [orderId, own] of groupBy(lines, (line) => line.order_id))
      store.book.put(
        'add',
        orderId,
        own.map((line) => lineStatement(line, standIns)),
      );
    const bySku = new Map(lines.map((line) => [`${line.order_id}\n${line.sku}`, line]));
    for (const [orderId, own] of groupBy(cancels, (cancel) => cancel.order_id))
      store.book.put(
        'add',
        orderId,
        own.map((cancel) => cancelStatement(cancel, bySku.get(`${orderId}\n${cancel.sku}`), ledger.clock())),
      );
    standIns.save();
    await (await store.count(write.changes, standIns.isNew))();
  });
}
