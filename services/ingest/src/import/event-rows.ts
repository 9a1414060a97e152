import { hash } from 'node:crypto';
import { itemsOf, type ReadValues } from '@bestboard/files';
import type { Ledger, RowOrigin, StagedRow } from '@bestboard/ledger';
import { eventIdentity, InputError, readInstant, type ShopEvent } from '@bestboard/ranking';
import { createRowReader } from './row-reader.ts';

/** One row, or one item of a JSON record, as an event of its own. */
export interface EventRow {
  event: ShopEvent;
  /** The order's item was cancelled or sent back. */
  returned?: boolean | undefined;
  /** The order has not come about, though it yet may. */
  failed?: boolean | undefined;
  /** Nothing of its order stands, whatever other lines that has. */
  cancelsOrder?: boolean | undefined;
  /** The words of its order's status, which tell the states of one line apart. */
  state?: string | undefined;
  /** That status tells of money going back. */
  isRefund?: boolean | undefined;
  /** What a cancel of a whole order gave back, where it says so. */
  refunded?: number | undefined;
  /** Release 0.1 has stored it, so only its marks are news. */
  isStored?: boolean;
  /** Its record had `items`, and so says how the order stood, where flat rows only add up to that. */
  isWhole?: boolean | undefined;
}

type Fields = ReadValues['fields'];

const FIELDS_OF_ALL = ['eventId', 'type', 'occurredAt', 'productId', 'userId', 'sessionId'];
const FIELDS_OF_CANCELS = [...FIELDS_OF_ALL, 'orderId', 'lineId', 'items', 'quantity'];
const FIELDS_OF_ORDERS = [...FIELDS_OF_CANCELS, 'unitPrice', 'currency', 'returned'];
const NO_LINE = { quantity: undefined, lineId: undefined };
/** More than a command has files. */
const MARKED_PRECEDENCE = 2 ** 30;

const digest = (text: string) => hash('sha256', text, 'base64url').slice(0, 22);
const isNegative = (item: Fields) => typeof item.quantity === 'number' && item.quantity < 0;
const madePositive = (item: Fields) =>
  isNegative(item) ? { ...item, quantity: -Number(item.quantity) } : item;

/** An unreadable value spoils a row only if it counts: a view with the price "n/a" is still a view. */
function throwFaults(record: ReadValues, type: unknown): void {
  for (const { faults, fields } of [record, ...itemsOf(record)]) {
    if (!faults) continue;
    const isOrder = type === 'order' && !isNegative(fields);
    const counted = isOrder
      ? FIELDS_OF_ORDERS
      : type === 'order' || type === 'cancel'
        ? FIELDS_OF_CANCELS
        : FIELDS_OF_ALL;
    for (const field of counted) if (faults[field]) throw new InputError(faults[field]);
  }
}

/** Stored ids are made from this list, so changing it would have every file count again. */
function contentOf(event: ShopEvent, occurredAtMs: number): string {
  const { type, userId, sessionId, gender, age } = event;
  const subject =
    'items' in event
      ? [event.orderId, event.items.map((item) => [item.productId, item.quantity, item.unitPrice])]
      : event.productId;
  return JSON.stringify([type, occurredAtMs, userId, sessionId, gender, age, subject]);
}

