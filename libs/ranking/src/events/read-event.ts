import { z } from 'zod';
import { readAge, readGender } from '../audience.ts';
import { readId, readIdOrNone, readRealId } from '../ids.ts';
import { InputError } from '../input-error.ts';
import { type Calendar, MINUTE_MS } from '../time/calendar.ts';
import { EARLIEST_MS, readInstant } from '../time/instant.ts';
import { fromJavaTime } from '../time/java-time.ts';
import { isObject, orInputError, quote, unknownChoice, validate } from '../validation.ts';
import { isCrawler } from './crawlers.ts';
import { type EventInput, eventSchema, MAX_ITEMS_PER_EVENT } from './event-schema.ts';
import { EVENT_TYPES, type EventType, type Item, type Route, type ShopEvent } from './shop-event.ts';
import {
  createFieldPicker,
  createItemPicker,
  createTypeLookup,
  type EventFields,
  type ShopSpellings,
} from './spellings.ts';

const MAX_AHEAD_MS = 5 * MINUTE_MS;
export const MAX_QUANTITY = 1e9;
export const MAX_AMOUNT = 1e12;

/** How an event came in. */
export interface Arrival {
  nowMs: number;
  /** Stands in for a missing `occurredAt`: a Kafka record's time. */
  sentAtMs?: number | undefined;
  /** Stands in for a missing `type`: a Kafka record's `eventType` header. */
  typeName?: string | undefined;
  /** Stands in for a missing `eventId`: a Kafka record's header. */
  eventId?: string | undefined;
  route?: Route | undefined;
}

/** Throws an `InputError` with the reason for a bad event. */
export type EventReader = (raw: unknown, arrival: Arrival) => ShopEvent | 'ignored';

function readNumber(field: string, value: string | number | undefined, max: number): number | undefined {
  if (value === undefined) return undefined;
  const number = typeof value === 'number' || /^\d+(\.\d+)?$/.test(value) ? Number(value) : Number.NaN;
  if (number >= 0 && number <= max) return number;
  throw new InputError(`${field} ${quote(value)} is not a number from 0 to ${max}`);
}

export function readItem(
  input: NonNullable<EventInput['items']>[number] | EventInput,
  mayBeZero: boolean,
): Item {
  const given = readNumber('quantity', input.quantity, MAX_QUANTITY);
  const quantity = given === undefined || Number.isInteger(given) ? given : Number(given.toFixed(3));
  if (quantity === 0 && !mayBeZero) throw new InputError(`quantity ${given} is not 0.001 or more`);
  return {
    productId: readRealId('productId', input.productId),
    lineId: readIdOrNone('lineId', input.lineId),
    quantity,
    unitPrice: readNumber('unitPrice', input.unitPrice, MAX_AMOUNT),
  };
}

function readCurrency(given: string | undefined): string | undefined {
  const code = readIdOrNone('currency', given)?.trim().toUpperCase();
  if (code === undefined || /^[A-Z]{3}$/.test(code)) return code;
  throw new InputError(`currency ${quote(given)} is not an ISO 4217 code such as KRW`);
}

/** It only puts edits in order, and arrival can do that too, so one that cannot be read does not cost the sale. */
function readUpdateTime(given: unknown, calendar: Calendar): number | undefined {
  if (given === undefined) return undefined;
  const ms = orInputError(() => readInstant('updatedAt', fromJavaTime(given) as string | number, calendar));
  return ms instanceof InputError ? undefined : ms;
}

function readTime(given: string | number | undefined, arrival: Arrival, calendar: Calendar): number {
  if (given === undefined) {
    const { nowMs, sentAtMs = nowMs } = arrival;
    return sentAtMs < EARLIEST_MS ? nowMs : Math.min(sentAtMs, nowMs);
  }
  const ms = readInstant('occurredAt', given, calendar);
  if (ms > arrival.nowMs + MAX_AHEAD_MS) {
    throw new InputError(`occurredAt ${quote(given)} is more than 5 minutes in the future`);
  }
  return Math.min(ms, arrival.nowMs);
}

/** A field that does not count must not spoil its event: a view whose price is an object is still a view. */
function forgetUnused(fields: EventFields, type: EventType): void {
  const isSale = type === 'order' || type === 'cancel';
  const hasItems = isSale && Array.isArray(fields.items) && fields.items.length > 0;
  if (fields.unitPrice !== undefined && (type !== 'order' || hasItems)) fields.unitPrice = undefined;
  if (fields.quantity !== undefined && (!isSale || hasItems)) fields.quantity = undefined;
  if (fields.lineId !== undefined && (!isSale || hasItems)) fields.lineId = undefined;
  if (fields.currency !== undefined && type !== 'order') fields.currency = undefined;
  if (fields.orderId !== undefined && !isSale) fields.orderId = undefined;
  if (fields.items !== undefined && !isSale) fields.items = undefined;
}

