import {
  type CancelEvent,
  groupBy,
  InputError,
  MAX_AMOUNT,
  type Named,
  OPEN_END_MS,
  type OrderEvent,
  quote,
  type ShopEvent,
  shopperKey,
} from '@bestboard/ranking';
import type { Write } from '../log/write.ts';
import type { Lookups } from './lookups.ts';
import { OrderBook } from './order-book.ts';
import { type LooseCancel, type NewLine, selectOrdersToMatch } from './order-rows.ts';

/** What became of an event. An `InputError` holds the reason for a rejection. */
export type Outcome = 'accepted' | 'duplicate' | InputError;

const named = (sku: string, lookups: Lookups): Named => ({ sku, productId: lookups.productOf(sku) });

function looseCancel(event: CancelEvent, item: CancelEvent['items'][number], lookups: Lookups): LooseCancel {
  const { occurredAtMs } = event;
  return {
    ...named(item.productId, lookups),
    shopper: shopperKey(event),
    occurredAtMs,
    quantity: item.quantity ?? 1,
  };
}

/** Loads every order that these events name, or that a cancel naming none may take from. */
export async function loadOrdersFor(
  write: Write,
  events: readonly ShopEvent[],
  lookups: Lookups,
): Promise<OrderBook> {
  const sales = events.filter((event) => 'items' in event);
  const cancels = sales.filter((event) => event.type === 'cancel');
  const loose = cancels
    .filter((event) => event.orderId === undefined || event.orderIdMayBeUnknown)
    .flatMap((event) => event.items.map((item) => looseCancel(event, item, lookups)));
  const namedOrderIds = sales.flatMap((event) => event.orderId ?? []);
  // Each line has at least one unit left, unless a cancel in this batch that names its order empties it.
  const emptiable = cancels.reduce((count, event) => count + Math.max(event.items.length, 1), 0);
  const bounded = [...groupBy(loose, (cancel) => `${cancel.shopper}\n${cancel.productId}`).values()].flatMap(
    (rivals) => {
      const maxLines = rivals.reduce((sum, cancel) => sum + cancel.quantity, emptiable);
      // Each looks back only as far as the one before it, which covers the rest: no line is read twice.
      return [...groupBy(rivals, (cancel) => cancel.sku).values()].flatMap((alike) =>
        alike
          .sort((a, b) => a.occurredAtMs - b.occurredAtMs)
          .map((cancel, at) => ({
            ...cancel,
            maxLines,
            afterMs: alike[at - 1]?.occurredAtMs ?? -OPEN_END_MS,
          })),
      );
    },
  );
  return OrderBook.load(
    write,
    new Set([...namedOrderIds, ...(await selectOrdersToMatch(write.trx, bounded))]),
  );
}

/** Names an order that came with no id. The control character keeps it apart from real ids. */
export const ownOrderId = (eventKey: string) => `\u0001${eventKey}`;

export function placeOrder(
  book: OrderBook,
  event: OrderEvent,
  eventKey: string,
  lookups: Lookups,
  importId: number | null,
): Outcome {
  const { orderId = ownOrderId(eventKey), occurredAtMs, userId, sessionId } = event;
  const common = {
    orderId,
    occurredAtMs,
    userId,
    sessionId,
    importId,
    // A cancel with no order and no shopper takes only from lines that came with neither.
    shopper: shopperKey(event) || (event.orderId === undefined ? '' : null),
    cell: lookups.cellOf(event),
  };
  const lines: NewLine[] = [];
  for (const [sku, entries] of groupBy(event.items, (item) => item.productId)) {
    const productId = lookups.productOf(sku);
    if (book.hasLine(orderId, { sku, productId }, importId)) continue;
    let quantity = 0;
    let amount = 0;
    for (const entry of entries) {
      const unitPrice = entry.unitPrice ?? lookups.priceOf(productId);
      if (unitPrice === undefined) {
        return new InputError(`unitPrice is missing, and the catalogue has no price for ${quote(sku)}`);
      }
      quantity += entry.quantity ?? 1;
      amount += (entry.quantity ?? 1) * unitPrice;
    }
    if (amount > MAX_AMOUNT)
      return new InputError(`the amount for ${quote(sku)} is above the limit of ${MAX_AMOUNT}`);
    lines.push({ sku, productId, quantity, amount, quantityLeft: quantity, revenueLeft: 0, ...common });
  }
  for (const line of lines) book.addLine(line);
  return lines.length > 0 ? 'accepted' : 'duplicate';
}

export function cancelOrder(book: OrderBook, event: CancelEvent, lookups: Lookups): Outcome {
  const { orderId, items, orderIdMayBeUnknown } = event;
  if (orderId !== undefined && items.length === 0) {
    book.cancel({ orderId, sku: null, productId: null, quantity: null });
    return 'accepted';
  }
  let tookAny = false;
  for (const item of items) {
    const line = named(item.productId, lookups);
    if (orderId !== undefined && (!orderIdMayBeUnknown || book.hasLine(orderId, line))) {
      book.cancel({ orderId, ...line, quantity: item.quantity ?? null });
      tookAny = true;
    } else if (book.cancelLoosely(looseCancel(event, item, lookups))) tookAny = true;
  }
  if (tookAny) return 'accepted';
  return new InputError(
    shopperKey(event) === ''
      ? 'nothing is left to cancel: it names neither a known order nor a shopper'
      : 'nothing is left to cancel: this shopper has no earlier order of the product that still stands',
  );
}
