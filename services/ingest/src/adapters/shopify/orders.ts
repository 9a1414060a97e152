import { type Ledger, noteCheckouts, readOrdersSold } from '@bestboard/ledger';
import { foldName, groupBy, readId, sumOf, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { checkoutsNamed, idOrNone } from '../references.ts';
import { type Goods, isGoods, type Order, orderSchema, type Refund, refundSchema } from './order-schema.ts';

/** Cart attributes that hold the storefront's session, the more telling first. The last two are Littledata's and RudderStack's. */
const SESSION_ATTRIBUTES = [
  'bestboardsessionid',
  'anonymousid',
  'segmentanonymousid',
  'ajsanonymousid',
  'sessionid',
  'segmentclientid',
  'rudderanonymousid',
];
const UNPAID: unknown[] = ['pending', 'authorized'];
/** No money was taken, or all of it went back. The order may yet be paid, so its lines are emptied, not cancelled. */
const NOT_SOLD: unknown[] = ['voided', 'expired', 'refunded'];

const readStored = async (ledger: Ledger, orderId: string) =>
  (await readOrdersSold(ledger, [readId('id', orderId)])).get(orderId);

/** A line loses its `product_id` when the product is deleted. The stored order still has it. */
async function restoreProductIds(ledger: Ledger, orderId: string, lines: Goods[]): Promise<void> {
  const nameless = lines.filter((line) => line.id && !line.product_id);
  const stored = nameless.length > 0 ? await readStored(ledger, orderId) : undefined;
  for (const line of nameless) line.product_id = stored?.skusByLineId.get(String(line.id));
}

const lineIdOf = ({ line_item_id, line_item }: Refund['refund_line_items'][number]) =>
  line_item_id ?? line_item?.id;

const byId = (lines: Goods[]) => new Map(lines.filter(({ id }) => id).map((line) => [line.id, line]));

function cancelsOf(orderId: string, refund: Refund, linesById: Map<unknown, Goods>): object[] {
  const items = refund.refund_line_items.flatMap((refunded) => {
    const lineId = lineIdOf(refunded);
    const line = linesById.get(lineId) ?? refunded.line_item;
    const { quantity } = refunded;
    return line && isGoods(line) && quantity > 0 ? { productId: line.product_id, lineId, quantity } : [];
  });
  const occurredAt = refund.processed_at ?? refund.created_at;
  // A refund of shipping or money alone returns no goods, and a cancel with no items would take them all.
  return items.length > 0
    ? [{ eventId: `shopify:refund:${refund.id}`, type: 'cancel', orderId, occurredAt, items }]
    : [];
}

/**
 * A line's `quantity` keeps the units that were taken out, and its `current_quantity` has lost them. Refunds become
 * cancels, so the line is stated with those units still in it, and without those that went by an edit or an exchange.
 */
function itemsOf({ line_items, refunds, financial_status }: Order): object[] {
  const isSold = !NOT_SOLD.includes(financial_status);
  const refundsByLine = groupBy(refunds?.flatMap((refund) => refund.refund_line_items) ?? [], lineIdOf);
  return line_items
    .filter((line) => isGoods(line) && (line.quantity !== 0 || line.id))
    .map(({ id, product_id, quantity, current_quantity, price, discount_allocations }) => {
      const refunded = sumOf(refundsByLine.get(id) ?? [], (line) => line.quantity);
      const discount = sumOf(discount_allocations ?? [], ({ amount }) => amount);
      const stated = refunds && id ? Math.min((current_quantity ?? quantity) + refunded, quantity) : quantity;
      return {
        productId: product_id,
        lineId: id,
        quantity: isSold ? stated : Math.min(refunded, quantity),
        unitPrice: Math.max(price - discount / (quantity || 1), 0),
      };
    });
}

/** Names the order's shopper, and ties them to the storefront's session if either side has told which that was. */
async function tieShopper(ledger: Ledger, order: Order) {
  const { id, cart_token, checkout_id, checkout_token } = order;
  const attributes = new Map(
    order.note_attributes.map(({ name, value }) => [foldName(name), idOrNone(value)]),
  );
  const sessionId = SESSION_ATTRIBUTES.map((name) => attributes.get(name)).find(Boolean);
  const buyer = {
    userId: idOrNone(order.customer?.id),
    sessionId: sessionId ?? idOrNone(cart_token) ?? idOrNone(checkout_token),
  };
  const names = {
    order: [id],
    ...(!sessionId && { cart: [cart_token], checkout: [checkout_id, checkout_token] }),
  };
  if (buyer.userId ?? buyer.sessionId)
    await noteCheckouts(ledger, checkoutsNamed(names, { buyer, sessionId }));
  return buyer;
}

/** They come from the signed body, so the same order is a duplicate under any topic or delivery id. */
const idsOf = (orderId: string) => ({ eventId: `shopify:order:${orderId}`, orderId });

/** `placed` says how far the topic vouches for the sale. */
export async function readOrder(
  ledger: Ledger,
  body: unknown,
  placed: 'yes' | 'no' | 'if paid or known',
): Promise<object[]> {
  const order = validate(orderSchema, body);
  if (order.test) return [];
  const { id: orderId, currency, updated_at: updatedAt, cancelled_at } = order;
  const common = idsOf(orderId);
  // Cancelling the whole order leaves nothing, whichever refunds come before or after.
  const cancel = cancelled_at ? [{ ...common, type: 'cancel', userId: order.customer?.id }] : [];
  await restoreProductIds(ledger, orderId, order.line_items);
  const items = itemsOf(order);
  if (placed === 'no' || items.length === 0) return cancel;
  // A shop that counts only paid orders still gets updates of the others.
  const isInDoubt = placed !== 'yes' && UNPAID.includes(order.financial_status);
  if (isInDoubt && !(await readStored(ledger, orderId))?.lines.size) return cancel;

  const occurredAt = order.processed_at ?? order.created_at;
  const linesById = byId(order.line_items);
  return [
    {
      ...common,
      ...(await tieShopper(ledger, order)),
      type: 'order',
      occurredAt,
      updatedAt,
      currency,
      items,
    },
    ...(order.refunds ?? []).flatMap((refund) => cancelsOf(orderId, refund, linesById)),
    ...cancel,
  ];
}

export function readDeletion(body: unknown): object[] {
  return [{ ...idsOf(validate(orderSchema.pick({ id: true }), body).id), type: 'cancel' }];
}

export async function readRefund(ledger: Ledger, body: unknown): Promise<object[]> {
  const refund = validate(refundSchema.extend({ order_id: z.string() }), body);
  const goods = refund.refund_line_items.map((line) => ({ ...line.line_item, id: lineIdOf(line) }));
  await restoreProductIds(ledger, refund.order_id, goods);
  return cancelsOf(refund.order_id, refund, byId(goods));
}
