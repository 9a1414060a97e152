import { type CancelEvent, type Item, sumOf } from '@bestboard/ranking';
import type { OrderSold } from './orders-sold.ts';

export interface Refund {
  /** The goods that it lists, which need not be the ones that came back. */
  cancel: CancelEvent & { orderId: string };
  /** What it gave back for goods. With none, its goods are taken at its word, and the caller records the cancel. */
  amount: number | undefined;
  /** The order's, if it names none. */
  currency?: string | undefined;
  /** What its goods cost by its own prices, if it has them all. */
  listPrice?: number | undefined;
}

/** As it is stored. `rate` is unknown for a refund that names no currency. */
export type RatedRefund = Refund & { rate?: number | undefined };

/** Fees may cut a return's money, but not below this. */
const LEAST_SHARE_OF_A_RETURN = 0.5;
/** Segment asks for all of an order's products in any refund, so such a list is believed only with most of the money. */
const LEAST_SHARE_OF_A_WHOLE_ORDER = 0.8;
const ROUNDING = 0.005;

/** Takes the items out of `lines`, and gives what was paid for them. */
function takeOut(lines: OrderSold['lines'], items: readonly Item[]): number {
  return sumOf(items, ({ productId, quantity = 1 }) => {
    const line = lines.get(productId);
    if (!line) return 0;
    const revenue = line.revenue * Math.min(quantity / line.quantity, 1);
    if (quantity >= line.quantity) lines.delete(productId);
    else lines.set(productId, { quantity: line.quantity - quantity, revenue: line.revenue - revenue });
    return revenue;
  });
}

function listsAll({ lines }: OrderSold, items: readonly Item[]): boolean {
  const unlisted = new Map(lines);
  takeOut(unlisted, items);
  return unlisted.size === 0;
}

/** A discount can only have lowered the price, so this holds whatever the order turns out to be. */
const isPlainReturn = ({ cancel, amount, listPrice }: Refund) =>
  cancel.items.length > 0 &&
  amount !== undefined &&
  amount >= (listPrice ?? Infinity) * LEAST_SHARE_OF_A_WHOLE_ORDER;

/** The cancels that one order's refunds stand for, in their order of arrival. `order` is undefined until it has come. */
export function cancelsFor(refunds: readonly RatedRefund[], order: OrderSold | undefined): CancelEvent[] {
  if (!order) return refunds.filter(isPlainReturn).map(({ cancel }) => cancel);
  const cancels: CancelEvent[] = [];
  let left = order.lines;
  let moneyAlone = 0;
  for (const { cancel, amount, rate = order.rate } of refunds) {
    const rest = new Map(left);
    const worth = takeOut(rest, cancel.items);
    const share = listsAll(order, cancel.items) ? LEAST_SHARE_OF_A_WHOLE_ORDER : LEAST_SHARE_OF_A_RETURN;
    if (amount === undefined) left = rest;
    else if (cancel.items.length > 0 && amount * rate >= worth * share) {
      left = rest;
      cancels.push(cancel);
    } else {
      moneyAlone += amount * rate;
      const worthLeft = sumOf([...left.values()], (line) => line.revenue);
      // Money cannot be for goods that cost nothing.
      if (worthLeft > 0 && moneyAlone >= worthLeft - ROUNDING) return [...cancels, { ...cancel, items: [] }];
    }
  }
  return cancels;
}
