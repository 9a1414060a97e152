import { expect, test } from 'vitest';
import { Calendar, createEventReader } from '../src/index.ts';

const nowMs = Date.parse('2026-04-11T00:00:00Z');
const read = (raw, fieldNames = {}, typeNames = {}) =>
  createEventReader({ typeNames, fieldNames }, new Calendar('Asia/Seoul'))(raw, { nowMs });
const TIME = '2026-04-10T06:04:05Z';
const view = { eventId: 'e', type: 'view', productId: 'p', occurredAt: TIME };
const { eventId, type, ...rest } = view;

test.each([
  { eventId, eventType: 'PRODUCT_VIEWED', payload: rest },
  { eventId, eventType: 'ProductViewedEvent', payload: JSON.stringify(rest) },
  { EventType: 'product.viewed', Data: { eventId, ...rest } },
  { eventId, eventType: type, timestamp: nowMs, payload: { ...rest, type: 'PHYSICAL' } },
  { eventId, type, timestamp: TIME, payload: { productId: 'p', createdAt: '2020-01-01' } },
  { specversion: '1.0', id: eventId, type, time: TIME, data: { id: 'other', productId: 'p' } },
  { schema: null, payload: { op: 'c', before: null, after: { event_id: eventId, type, payload: rest } } },
  { ...view, data: '{not JSON', payload: 7 },
  { ...view, data: { productId: 'other' } },
])('%j is the plain event', (raw) => expect(read(raw)).toEqual(read(view)));

test("an id outside CloudEvents is not taken for the event's, and envelopes have limits", () => {
  expect(() => read({ id: 7, type, payload: rest })).toThrow('eventId: is missing');
  const wrapped = (depth) => (depth === 0 ? view : { payload: wrapped(depth - 1) });
  expect(read(wrapped(4))).toEqual(read(view));
  expect(() => read(wrapped(5))).toThrow('type is missing');
  expect(() => read({ payload: `{${' '.repeat(1e6)}}` })).toThrow('longer than the limit');
});

test("a shop's type is not confused with one that it only resembles", () => {
  expect(read({ ...view, type: 'VIEW' }, {}, { ViewEvent: 'ignore' })).toEqual(read(view));
});

test.each([
  [{ 'product.id': 'productId' }, { Product: { ID: 'p' } }],
  [{ 'product.id': 'productId' }, { 'product.id': 'p' }],
  [{ 'product.id': 'productId' }, { productId: 'other', payload: { product: { id: 'p' } } }],
  [{ 'payload.product.id': 'productId' }, { payload: '{"product": {"id": "p"}}' }],
  [{ 'ecommerce.products.0.sku': 'productId' }, { ecommerce: { products: [{ sku: 'p' }, { sku: 'q' }] } }],
  [{ 'product.id': 'productId' }, { productId: 'p', product: null }],
])('the names %j find the product in %j', (fieldNames, fields) => {
  expect(read({ eventId, type, occurredAt: TIME, ...fields }, fieldNames)).toEqual(read(view));
});

test.each(['', 'order.lines.', 'order.lines[].'])('a path to an item may start with "%s"', (start) => {
  const fieldNames = {
    'meta.id': 'eventId',
    'order.id': 'orderId',
    'order.lines': 'items',
    [`${start}product.id`]: 'productId',
    [`${start}price.amount`]: 'unitPrice',
  };
  const lines = [{ product: { id: 7 }, qty: 2, price: { amount: '9.50' } }];
  expect(read({ meta: { id: 'e' }, type: 'order', order: { id: 'o', lines } }, fieldNames)).toMatchObject({
    eventId: 'e',
    orderId: 'o',
    items: [{ productId: '7', quantity: 2, unitPrice: 9.5 }],
  });
});

test.each([
  ['2026-04-10T15:04:05.120+09:00[Asia/Seoul]', '06:04:05.120'],
  ['2026-04-10T15:04+09:00[GMT+09:00]', '06:04:00'],
  ['2026-04-10T06:04:05Z[UTC]', '06:04:05'],
  ['2026-04-10T07:04:05[Europe/London]', '06:04:05'],
  [[2026, 4, 10, 15, 4, 5, 12_000_000], '06:04:05.012'],
  [[2026, 4, 10, 15, 4, 5], '06:04:05'],
  [[2026, 4, 10, 15, 4], '06:04:00'],
  [[2026, 4, 11], '15:00:00'],
  [1775801045.12, '06:04:05.120'],
  [1775801045120000, '06:04:05.120'],
  ['1775801045120500000', '06:04:05.120'],
  [{ epochSecond: 1775801045, nano: 120_000_000 }, '06:04:05.120'],
  [{ seconds: 1775801045, nanos: 0 }, '06:04:05'],
])('the time %j is %s UTC', (time, clock) => {
  const ms = Date.parse(`2026-04-10T${clock}Z`);
  expect(read({ ...view, type: 'order', occurredAt: time, updatedAt: time })).toMatchObject({
    occurredAtMs: ms,
    updatedAtMs: ms,
  });
});

test.each([
  [[2026, 2, 30, 1, 1], 'is not a time'],
  [[2026, 4, 10, 15, 4, 5, 1e9], 'is not a time'],
  [[1970, 1, 1, 0, 0], 'before 1973'],
  [[2026, 4], 'cannot be a list'],
  [{ seconds: 0 }, 'is not a time'],
  ['2026-04-10T07:04[Mars/Olympus]', 'unknown time zone'],
  [20260410150405, 'in the future'],
  ['20260410150405123', 'in the future'],
])('the time %j is refused', (occurredAt, reason) => {
  expect(() => read({ ...view, occurredAt })).toThrow(reason);
});
