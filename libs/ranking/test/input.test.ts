import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  Calendar,
  createEventReader,
  exactWeights,
  readConfig,
  readProduct,
  trendScore,
} from '../src/index.ts';

const nowMs = Date.parse('2026-04-10T06:30:00Z');
const spellings = {
  typeNames: { LikeAddedEvent: 'like' },
  fieldNames: { priceAtOrder: 'unitPrice' },
} as const;
const read = (raw, arrival = {}) =>
  createEventReader(spellings, new Calendar('Asia/Seoul'))(raw, { nowMs, ...arrival });
const view = { eventId: 'e', type: 'view', productId: 'p' };

describe('events', () => {
  test("a shop's own spellings are read, and unknown fields are left behind", () => {
    const raw = {
      EVENT_ID: 7,
      eventType: 'Order_Created',
      createdAt: '2026-04-10 15:00',
      cardNo: '4111',
      items: [{ product_id: 3, price: 1, priceAtOrder: '2.5' }],
    };
    expect(read(raw)).toEqual({
      type: 'order',
      eventId: '7',
      occurredAtMs: nowMs - 1_800_000,
      items: [{ productId: '3', unitPrice: 2.5 }],
      isFlat: false,
    });
    expect(
      read({ eventId: 1, productId: 2 }, { typeName: 'likeaddedevent', sentAtMs: nowMs - 5 }),
    ).toMatchObject({
      type: 'like',
      occurredAtMs: nowMs - 5,
    });
  });

  test('up to five minutes ahead counts as now', () => {
    expect(read({ ...view, occurredAt: nowMs + 300_000 })).toMatchObject({ occurredAtMs: nowMs });
  });

  test.each([
    [19, 'TEENS'],
    [20, 'TWENTIES'],
    ['49', 'FORTIES'],
    [97, 'FIFTIES'],
    ['thirties', 'THIRTIES'],
    [0, 'ALL'],
    [-3, 'ALL'],
    [{}, 'ALL'],
  ])('age %j is %s', (age, band) => expect(read({ ...view, age })).toMatchObject({ age: band }));

  test.each([
    [[], 'must be a JSON object'],
    [{ ...view, eventId: undefined }, 'eventId: is missing'],
    [{ ...view, type: 'veiw' }, 'unknown type "veiw"; the choices are view, cart'],
    [{ ...view, productId: '' }, 'productId is missing'],
    [{ ...view, productId: 'a\0b' }, 'control character'],
    [{ ...view, productId: '\ud800' }, 'not valid UTF-8'],
    [{ ...view, productId: '가'.repeat(86) }, 'longer than 256 bytes'],
    [{ ...view, userId: 2 ** 53 }, 'too large to be exact'],
    [{ ...view, userId: true }, 'userId: cannot be true'],
    [{ ...view, occurredAt: nowMs + 300_001 }, 'more than 5 minutes in the future'],
    [{ ...view, type: 'order', quantity: 0 }, 'is not 0.001 or more'],
    [{ ...view, type: 'order', unitPrice: -1 }, 'unitPrice -1 is not a number from 0'],
    [{ eventId: 1, type: 'order', items: [{}] }, 'items.0.productId: is missing'],
    [{ eventId: 1, type: 'cancel' }, 'needs an orderId or a productId'],
  ])('%j is refused: %s', (raw, reason) => expect(() => read(raw)).toThrow(reason));
});

test.each([
  [{ productId: 1, soldout: true }, 'unknown field "soldout"; the choices are productId'],
  [{ productId: 1, url: ' java\tscript:alert(1)' }, 'url: must be an http or https address'],
  [{ productId: 1, categories: ['/'] }, 'must have from 1 to 10 steps'],
  [{ productId: 1, categories: ['a/b/c/d/e/f/g/h/i/j/k'] }, 'must have from 1 to 10 steps'],
  [{ productId: 1, name: 'a\0' }, 'name: holds a NUL'],
])('the product %j is refused: %s', (raw, reason) => expect(() => readProduct(raw)).toThrow(reason));

describe('config', () => {
  const shipped = JSON.parse(
    readFileSync(new URL('../../../config/bestboard.json', import.meta.url), 'utf8'),
  );
  const withWeights = (weights) => ({ rankings: { HOT: { algorithms: { mine: { weights } } } } });

  test("a shop's file changes only what it names", () => {
    const config = readConfig(shipped, { retention: { eventIdDays: 7 } });
    expect(config.retention).toEqual({ ...shipped.retention, eventIdDays: 7 });
    expect(config.rankings.POPULARITY).toMatchObject({ defaultAlgorithm: 'people', carryOver: 0.1 });
  });

  test.each([
    [
      withWeights({ veiws: 1 }),
      'rankings.HOT.algorithms.mine.weights: unknown field "veiws"; the choices are views',
    ],
    [withWeights({ views: 0 }), 'one weight must be above zero'],
    [withWeights({ views: 1e-7 }), 'at most 6 decimals'],
    [withWeights({ views: 1e6, revenue: 1e-6 }), 'too far apart'],
    [{ rankings: { hot: {} } }, 'a name is capitals'],
    [{ corsOrigins: ['shop.example'] }, 'corsOrigins.0: must be like https://shop.example'],
  ])('%j is refused: %s', (own, reason) => expect(() => readConfig(shipped, own)).toThrow(reason));
});

test('weights become the smallest whole numbers in the same proportion', () => {
  expect(exactWeights({ views: 0.1, likes: 0.2, orders: 0.7 })).toEqual({
    weights: { views: 1, likes: 2, orders: 7 },
    pointValue: 0.1,
  });
  expect(exactWeights({ views: 0.1, revenue: 0.7 })).toEqual({
    weights: { views: 1000, revenue: 7 },
    pointValue: 0.0001,
  });
});

test('a trend is a rise that chance does not explain', () => {
  expect(trendScore(220, 12)).toBeCloseTo(13.656, 3);
  expect(trendScore(4300, 4000)).toBeCloseTo(3.293, 3);
  expect([trendScore(2, 0), trendScore(10, 400), trendScore(4, 0)]).toEqual([0, 0, 2]);
});

test.each(['a b/c', ' a b/c', 'a b /c', 'a b/\u3000c', 'a b//c', '/a b/c', 'a b/c/'])(
  'the category %j is a b/c',
  (path) => {
    expect(readProduct({ productId: 1, categories: [path, 'a b/c'] })).toEqual({
      productId: '1',
      categories: ['a b/c'],
    });
  },
);

test.each(['ALL', 'ALL/women', ' ALL / women/bags'])('the category %j would hide the real ALL', (path) => {
  expect(() => readProduct({ productId: 'p', categories: [path] })).toThrow('"ALL" is taken');
});

test('a field that does not count for the type cannot spoil the event', () => {
  const price = { amount: 10, currency: 'KRW' };
  const sale = { eventId: 'e', orderId: 'o', price };
  expect(read({ ...view, price, quantity: true, orderId: {}, items: [{ name: 'x' }] })).toEqual(read(view));
  expect(read({ ...sale, type: 'cancel', items: [{ productId: 'p', price }] })).toMatchObject({
    items: [{ productId: 'p', unitPrice: undefined }],
  });
  expect(read({ ...sale, type: 'order', items: [{ productId: 'p', price: 3 }] })).toMatchObject({
    items: [{ unitPrice: 3 }],
  });
  expect(() => read({ ...sale, type: 'order', productId: 'p' })).toThrow('unitPrice');
});
