import { listOf, MAX_ITEMS_PER_EVENT } from '@bestboard/ranking';
import { z } from 'zod';
import { amountSchema } from '../amount.ts';

const lines = <Line extends z.ZodType>(line: Line) => listOf(line, MAX_ITEMS_PER_EVENT);
const text = z.string().nullish();
const anything = z.unknown().optional();

const MAX_REFUNDS = 5000;

const goodsSchema = z.object({ id: text, product_id: text, gift_card: z.boolean().nullish() });
export type Goods = z.infer<typeof goodsSchema>;

/** Tips, fees and custom items have no product. A gift card is paid for again in the goods that it buys. */
export const isGoods = (line: Goods) => Boolean(line.product_id) && !line.gift_card;

export const refundSchema = z.object({
  id: z.string(),
  created_at: text,
  processed_at: text,
  refund_line_items: lines(
    z.object({ line_item_id: text, quantity: amountSchema, line_item: goodsSchema.nullish() }),
  ),
});
export type Refund = z.infer<typeof refundSchema>;

// Plain amounts are in the shop's currency, whatever the customer paid in.
export const orderSchema = z.object({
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
export type Order = z.infer<typeof orderSchema>;
