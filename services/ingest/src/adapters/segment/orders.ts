import { InputError, listOf, MAX_ITEMS_PER_EVENT, readId, sumOf, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { amountSchema } from '../amount.ts';
import { idOrNone } from '../references.ts';
import { noProductId, optional, optionalId, productIdOf, productSchema } from './fields.ts';

const amount = optional(amountSchema);
/** Shops also fill these with text such as "$25", which must not cost the order. */
const looseAmount = amount.catch(undefined);
const anything = z.unknown().optional();

const lineSchema = productSchema.extend({
  price: amount,
  quantity: amount,
  currency: anything,
  line_item_id: anything,
  lineItemId: anything,
});
type Line = z.infer<typeof lineSchema>;

const propertiesSchema = z.object({
  order_id: optionalId,
  orderId: optionalId,
  subtotal: amount,
  discount: amount,
  revenue: looseAmount,
  total: looseAmount,
  value: looseAmount,
  amount: looseAmount,
  refund_amount: looseAmount,
  currency: anything,
  updated_at: anything,
  products: optional(listOf(lineSchema, MAX_ITEMS_PER_EVENT)),
});
type Properties = z.infer<typeof propertiesSchema>;
const callSchema = z.object({ properties: propertiesSchema });

export interface Sale {
  type: 'order' | 'cancel';
  orderId: string | undefined;
  currency?: unknown;
  updatedAt?: unknown;
  items: { productId: string | number | undefined; quantity: number; unitPrice?: number | undefined }[];
  /** The money that a refund gave back, if it says. */
  refunded?: number | undefined;
}

function readProperties(call: unknown): Properties & { orderId: string | undefined } {
  const { properties } = validate(callSchema, call);
  const given = properties.order_id ?? properties.orderId;
  return { ...properties, orderId: given === undefined ? undefined : readId('order_id', given) };
}

/** Tips, fees and coupons come as lines too: with no id, or with a price below zero. */
const isGoods = (line: Line) => productIdOf(line) !== undefined && (line.price ?? 0) >= 0;
const lineTotal = ({ price = 0, quantity = 1 }: Line) => price * quantity;
const namesOf = (line: Line) => ({
  productId: productIdOf(line),
  lineId: idOrNone(line.line_item_id ?? line.lineItemId),
});

/** Prices are before the order's discount, which each line shares in proportion. */
function paidShareOf({ products = [], subtotal, revenue, discount }: Properties): number {
  const goods = products.filter((line) => isGoods(line) && line.quantity !== 0);
  if (goods.some(({ price }) => price === undefined)) return 1;
  const others = products.filter((line) => !isGoods(line)).map(lineTotal);
  const listed = sumOf(goods, lineTotal);
  const tips = sumOf(others, (total) => Math.max(total, 0));
  const stated = Math.abs(discount || sumOf(others, (total) => Math.min(total, 0)));
  // Segment's own examples have a `revenue` that is before the discount, so only one that shows a discount is believed.
  const paid =
    subtotal ?? (revenue !== undefined && revenue < listed + tips ? revenue : listed + tips - stated);
  // Some shops' totals have the tips in them, and some do not.
  const leavesTipsOut = Math.abs(paid + stated - listed) < 0.005;
  const paidForGoods = leavesTipsOut ? paid : paid - tips;
  return paidForGoods < listed ? Math.max(paidForGoods, 0) / (listed || 1) : 1;
}

export function readOrder(call: unknown, timestamp: unknown): Sale {
  const properties = readProperties(call);
  const { orderId, products = [], currency, updated_at } = properties;
  const paidShare = paidShareOf(properties);
  // In an order that has an id, a quantity of 0 may be an edit.
  const lines = products.filter((line) => isGoods(line) && (line.quantity !== 0 || orderId !== undefined));
  if (products.length > 0 && !products.some(isGoods)) throw noProductId();
  const items = lines.map((line) => ({
    ...namesOf(line),
    quantity: line.quantity ?? 1,
    unitPrice: line.price && line.price * paidShare,
    currency: line.currency,
  }));
  return { type: 'order', orderId, currency, updatedAt: updated_at ?? timestamp, items };
}

/** Undefined if it lists lines, but returns no goods. */
export function readCancel(call: unknown, isWholeOrder: boolean): Sale | undefined {
  const { orderId, products = [], currency, ...totals } = readProperties(call);
  // Matched by shopper alone, a cancel and its refund would each take off a sale.
  if (orderId === undefined) throw new InputError('properties.order_id is missing');
  if (isWholeOrder) return { type: 'cancel', orderId, items: [] };
  const items = products
    .filter((line) => productIdOf(line) !== undefined && line.quantity !== 0)
    .map((line) => ({ ...namesOf(line), quantity: Math.abs(line.quantity ?? 1) }));
  if (products.length > 0 && items.length === 0) return undefined;
  const { refund_amount, amount, total, revenue, value, subtotal } = totals;
  const refunded = refund_amount ?? amount ?? total ?? revenue ?? value ?? subtotal;
  return { type: 'cancel', orderId, currency, items, refunded: refunded && Math.abs(refunded) };
}
