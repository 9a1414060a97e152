import { type Ledger, noteCheckouts, readLinesLeft } from '@bestboard/ledger';
import { foldName, groupBy, listOf, MAX_ITEMS_PER_EVENT, readId, sumOf, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { amountSchema } from '../amount.ts';
import { checkoutsNamed, idOrNone } from '../references.ts';

const lines = <Line extends z.ZodType>(line: Line) => listOf(line, MAX_ITEMS_PER_EVENT);
const text = z.string().nullish();
const anything = z.unknown().optional();

const MAX_REFUNDS = 5000;

const goodsSchema = z.object({ id: text, product_id: text, gift_card: z.boolean().nullish() });

/** Tips, fees and custom items have no product. A gift card is paid for again in the goods that it buys. */
const isGoods = (line: z.infer<typeof goodsSchema>) => Boolean(line.product_id) && !line.gift_card;

const refundSchema = z.object({
  id: z.string(),
  created_at: text,
  processed_at: text,
  refund_line_items: lines(
    z.object({ line_item_id: text, quantity: amountSchema, line_item: goodsSchema.nullish() }),
  ),
});
type Refund = z.infer<typeof refundSchema>;

// Plain amounts are in the shop's currency, whatever the customer paid in.
const orderSchema = z.object({
  id: z.string(),
  test: z.boolean().nullish(),
  created_at: text,
  processed_at: text,
  updated_at: text,
  cancelled_at: text,
  currency: text,
  financial_status: text,
  customer: z.object({ id: text }).nullish(),
  cart_token: anything,
  checkout_id: anything,
  checkout_token: anything,
  note_attributes: lines(z.object({ name: z.string(), value: anything })).catch([]),
  line_items: lines(
    goodsSchema.extend({
      quantity: amountSchema,
      current_quantity: amountSchema.nullish(),
      price: amountSchema,
      discount_allocations: lines(z.object({ amount: amountSchema })).nullish(),
    }),
  ),
  refunds: listOf(refundSchema, MAX_REFUNDS).nullish(),
});
type Order = z.infer<typeof orderSchema>;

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
const UNPAID: unknown[] = ['pending', 'authorized', 'voided', 'expired'];

const lineIdOf = ({ line_item_id, line_item }: Refund['refund_line_items'][number]) =>
  line_item_id ?? line_item?.id;

function cancelsOf(
  orderId: string,
  refund: Refund,
  linesById?: Map<unknown, z.infer<typeof goodsSchema>>,
): object[] {
  const items = refund.refund_line_items.flatMap((refunded) => {
    const lineId = lineIdOf(refunded);
    const line = refunded.line_item ?? linesById?.get(lineId);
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
function itemsOf({ line_items, refunds }: Order): object[] {
  const refundsByLine = groupBy(refunds?.flatMap((refund) => refund.refund_line_items) ?? [], lineIdOf);
  return line_items
    .filter((line) => isGoods(line) && (line.quantity !== 0 || line.id))
    .map(({ id, product_id, quantity, current_quantity, price, discount_allocations }) => {
      const refunded = sumOf(refundsByLine.get(id) ?? [], (line) => line.quantity);
      const discount = sumOf(discount_allocations ?? [], ({ amount }) => amount);
      return {
        productId: product_id,
        lineId: id,
        quantity: refunds && id ? Math.min((current_quantity ?? quantity) + refunded, quantity) : quantity,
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

/** `placed` says how far the topic vouches for the sale. */
export async function readOrder(
  ledger: Ledger,
  body: unknown,
  placed: 'yes' | 'no' | 'if paid or known',
): Promise<object[]> {
  const order = validate(orderSchema, body);
  if (order.test) return [];
  const { id: orderId, currency, updated_at: updatedAt, cancelled_at } = order;
  // The ids come from the signed body, so the same order is a duplicate under any topic or delivery id.
  const common = { eventId: `shopify:order:${orderId}`, orderId };
  // Cancelling the whole order leaves nothing, whichever refunds come before or after.
  const cancel = cancelled_at ? [{ ...common, type: 'cancel', userId: order.customer?.id }] : [];
  const items = itemsOf(order);
  if (placed === 'no' || items.length === 0) return cancel;
  // A shop that counts only paid orders still gets updates of the others.
  const isInDoubt = placed !== 'yes' && UNPAID.includes(order.financial_status);
  if (isInDoubt && !(await readLinesLeft(ledger, [readId('id', orderId)])).has(orderId)) return cancel;

  const occurredAt = order.processed_at ?? order.created_at;
  const linesById = new Map(order.line_items.map((line) => [line.id, line]));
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

export function readRefund(body: unknown): object[] {
  const refund = validate(refundSchema.extend({ order_id: z.string() }), body);
  return cancelsOf(refund.order_id, refund);
}
