import type { ReadValues } from '@bestboard/files';
import {
  type Calendar,
  createEventReader,
  type OrderEvent,
  readItem,
  type ShopEvent,
} from '@bestboard/ranking';

type Fields = ReadValues['fields'];

/** Stands in while a row with no event id is validated. */
const NO_ID = '-';
const FIELDS_OF_LINE = new Set(['productId', 'lineId', 'quantity', 'unitPrice', 'name', 'brand', 'category']);

/** Whether two flat rows differ in nothing but their lines. */
function sayTheSame(a: Fields, b: Fields): boolean {
  for (const field in a) if (a[field] !== b[field] && !FIELDS_OF_LINE.has(field)) return false;
  for (const field in b) if (!(field in a) && !FIELDS_OF_LINE.has(field)) return false;
  return true;
}

/** Checks a record by the rules of the HTTP API. Throws the reason for a bad one. */
export function createRowReader(calendar: Calendar) {
  // The shop's own names for types and fields have been read already.
  const readEvent = createEventReader({ typeNames: {}, fieldNames: {} }, calendar);
  let last: { fields: Fields; order: OrderEvent } | undefined;

  return (fields: Fields, items: Fields[], nowMs: number): ShopEvent | 'ignored' => {
    const isFlat = items[0] === fields;
    // An order's rows repeat its time, shopper and id, and checking those takes most of a row's time.
    if (isFlat && last && sayTheSame(fields, last.fields))
      return { ...last.order, items: [readItem(fields as Parameters<typeof readItem>[0], true)] };

    const event = readEvent({ eventId: NO_ID, ...fields, items }, { nowMs, route: 'file' });
    const isOrderLine =
      isFlat && event !== 'ignored' && event.type === 'order' && event.orderId !== undefined;
    // A time just ahead has been moved to now, which the next row does not share.
    last = isOrderLine && event.occurredAtMs < nowMs ? { fields, order: { ...event } } : undefined;
    return event;
  };
}
