import { sumOf, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { asNumber } from '../amount.ts';
import { noProductId } from './fields.ts';
import { anything, isGoods, lineTotal, looseAmount, namesOf, orderIdOf, saleSchema } from './lines.ts';

const propertiesSchema = saleSchema.extend({
  subtotal: looseAmount,
  revenue: looseAmount,
  total: looseAmount,
  discount: anything,
  updated_at: anything,
});
type Properties = z.infer<typeof propertiesSchema>;
const callSchema = z.object({ properties: propertiesSchema });

const isAbout = (a: number, b: number) => Math.abs(a - b) < 0.005;

/** An amount, or a percentage of the goods. Shops also put a coupon's code here. */
function discountOf(given: unknown, listed: number): number {
  const percent = typeof given === 'string' ? /^(.*)%(?: ?off)?$/i.exec(given.trim())?.[1] : undefined;
  const figure = asNumber(percent ?? given);
  if (typeof figure !== 'number') return 0;
  return percent === undefined ? figure : (listed * figure) / 100;
}

/** What was paid for lines that list at `full`. Shops differ on which sums are before the discount, and on what is in them. */
function paidOf(properties: Properties, full: number, discount: number): number {
  const { subtotal, revenue, total, shipping = 0, tax = 0 } = properties;
  if (subtotal !== undefined && subtotal < full && !isAbout(subtotal, full)) return subtotal;
  const showsDiscount = (sum: number | undefined) =>
    sum !== undefined &&
    !isAbout(sum, full) &&
    [0, shipping, tax, shipping + tax].some((extra) => isAbout(sum - extra, full - discount));
  if (discount > 0 && [revenue, total].some(showsDiscount)) return full - discount;
  // Segment's own examples have a `revenue` that is before the discount, so only one that shows a discount is believed.
  if (revenue !== undefined && revenue < full && !(subtotal && isAbout(revenue + tax, subtotal)))
    return revenue;
  return subtotal ?? full - discount;
}

/** Prices are before the order's discount, which each line shares in proportion. */
function paidShareOf(properties: Properties): number {
  const { products = [], discount } = properties;
  const goods = products.filter((line) => isGoods(line) && line.quantity !== 0);
  if (goods.some(({ price }) => price === undefined)) return 1;
  const others = products.filter((line) => !isGoods(line)).map(lineTotal);
  const listed = sumOf(goods, lineTotal);
  const tips = sumOf(others, (total) => Math.max(total, 0));
  const stated = Math.abs(discountOf(discount, listed) || sumOf(others, (total) => Math.min(total, 0)));
  // Some shops' totals have the tips in them, and some do not.
  const leavesTipsOut = [properties.subtotal, properties.revenue].some(
    (sum) => sum !== undefined && isAbout(sum + stated, listed),
  );
  const paidTips = leavesTipsOut ? 0 : tips;
  const paidForGoods = paidOf(properties, listed + paidTips, stated) - paidTips;
  return paidForGoods < listed ? Math.max(paidForGoods, 0) / (listed || 1) : 1;
}

export function readOrder(call: unknown, timestamp: unknown) {
  const { properties } = validate(callSchema, call);
  const { products = [], currency, updated_at } = properties;
  const orderId = orderIdOf(properties);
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
