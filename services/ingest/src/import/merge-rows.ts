import { NO_EVENT_ID, ownOrderIdOf, type ReturnedRow } from '@bestboard/ledger';
import { type CancelEvent, groupBy, type Item, type OrderEvent, type ShopEvent } from '@bestboard/ranking';
import type { EventRow } from './event-rows.ts';
import { statesOf } from './line-states.ts';

type Row = ReturnedRow<EventRow>;

/** No id that a shop sends has a control character. */
const madeUpId = (...parts: (string | number)[]) => `\u0001${parts.join(':')}`;

/** A failed order's lines are there with no units, so that a later export can give them theirs. */
function itemsIn({ payload: { event, failed } }: Row): Item[] {
  if (!('items' in event)) return [];
  return failed
    ? event.items.map(({ productId, lineId }) => ({ productId, lineId, quantity: 0 }))
    : event.items;
}

/** The cancels that an order's rows are marked with. Their ids are the same in every export that has the mark. */
function cancelsOf(order: OrderEvent, rows: Row[]): CancelEvent[] {
  const marked = rows.filter((row) => row.payload.returned);
  if (marked.length === 0) return [];
  const cancel = (eventId: string, items: Item[]): CancelEvent => ({
    ...order,
    type: 'cancel',
    eventId,
    orderId: order.orderId ?? ownOrderIdOf(order),
    items,
    isUndated: true,
  });
  if (marked.some((row) => row.payload.cancelsOrder)) return [cancel(madeUpId('cancelled'), [])];

  const countsByItem = new Map<string, number>();
  return marked.flatMap(itemsIn).flatMap(({ productId, lineId, quantity = 1 }) => {
    const item = `${productId}\n${quantity}`;
    const count = (countsByItem.get(item) ?? 0) + 1;
    countsByItem.set(item, count);
    const eventId = madeUpId('returned', item, count);
    if (quantity > 0) return cancel(eventId, [{ productId, lineId, quantity }]);
    // Some exports no longer say how many units a cancelled line had.
    return marked.length === rows.length ? cancel(eventId, [{ productId, lineId }]) : [];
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

/**
 * A group's rows without those that another stands for. Where several files have an order's line at the same time,
 * they are exports of different days, and the last one says how it stands. `updatedAt` tells that better.
 */
export function standingRows(group: Row[]): Row[] {
  if (group.length === 1 && !group[0]?.isCopy) return group;
  const rows = group.filter((row) => !row.isCopy);
  const file = group[0]?.origin.file;
  if (group.every(({ origin }) => origin.file === file)) return rows;
  const entryOf = (row: Row) => `${row.payload.event.occurredAtMs} ${itemsIn(row)[0]?.lineId}`;
  const lastFiles = new Map<string, number>();
  for (const row of group)
    lastFiles.set(entryOf(row), Math.max(row.origin.file, lastFiles.get(entryOf(row)) ?? 0));
  const isOutdated = (row: Row) =>
    row.payload.event.type === 'order' &&
    row.number > 0 &&
    !row.payload.returned &&
    updatedAtMsOf(row) === undefined &&
    row.origin.file !== lastFiles.get(entryOf(row));
  return rows.filter((row) => !isOutdated(row));
}

/** The id of a row with none of its own tells it from the equal rows before it. */
export const numberedId = (eventId: string, number: number) =>
  number === 0 ? eventId : madeUpId(eventId, number);

/** The events that a group's standing rows amount to, followed by the cancels that they are marked with. */
export function mergeRows(rows: Row[]): ShopEvent[] {
  const [first] = rows;
  if (!first) return [];
  const { event } = first.payload;
  const eventId = numberedId(event.eventId, first.number);
  const { isStored } = first.payload;
  if (isStored && event.type !== 'order') return [];
  if (!('items' in event)) return [Object.assign(event, { eventId })];

  // Nearly every line is one flat row, and working through what it lacks would cost more than reading it.
  const { returned, isWhole } = first.payload;
  if (rows.length === 1 && event.type === 'order' && event.orderId !== undefined && !returned && !isWhole)
    return [Object.assign(event, { eventId: NO_EVENT_ID, items: itemsIn(first) })];

  const items = rows.flatMap(itemsIn);
  if (event.type === 'cancel') {
    const cancelsWholeOrder = rows.some((row) => itemsIn(row).length === 0);
    return [{ ...event, eventId, items: cancelsWholeOrder ? [] : items }];
  }
  const whole = { ...event, eventId, items };
  if (isStored) return cancelsOf(whole, rows);
  if (event.orderId === undefined) return [whole, ...cancelsOf(whole, rows)];
  const { current, stating } = statesOf(rows);
  return [...statementsOf(stating), ...cancelsOf(whole, current)];
}
