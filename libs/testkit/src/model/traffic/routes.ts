import { type Item, PLACEHOLDERS, type Row, type SentEvent } from '../types.ts';
import { withoutSize } from './assortment.ts';
import type { Dice } from './dice.ts';
import { itemsOf } from './sales.ts';

const SEGMENT_NAMES = {
  view: 'Product Viewed',
  cart: 'Product Added',
  like: 'Product Added to Wishlist',
  unlike: 'Product Removed from Wishlist',
  order: 'Order Completed',
  cancel: 'Order Refunded',
};

export const hasOrderId = ({ orderId }: Row) => orderId !== undefined && !PLACEHOLDERS.includes(orderId);

/** The event as another system knows it: with no line ids, and perhaps with no sizes, no shopper and an id of its own. */
function retold(dice: Dice, event: SentEvent, ownId: string): SentEvent | undefined {
  const { eventId, type, occurredAt, gender, age, orderId } = event;
  if (occurredAt === undefined || event.currency || event.isBot || event.userAgent) return undefined;
  // Under other ids, an order with no order id would be a second one at the very same time.
  const isOwnOrder = type === 'order' && !hasOrderId(event);
  const knowsSizes = isOwnOrder || dice.chance(0.7);
  const items = itemsOf(event).map(
    ({ productId, quantity, unitPrice }): Item => ({
      productId: knowsSizes ? productId : withoutSize(productId),
      quantity,
      unitPrice,
    }),
  );
  const keepsId = isOwnOrder || dice.chance(0.4);
  const { userId, sessionId } = !keepsId && hasOrderId(event) && dice.chance(0.3) ? ({} as SentEvent) : event;
  if (items.some(({ productId, quantity }) => quantity === 0 || PLACEHOLDERS.includes(productId)))
    return undefined;
  return {
    eventId: keepsId ? eventId : ownId,
    type,
    occurredAt,
    userId,
    sessionId,
    gender,
    age,
    orderId,
    items,
  };
}

/** A return as a till reports it that does not know the order. */
export function withNoOrder(event: SentEvent, eventId: string): SentEvent {
  const [item] = itemsOf(event);
  return item
    ? { ...event, eventId, orderId: undefined, items: undefined, ...item, lineId: undefined }
    : event;
}

export function bySegment(dice: Dice, event: SentEvent, ownId: string): SentEvent[] {
  const told = retold(dice, event, ownId);
  if (!told || (told.type === 'cancel' && !hasOrderId(told))) return [];
  const { items = [], ...head } = told;
  if (told.type !== 'order' && told.type !== 'cancel') return [{ ...head, productId: items[0]?.productId }];
  // A call's timestamp is its updatedAt too.
  return [
    {
      ...head,
      updatedAt: head.occurredAt,
      items: items.map((item) => ({ ...item, quantity: item.quantity ?? 1 })),
    },
  ];
}

/** What Segment's webhook gets for an event that `bySegment` gave. */
export function segmentCall(event: SentEvent): object {
  const { eventId, type, occurredAt = 0, userId, sessionId, gender, age, orderId, productId, items } = event;
  const products = items?.map((item) => ({
    product_id: item.productId,
    quantity: item.quantity,
    price: item.unitPrice,
  }));
  return {
    type: 'track',
    event: SEGMENT_NAMES[type],
    messageId: eventId,
    timestamp: new Date(occurredAt).toISOString(),
    userId,
    anonymousId: sessionId,
    context: { traits: { gender, age } },
    properties: { order_id: orderId, product_id: productId, products },
  };
}

/** A return may be a mark on its order's row, or a credit: a negative row, under its order's id or another. */
export function asRows(
  dice: Dice,
  event: SentEvent,
  ownId: string,
  { hasMarks, hasCredits }: { hasMarks: boolean; hasCredits: boolean },
): Row[] {
  const told = retold(dice, event, ownId);
  if (!told) return [];
  const { items: all = [], ...head } = told;
  // Two rows with one id and one product may be a row twice, and nothing says which of two returns is the first.
  const goodsOf = ({ productId }: Item) => (head.type === 'cancel' ? withoutSize(productId) : productId);
  const items = all
    .filter((item, at) => at === all.findIndex((each) => goodsOf(each) === goodsOf(item)))
    // What a row with no price does depends on the file's other rows.
    .map((item) => (head.type === 'order' ? { ...item, unitPrice: item.unitPrice ?? 7 } : item));
  const isSale = head.type === 'order' || head.type === 'cancel';
  const row: Row = {
    ...head,
    eventId: head.eventId === ownId && dice.chance(0.6) ? undefined : head.eventId,
  };
  if (items.length === 0) return [row];
  if (head.type === 'cancel' && hasCredits && head.eventId === ownId && dice.chance(0.6)) {
    const orderId = dice.pick([head.orderId, `credit ${ownId}`]);
    return items.slice(0, 1).map(({ productId, quantity = 1 }) => ({
      ...row,
      type: 'order',
      orderId,
      productId,
      quantity: -quantity,
    }));
  }
  const isMarked = () => hasMarks && head.type === 'order' && hasOrderId(head) && dice.chance(0.12);
  return items.map((item) =>
    isSale ? { ...row, ...item, returned: isMarked() || undefined } : { ...row, productId: item.productId },
  );
}

/** NDJSON. */
export const fileOf = (rows: Row[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
