import { listOf, MAX_ITEMS_PER_EVENT, readId } from '@bestboard/ranking';
import { z } from 'zod';
import { amountSchema } from '../amount.ts';
import { idOrNone, withoutGid } from '../references.ts';
import { optional, optionalId, productIdOf, productSchema } from './fields.ts';

const amount = optional(amountSchema);
/** For a figure that only adds to a call, and so must not cost it. */
export const looseAmount = amount.catch(undefined);
export const anything = z.unknown().optional();

const goodsSchema = productSchema.extend({
  price: amount,
  quantity: amount,
  currency: anything,
  line_item_id: anything,
  lineItemId: anything,
});
export type Line = z.infer<typeof goodsSchema>;

const sideLineSchema = productSchema
  .extend({ price: looseAmount, quantity: looseAmount })
  .refine((line) => productIdOf(line) === undefined);
export const lineSchema = z.preprocess(
  (line) => sideLineSchema.safeParse(line ?? {}).data ?? line,
  goodsSchema,
);

/** What an order and its refund have in common. */
export const saleSchema = z.object({
  order_id: optionalId,
  orderId: optionalId,
  currency: anything,
  shipping: looseAmount,
  tax: looseAmount,
  products: optional(listOf(lineSchema, MAX_ITEMS_PER_EVENT)),
});

export function orderIdOf({ order_id, orderId }: z.infer<typeof saleSchema>): string | undefined {
  const given = order_id ?? orderId;
  return given === undefined ? undefined : readId('order_id', withoutGid(given));
}

/** Tips, fees and coupons come as lines too: with no id, or with a price below zero. */
export const isGoods = (line: Line) => productIdOf(line) !== undefined && (line.price ?? 0) >= 0;
export const lineTotal = ({ price = 0, quantity = 1 }: Line) => price * quantity;
export const namesOf = (line: Line) => ({
  productId: productIdOf(line),
  lineId: idOrNone(line.line_item_id ?? line.lineItemId),
});
