// Segment's e-commerce spec, version 2: https://segment.com/docs/connections/spec/ecommerce/v2/
import {
  foldName,
  InputError,
  idSchema,
  isObject,
  listOf,
  MAX_ITEMS_PER_EVENT,
  orInputError,
  type ShopSpellings,
  type TypeMeaning,
  validate,
} from '@bestboard/ranking';
import { z } from 'zod';
import { parseEventBody, withinEntryLimit } from '../http/event-body.ts';
import { IGNORED } from '../intake.ts';
import { amountSchema, sum } from './amount.ts';
import type { Signing } from './signature.ts';

export const SEGMENT_SIGNING: Signing = {
  header: 'X-Signature',
  algorithm: 'sha1',
  encoding: 'hex',
  variable: 'BESTBOARD_SEGMENT_SECRET',
};

type Meaning = TypeMeaning | 'cancel whole order';

/** With version 1's names, which put the verb first. */
const MEANINGS: Record<string, Meaning> = {
  'Product Viewed': 'view',
  'Viewed Product': 'view',
  'Product Added': 'cart',
  'Added Product': 'cart',
  'Product Added to Wishlist': 'like',
  'Product Removed from Wishlist': 'unlike',
  'Order Completed': 'order',
  'Completed Order': 'order',
  'Order Refunded': 'cancel',
  'Refunded Order': 'cancel',
  'Order Cancelled': 'cancel whole order',
  'Order Canceled': 'cancel whole order',
};

/** Tracking code sends null or '' for what it lacks. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());

const id = optional(idSchema);
const amount = optional(amountSchema);
const productSchema = z.object({ product_id: id, productId: id, id, sku: id });
const lineSchema = productSchema.extend({ price: amount, quantity: amount });

const callSchema = z.object({
  messageId: idSchema,
  userId: id,
  anonymousId: id,
  timestamp: optional(z.string()),
  // Traits are free-form, so an odd one costs only its facet.
  context: z
    .object({ traits: z.object({ gender: z.unknown(), age: z.unknown() }).partial() })
    .catch({ traits: {} }),
});
const productCallSchema = z.object({ properties: productSchema });
const orderCallSchema = z.object({
  properties: z.object({
    order_id: id,
    orderId: id,
    subtotal: amount,
    discount: amount,
    products: optional(listOf(lineSchema, MAX_ITEMS_PER_EVENT)),
  }),
});

function productIdOf({ product_id, productId, id, sku }: z.infer<typeof productSchema>) {
  const found = product_id ?? productId ?? id ?? sku;
  if (found === undefined) throw new InputError('a product has neither product_id nor sku');
  return found;
}

function readOrder(call: unknown, meaning: Meaning): object {
  const { properties } = validate(orderCallSchema, call);
  const { order_id: orderId = properties.orderId, products = [], subtotal, discount = 0 } = properties;
  // Matched by shopper alone, a cancel and its refund would each take off a sale.
  if (meaning !== 'order' && orderId === undefined) throw new InputError('properties.order_id is missing');
  if (meaning === 'cancel whole order') return { type: 'cancel', orderId };

  // Prices are before the order's discount, which each line shares in proportion. A missing one makes this NaN.
  const listed = sum(products.map(({ price = Number.NaN, quantity = 1 }) => price * quantity));
  const paid = subtotal || listed - Math.abs(discount);
  const paidShare = paid < listed ? Math.max(paid, 0) / (listed || 1) : 1;
  const items = products.map((line) => ({
    productId: productIdOf(line),
    quantity: line.quantity ?? 1,
    unitPrice: line.price && line.price * paidShare,
  }));
  return { type: meaning, orderId, items };
}

/** Reads one call, a list of calls or `{batch: [...]}`, and gives what `Intake.take` is to get for each. */
export function createSegmentReader({ typeNames }: ShopSpellings): (bytes: Uint8Array) => unknown[] {
  const meanings = new Map(
    Object.entries({ ...MEANINGS, ...typeNames }).map(([name, meaning]) => [foldName(name), meaning]),
  );

  function toEvent(call: unknown): unknown {
    if (call instanceof InputError) return call;
    if (!isObject(call) || (call.type ?? call.event) === undefined) {
      throw new InputError('a Segment call is a JSON object with a type');
    }
    const name = (call.type ?? 'track') === 'track' && typeof call.event === 'string' ? call.event : '';
    const meaning = meanings.get(foldName(name)) ?? 'ignore';
    if (meaning === 'ignore') return IGNORED;

    const { messageId, userId, anonymousId, timestamp, context } = validate(callSchema, call);
    const details = ['view', 'cart', 'like', 'unlike'].includes(meaning)
      ? { type: meaning, productId: productIdOf(validate(productCallSchema, call).properties) }
      : readOrder(call, meaning);
    const shopper = { userId, sessionId: anonymousId, ...context.traits };
    return { eventId: messageId, occurredAt: timestamp, ...shopper, ...details };
  }

  return (bytes) => {
    const calls = parseEventBody(bytes, 'the body').flatMap((entry) =>
      isObject(entry) && Array.isArray(entry.batch) ? entry.batch : [entry],
    );
    return withinEntryLimit(calls).map((call) => orInputError(() => toEvent(call)));
  };
}
