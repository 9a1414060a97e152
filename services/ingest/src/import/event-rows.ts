import { hash } from 'node:crypto';
import type { ReadValues } from '@bestboard/files';
import type { Ledger, RowOrigin, StagedRow } from '@bestboard/ledger';
import {
  createEventReader,
  createTypeLookup,
  EVENT_TYPES,
  eventIdentity,
  InputError,
  readInstant,
  type ShopEvent,
  type TypeMeaning,
  unknownChoice,
} from '@bestboard/ranking';

/** One row, or one item of a JSON record, as an event of its own. */
export interface EventRow {
  event: ShopEvent;
  /** The order's item was sent back. */
  returned?: boolean;
  /** Its record had `items`, and so says how the order stood, where flat rows only add up to that. */
  isWhole?: boolean;
}

type Fields = ReadValues['fields'];

/** Stands in while a row with no event id is validated. */
const NO_ID = '-';
const FIELDS_OF_ALL = ['eventId', 'type', 'occurredAt', 'productId', 'userId', 'sessionId'];
const FIELDS_OF_CANCELS = [...FIELDS_OF_ALL, 'orderId', 'lineId', 'items', 'quantity'];
const FIELDS_OF_ORDERS = [...FIELDS_OF_CANCELS, 'unitPrice', 'returned'];

const digest = (text: string) => hash('sha256', text, 'base64url').slice(0, 22);
const isNegative = (item: Fields) => typeof item.quantity === 'number' && item.quantity < 0;
const madePositive = (item: Fields) =>
  isNegative(item) ? { ...item, quantity: -Number(item.quantity) } : item;

/** The items of a record as read from a file. A flat row is its own one item. */
export function itemsOf(record: ReadValues): ReadValues[] {
  const items = record.fields.items as ReadValues[] | undefined;
  return items?.length ? items : [record];
}

/** An unreadable value spoils a row only if it counts: a view with the price "n/a" is still a view. */
function throwFaults(record: ReadValues, type: TypeMeaning | undefined): void {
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
  items: Fields[],
  isWhole: boolean,
): StagedRow<EventRow>[] {
  const timeMs = event.occurredAtMs;
  if (!('items' in event) || event.items.length === 0) {
    const section = event.type === 'cancel' ? 'cancel' : 'engagement';
    return [{ origin, section, key, numbered, timeMs, payload: { event } }];
  }
  const isOrder = event.type === 'order';
  const entriesByProduct = new Map<string, number>();
  return event.items.map((item, index) => {
    const entries = (entriesByProduct.get(item.productId) ?? 0) + 1;
    entriesByProduct.set(item.productId, entries);
    const returned = isOrder && items[index]?.returned === true;
    return {
      origin,
      section: event.type,
      key,
      part: [
        entries,
        item.productId,
        item.lineId,
        ...(isOrder ? [item.quantity, item.unitPrice, event.updatedAtMs] : []),
      ].join('\n'),
      numbered,
      // Of an older and a newer export, the one that has the mark is right.
      preferred: returned,
      group: isOrder && event.orderId !== undefined ? `${event.orderId}\u0001${item.productId}` : undefined,
      timeMs,
      payload: { event: { ...event, items: [item] }, returned, isWhole },
    };
  });
}

/** Turns a file's record into rows to stage: none if its type is one to ignore. Throws the reason for a bad one. */
export function createEventRowMaker({ config, calendar, clock }: Ledger, defaultType: string | undefined) {
  const readEvent = createEventReader(config.events, calendar);
  const typeNamed = createTypeLookup(config.events);
  if (defaultType !== undefined && !typeNamed(defaultType))
    throw unknownChoice('--type', defaultType, EVENT_TYPES);

  const rowsOf = (fields: Fields, origin: RowOrigin, items: Fields[], orderIdMayBeUnknown = false) => {
    const nowMs = clock();
    const event = readEvent(
      { eventId: NO_ID, ...fields, items },
      { nowMs, typeName: defaultType, route: 'file' },
    );
    if (event === 'ignored') return [];
    if (event.type === 'cancel' && orderIdMayBeUnknown) event.orderIdMayBeUnknown = true;
    const isWhole = Array.isArray(fields.items) && fields.items.length > 0;
    if (fields.eventId !== undefined)
      return stagedRows(event, digest(eventIdentity(event)), false, origin, items, isWhole);

    // A time just ahead counts as now, but the row must be known by the time that it states.
    const statedMs =
      event.occurredAtMs < nowMs
        ? event.occurredAtMs
        : readInstant('occurredAt', fields.occurredAt as string | number, calendar);
    event.eventId = digest(contentOf(event, statedMs));
    return stagedRows(event, event.eventId, true, origin, items, isWhole);
  };

  return (record: ReadValues, origin: RowOrigin): StagedRow<EventRow>[] => {
    const { fields } = record;
    const typeName = fields.type ?? defaultType;
    const type = typeof typeName === 'string' ? typeNamed(typeName) : undefined;
    if (type === 'ignore') return [];
    throwFaults(record, type);
    if (fields.occurredAt === undefined) throw new InputError('occurredAt is missing');
    if (type !== 'order' && type !== 'cancel') return rowsOf(fields, origin, []);

    const items = itemsOf(record).map((item) =>
      item === record ? fields : { returned: fields.returned, ...item.fields },
    );
    if (items.some((item) => item.productId === undefined)) {
      if (type === 'cancel' && items[0] === fields) return rowsOf(madePositive(fields), origin, []);
      throw new InputError('productId is missing');
    }
    const flat = madePositive(fields);
    if (type === 'cancel') return rowsOf(flat, origin, items.map(madePositive));
    const sold = items.filter((item) => !isNegative(item));
    const sentBack = items.filter(isNegative).map(madePositive);
    return [
      ...(sold.length > 0 ? rowsOf(flat, origin, sold) : []),
      ...(sentBack.length > 0 ? rowsOf({ ...flat, type: 'cancel' }, origin, sentBack, true) : []),
    ];
  };
}
