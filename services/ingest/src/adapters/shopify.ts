// Shopify's webhooks: https://shopify.dev/docs/api/webhooks
import { refuseTooManyBrackets } from '@bestboard/api';
import { InputError, listOf, MAX_ITEMS_PER_EVENT, orInputError, validate } from '@bestboard/ranking';
import { parse } from 'lossless-json';
import { z } from 'zod';
import { IGNORED } from '../intake.ts';
import { amountSchema, sum } from './amount.ts';
import type { Signing } from './signature.ts';

export const SHOPIFY_SIGNING: Signing = {
  header: 'X-Shopify-Hmac-Sha256',
  algorithm: 'sha256',
  encoding: 'base64',
  variable: 'BESTBOARD_SHOPIFY_SECRET',
};

const lines = <Line extends z.ZodType>(line: Line) => listOf(line, MAX_ITEMS_PER_EVENT);

/** Tips, fees and custom items have none. */
const productId = z.string().nullish();

// Plain amounts are in the shop's currency, whatever the customer paid in.
const orderSchema = z.object({
  id: z.string(),
  test: z.boolean().nullish(),
  created_at: z.string().nullish(),
  processed_at: z.string().nullish(),
  cancelled_at: z.string().nullish(),
  customer: z.object({ id: z.string().nullish() }).nullish(),
  line_items: lines(
    z.object({
      product_id: productId,
      quantity: amountSchema,
      price: amountSchema,
      discount_allocations: z.array(z.object({ amount: amountSchema })).nullish(),
    }),
  ),
});

const refundSchema = z.object({
  id: z.string(),
  order_id: z.string(),
  refund_line_items: lines(
    z.object({ quantity: amountSchema, line_item: z.object({ product_id: productId }) }),
  ),
});

function readOrder(body: unknown, isPlaced: boolean): object[] {
  const order = validate(orderSchema, body);
  if (order.test) return [];
  const items = order.line_items
    .filter((line) => line.product_id && line.quantity !== 0)
    .map(({ product_id, quantity, price, discount_allocations }) => {
      const discount = sum((discount_allocations ?? []).map(({ amount }) => amount));
      return { productId: product_id, quantity, unitPrice: Math.max(price - discount / quantity, 0) };
    });
  // The ids come from the signed body, so the same order is a duplicate under any topic or delivery id.
  const common = { eventId: `shopify:order:${order.id}`, orderId: order.id, userId: order.customer?.id };
  const occurredAt = order.processed_at ?? order.created_at;
  return [
    ...(isPlaced && items.length > 0 ? [{ ...common, type: 'order', occurredAt, items }] : []),
    // Cancelling the whole order leaves nothing, whichever refunds come before or after.
    ...(order.cancelled_at ? [{ ...common, type: 'cancel' }] : []),
  ];
}

function readRefund(body: unknown): object[] {
  const { id, order_id: orderId, refund_line_items } = validate(refundSchema, body);
  const items = refund_line_items
    .filter((line) => line.line_item.product_id && line.quantity !== 0)
    .map(({ line_item, quantity }) => ({ productId: line_item.product_id, quantity }));
  // A refund of shipping or money alone returns no goods, and a cancel with no items would take them all.
  return items.length > 0 ? [{ eventId: `shopify:refund:${id}`, type: 'cancel', orderId, items }] : [];
}

const READERS = new Map<string, (body: unknown) => object[]>([
  ['orders/create', (body) => readOrder(body, true)],
  ['orders/paid', (body) => readOrder(body, true)],
  ['orders/cancelled', (body) => readOrder(body, false)],
  ['refunds/create', readRefund],
]);

const utf8 = new TextDecoder();

/** Ids have 64 bits, which `JSON.parse` would round, so every number stays as its digits. */
function parseExactly(bytes: Uint8Array): unknown {
  const text = utf8.decode(bytes);
  refuseTooManyBrackets(text, 'the body');
  try {
    return parse(text, null, (digits) => digits);
  } catch {
    throw new InputError("the body is not valid JSON; set the webhook's format to JSON");
  }
}

/** What `Intake.take` is to get for one delivery. */
export function readShopifyDelivery(
  bytes: Uint8Array,
  header: (name: string) => string | undefined,
): unknown[] {
  const topic = header('x-shopify-topic');
  if (topic === undefined) return [new InputError('the header X-Shopify-Topic is missing')];
  const read = READERS.get(topic);
  if (!read || header('x-shopify-test') === 'true') return [IGNORED];
  const events = orInputError(() => read(parseExactly(bytes)));
  if (events instanceof InputError) return [new InputError(`${topic}: ${events.message}`)];
  return events.length > 0 ? events : [IGNORED];
}