function stagedRows(
  event: ShopEvent,
  key: string,
  numbered: boolean,
  origin: RowOrigin,
  fields: Fields,
  items: Fields[],
): StagedRow<EventRow>[] {
  const timeMs = event.occurredAtMs;
  if (!('items' in event) || event.items.length === 0) {
    const section = event.type === 'cancel' ? 'cancel' : 'engagement';
    const refunded =
      section === 'cancel' && fields.refundAmount ? Math.abs(Number(fields.refundAmount)) : undefined;
    return [{ origin, section, key, numbered, timeMs, payload: { event, refunded } }];
  }
  const isOrder = event.type === 'order';
  const isWhole = (Array.isArray(fields.items) && fields.items.length > 0) || undefined;
  const cancelsOrder = fields.cancelsOrder === true || undefined;
  const entriesByProduct = new Map<string, number>();
  return event.items.map((item, index) => {
    const entries = (entriesByProduct.get(item.productId) ?? 0) + 1;
    entriesByProduct.set(item.productId, entries);
    const returned = (isOrder && items[index]?.returned === true) || undefined;
    const terms = isOrder ? `${item.quantity} ${item.unitPrice} ${event.updatedAtMs ?? ''}` : '';
    const failed = items[index]?.failed === true || undefined;
    return {
      origin,
      section: event.type,
      key,
      part: `${entries} ${item.productId}\u0001${item.lineId ?? ''}\u0001${terms}`,
      numbered,
      // Of an older and a newer export, the one that has the mark is right, and else the later.
      precedence: (returned ? MARKED_PRECEDENCE : 0) + (isOrder && numbered ? origin.file : 0),
      group: isOrder && event.orderId !== undefined ? `${event.orderId}\u0001${item.productId}` : undefined,
      timeMs,
      payload: {
        event: event.items.length === 1 ? event : { ...event, items: [item] },
        returned,
        failed,
        cancelsOrder,
        isWhole,
        state: fields.state as string | undefined,
        isRefund: fields.isRefund as boolean | undefined,
      },
    };
  });
}

export type EventRowMaker = (record: ReadValues, origin: RowOrigin) => StagedRow<EventRow>[];

/** Turns a file's record into rows to stage: none if it is a crawler's. Throws the reason for a bad one. */
export function createEventRowMaker({ calendar, clock }: Ledger): EventRowMaker {
  const readRow = createRowReader(calendar);

  const rowsOf = (fields: Fields, origin: RowOrigin, items: Fields[], orderIdMayBeUnknown = false) => {
    const nowMs = clock();
    const event = readRow(fields, items, nowMs);
    if (event === 'ignored') return [];
    if (event.type === 'cancel' && orderIdMayBeUnknown) event.orderIdMayBeUnknown = true;
    if (
      event.type === 'order' &&
      (fields.priceIsOptional || items.every((item) => item.returned || item.failed))
    )
      event.priceIsOptional = true;
    if (fields.eventId !== undefined)
      return stagedRows(event, digest(eventIdentity(event)), false, origin, fields, items);

    // A time just ahead counts as now, but the row must be known by the time that it states.
    const statedMs =
      event.occurredAtMs < nowMs
        ? event.occurredAtMs
        : readInstant('occurredAt', fields.occurredAt as string | number, calendar);
    event.eventId = digest(contentOf(event, statedMs));
    return stagedRows(event, event.eventId, true, origin, fields, items);
  };

  return (record, origin) => {
    const { fields } = record;
    const { type } = fields;
    throwFaults(record, type);
    if (fields.occurredAt === undefined) throw new InputError('occurredAt is missing');
    if (type !== 'order' && type !== 'cancel') return rowsOf(fields, origin, []);

    const items = itemsOf(record).map((item) =>
      item === record ? fields : { returned: fields.returned, ...item.fields },
    );
    if (items.some((item) => item.productId === undefined)) {
      if ((type === 'cancel' || fields.cancelsOrder) && items[0] === fields)
        return rowsOf(
          { ...madePositive(fields), ...(fields.cancelsOrder ? NO_LINE : {}), type: 'cancel' },
          origin,
          [],
        );
      throw new InputError('productId is missing');
    }
    const flat = madePositive(fields);
    if (type === 'cancel') return rowsOf(flat, origin, items.map(madePositive));
    if (items[0] === fields && !isNegative(fields)) return rowsOf(fields, origin, items);
    const sold = items.filter((item) => !isNegative(item));
    const sentBack = items.filter(isNegative).map(madePositive);
    return [
      ...(sold.length > 0 ? rowsOf(flat, origin, sold) : []),
      ...(sentBack.length > 0 ? rowsOf({ ...flat, type: 'cancel' }, origin, sentBack, true) : []),
    ];
  };
}
