import { readAge, readGender } from '../audience.ts';
import { readId, readOptionalId } from '../ids.ts';
import { InputError } from '../input-error.ts';
import { type Calendar, MINUTE_MS } from '../time/calendar.ts';
import { readInstant } from '../time/instant.ts';
import { quote, unknownChoice, validate } from '../validation.ts';
import { type EventInput, eventSchema, MAX_ITEMS_PER_EVENT } from './event-schema.ts';
import { EVENT_TYPES, type EventType, type Item, type ShopEvent } from './shop-event.ts';
import { createFieldPicker, createTypeLookup, type EventFields, type ShopSpellings } from './spellings.ts';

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
}

/** Throws an `InputError` with the reason for a bad event. */
export type EventReader = (raw: unknown, arrival: Arrival) => ShopEvent | 'ignored';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function readNumber(field: string, value: string | number | undefined, max: number): number | undefined {
  if (value === undefined) return undefined;
  const number = typeof value === 'number' || /^\d+(\.\d+)?$/.test(value) ? Number(value) : Number.NaN;
  if (number >= 0 && number <= max) return number;
  throw new InputError(`${field} ${quote(value)} is not a number from 0 to ${max}`);
}

function readItem(input: Pick<EventInput, 'productId' | 'quantity' | 'unitPrice'>): Item {
  const quantity = readNumber('quantity', input.quantity, MAX_QUANTITY);
  if (quantity !== undefined && !(Number.isInteger(quantity) && quantity > 0)) {
    throw new InputError(`quantity ${quantity} is not a whole number above zero`);
  }
  const unitPrice = readNumber('unitPrice', input.unitPrice, MAX_AMOUNT);
  return { productId: readId('productId', input.productId), quantity, unitPrice };
}

function readTime(given: string | number | undefined, arrival: Arrival, calendar: Calendar): number {
  if (given === undefined) return Math.min(arrival.sentAtMs ?? arrival.nowMs, arrival.nowMs);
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
  if (fields.orderId !== undefined && !isSale) fields.orderId = undefined;
  if (fields.items !== undefined && !isSale) fields.items = undefined;
}

export function createEventReader(spellings: ShopSpellings, calendar: Calendar): EventReader {
  const pickFields = createFieldPicker(spellings);
  const typeNamed = createTypeLookup(spellings);

  return (raw, arrival) => {
    if (!isObject(raw)) throw new InputError('an event must be a JSON object');
    const fields = pickFields(raw);
    fields.type ??= arrival.typeName;
    if (fields.type === undefined)
      throw new InputError(`type is missing; the choices are ${EVENT_TYPES.join(', ')}`);
    const type = typeof fields.type === 'string' ? typeNamed(fields.type) : undefined;
    if (!type) throw unknownChoice('type', fields.type, EVENT_TYPES);
    if (type === 'ignore') return 'ignored';
    forgetUnused(fields, type);
    if (Array.isArray(fields.items) && fields.items.length <= MAX_ITEMS_PER_EVENT) {
      fields.items = fields.items.map((item) => {
        if (!isObject(item)) return item;
        const { productId, quantity, unitPrice } = pickFields(item);
        // A cancel is valued at its line's price, so whatever price it carries does not matter.
        return { productId, quantity, unitPrice: type === 'order' ? unitPrice : undefined };
      });
    }

    const input = validate(eventSchema, fields);
    const eventId = readId('eventId', input.eventId);
    const occurredAtMs = readTime(input.occurredAt, arrival, calendar);
    const userId = readOptionalId('userId', input.userId);
    const sessionId = readOptionalId('sessionId', input.sessionId);
    const gender = input.gender === undefined ? undefined : readGender(input.gender);
    const age = input.age === undefined ? undefined : readAge(input.age);
    if (type !== 'order' && type !== 'cancel') {
      const productId = readId('productId', input.productId);
      return { type, eventId, occurredAtMs, userId, sessionId, gender, age, productId };
    }

    const orderId = readOptionalId('orderId', input.orderId);
    const entries = input.items?.length ? input.items : input.productId === undefined ? [] : [input];
    if (entries.length === 0 && type === 'order') throw new InputError('an order needs a productId or items');
    if (entries.length === 0 && orderId === undefined) {
      throw new InputError('a cancel needs an orderId or a productId');
    }
    const items = entries.map(readItem);
    return { type, eventId, occurredAtMs, userId, sessionId, gender, age, orderId, items };
  };
}
