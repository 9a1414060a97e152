import { NO_EVENT_ID, ownOrderIdOf, type ReturnedRow } from '@bestboard/ledger';
import { type CancelEvent, groupBy, type Item, type OrderEvent, type ShopEvent } from '@bestboard/ranking';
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
    .map(({ productId, lineId, quantity = 1 }) => {
      const item = `${productId}\n${quantity}`;
      const count = (countsByItem.get(item) ?? 0) + 1;
      countsByItem.set(item, count);
      const eventId = madeUpId('returned', item, count);
      return {
        ...order,
        type: 'cancel',
        eventId,
        orderId: order.orderId ?? ownOrderIdOf(order),
        items: [{ productId, lineId, quantity }],
        isUndated: true,
      };
    });
}

const updatedAtMsOf = ({ payload: { event } }: Row) =>
  'updatedAtMs' in event ? event.updatedAtMs : undefined;

/**
 * The rows of one order line, as the statements that they make about it. Flat rows add up, unless `updatedAt` shows
 * them to be of different exports, or to be different states of one `lineId`.
 */
function statementsOf(rows: Row[]): OrderEvent[] {
  const newestByFile = new Map<number, number>();
  for (const row of rows) {
    const ms = updatedAtMsOf(row);
    if (ms !== undefined)
      newestByFile.set(row.origin.file, Math.max(ms, newestByFile.get(row.origin.file) ?? ms));
  }
  const timeOf = (row: Row) =>
    row.payload.isWhole || itemsIn(row)[0]?.lineId !== undefined
      ? updatedAtMsOf(row)
      : newestByFile.get(row.origin.file);
  const recordOf = ({ payload: { isWhole }, origin: { file, line, entry } }: Row) =>
    isWhole ? [file, line, entry] : [];

  return [...groupBy(rows, (row) => [timeOf(row), ...recordOf(row)].join()).values()].map((own) => {
    const first = own[0] as Row;
    const event = first.payload.event as OrderEvent;
    const hasOwnId = first.payload.isWhole && first.number === 0;
    return {
      ...event,
      eventId: hasOwnId ? event.eventId : NO_EVENT_ID,
      items: own.flatMap(itemsIn),
      updatedAtMs: timeOf(first),
    };
  });
}

/** The events that a group of rows amounts to, followed by the returns that its rows are marked with. */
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
  const whole = { ...event, eventId, items };
  return [...(event.orderId === undefined ? [whole] : statementsOf(rows)), ...returnsOf(whole, rows)];
}
