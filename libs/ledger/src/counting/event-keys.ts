import { hash } from 'node:crypto';
import { eventIdentity, OWN_ORDER_PREFIX, type SaleEvent, type ShopEvent } from '@bestboard/ranking';

export const digest = (text: string, hexDigits = 32) => hash('sha256', text).slice(0, hexDigits);

/** The key of an event as a whole. Format 1 knew sales by it too, so it finds the cancels that were stored then. */
export const plainKeyOf = (event: ShopEvent) => digest(eventIdentity(event));

/** The id under which a sale is stored if it names no order, so that a cancel can name even that one. */
export const ownOrderIdOf = (event: SaleEvent) => OWN_ORDER_PREFIX + plainKeyOf(event);

/** For an order that is made of a file's rows. It has no identity: it says how its lines stand now. */
export const NO_EVENT_ID = '\u0001';

/** One id may serve each product of an order, and each edit of it. So a sale is known by what it says, too. */
export function keyOf(event: ShopEvent): string | undefined {
  if (!('items' in event)) return plainKeyOf(event);
  if (event.eventId === NO_EVENT_ID) return undefined;
  const isOrder = event.type === 'order';
  const items = event.items.map(({ productId, lineId, quantity = 1, unitPrice }) =>
    [productId, lineId, ...(isOrder ? [quantity, unitPrice] : [])].join('\t'),
  );
  const terms = isOrder ? [event.updatedAtMs, event.currency].join() : '';
  return digest([eventIdentity(event), terms, ...items.sort()].join('\n'));
}