/** Some shops name the currency on each item. */
function takeCurrency(order: EventFields, currency: unknown): void {
  order.currency ??= currency;
  if (String(order.currency).toUpperCase() !== String(currency).toUpperCase())
    throw new InputError(
      `an order has one currency, not both ${quote(order.currency)} and ${quote(currency)}`,
    );
}

export function createEventReader(spellings: ShopSpellings, calendar: Calendar): EventReader {
  const pickFields = createFieldPicker(spellings);
  const pickItem = createItemPicker(spellings);
  const typeNamed = createTypeLookup(spellings);
  const schema = z.compile(eventSchema);

  return (raw, arrival) => {
    if (!isObject(raw)) throw new InputError('an event must be a JSON object');
    const fields = pickFields(raw);
    fields.type ??= arrival.typeName;
    fields.eventId ??= arrival.eventId;
    if (fields.type === undefined)
      throw new InputError(`type is missing; the choices are ${EVENT_TYPES.join(', ')}`);
    const type = typeof fields.type === 'string' ? typeNamed(fields.type) : undefined;
    if (!type) throw unknownChoice('type', fields.type, EVENT_TYPES);
    if (type === 'ignore') return 'ignored';
    if ((type === 'view' || type === 'cart') && isCrawler(fields.isBot, fields.userAgent)) return 'ignored';
    forgetUnused(fields, type);
    if (typeof fields.occurredAt === 'object') fields.occurredAt = fromJavaTime(fields.occurredAt);
    if (Array.isArray(fields.items) && fields.items.length <= MAX_ITEMS_PER_EVENT) {
      fields.items = fields.items.map((item) => {
        if (!isObject(item)) return item;
        const { productId, lineId, quantity, unitPrice, currency } = pickItem(item);
        if (type === 'order' && currency !== undefined) takeCurrency(fields, currency);
        // A cancel is valued at its line's price, so whatever price it carries does not matter.
        return { productId, lineId, quantity, unitPrice: type === 'order' ? unitPrice : undefined };
      });
    }

    // Checking alone copies nothing. Only a fault needs the parse, which describes it.
    const input = z.validate(schema, fields) ? (fields as EventInput) : validate(eventSchema, fields);
    const orderId = readIdOrNone('orderId', input.orderId);
    // Under a placeholder, different events would pass for one. An order's own id prevents that.
    const eventId = (type === 'order' && orderId ? readId : readRealId)('eventId', input.eventId);
    const occurredAtMs = readTime(input.occurredAt, arrival, calendar);
    const userId = readIdOrNone('userId', input.userId);
    const sessionId = readIdOrNone('sessionId', input.sessionId);
    const gender = input.gender === undefined ? undefined : readGender(input.gender);
    const age = input.age === undefined ? undefined : readAge(input.age);
    const { route } = arrival;
    if (type !== 'order' && type !== 'cancel') {
      const productId = readRealId('productId', input.productId);
      return { type, eventId, occurredAtMs, route, userId, sessionId, gender, age, productId };
    }

    const isFlat = !input.items?.length;
    const entries = input.items?.length ? input.items : input.productId === undefined ? [] : [input];
    if (entries.length === 0 && type === 'order') throw new InputError('an order needs a productId or items');
    if (entries.length === 0 && orderId === undefined) {
      throw new InputError('a cancel needs an orderId or a productId');
    }
    if (entries.length === 0 && (Number(input.quantity ?? 0) !== 0 || readIdOrNone('lineId', input.lineId))) {
      throw new InputError(
        'a cancel with a quantity or a lineId needs its productId. To cancel the whole order, leave them out',
      );
    }
    // An edit takes a line out of its order by giving it a quantity of 0.
    const items = entries.map((entry) =>
      readItem(entry, type === 'order' && !isFlat && orderId !== undefined),
    );
    if (type === 'cancel')
      return { type, eventId, occurredAtMs, route, userId, sessionId, gender, age, orderId, items };
    return {
      type,
      eventId,
      occurredAtMs,
      route,
      userId,
      sessionId,
      gender,
      age,
      orderId,
      items,
      isFlat,
      updatedAtMs: readUpdateTime(input.updatedAt, calendar),
      currency: readCurrency(input.currency),
    };
  };
}
