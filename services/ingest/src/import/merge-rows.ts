import { type ReturnedRow, storedOrderId } from '@bestboard/ledger';
import type { CancelEvent, Item, OrderEvent, ShopEvent } from '@bestboard/ranking';
import type { EventRow } from './event-rows.ts';

type Row = ReturnedRow<EventRow>;

/** No id that a shop sends has a control character. */
const madeUpId = (...parts: (string | number)[]) => `\u0001${parts.join(':')}`;
const itemsIn = ({ payload: { event } }: Row): Item[] => ('items' in event ? event.items : []);

/** A cancel for each row marked as returned. Its id is the same in every export that has the mark. */
function returnsOf(order: OrderEvent, rows: Row[]): CancelEvent[] {
  const countsByItem = new Map<string, number>();
  return rows
    .filter((row) => row.payload.returned)
    .flatMap(itemsIn)
    .map(({ productId, quantity = 1 }) => {
      const item = `${productId}\n${quantity}`;
      const count = (countsByItem.get(item) ?? 0) + 1;
      countsByItem.set(item, count);
      const eventId = madeUpId('returned', item, count);
      return {
        ...order,
        type: 'cancel',
        eventId,
        orderId: storedOrderId(order),
        items: [{ productId, quantity }],
      };
    });
}

/** The event that a group of rows amounts to, followed by the returns that its rows are marked with. */
export function mergeRows(group: Row[]): ShopEvent[] {
  const rows = group.filter((row) => !row.isCopy);
  const [first] = rows;
  if (!first) return [];
  const { event } = first.payload;
  const eventId = first.number === 0 ? event.eventId : madeUpId(event.eventId, first.number);
  if (!('items' in event)) return [{ ...event, eventId }];

  const items = rows.flatMap(itemsIn);
  if (event.type === 'cancel') {
    const cancelsWholeOrder = rows.some((row) => itemsIn(row).length === 0);
    return [{ ...event, eventId, items: cancelsWholeOrder ? [] : items }];
  }
  // A line is known by its order and product, whatever events its entries came in.
  const order = {
    ...event,
    items,
    eventId: event.orderId === undefined ? eventId : madeUpId('line', items[0]?.productId ?? ''),
  };
  return [order, ...returnsOf(order, rows)];
}
