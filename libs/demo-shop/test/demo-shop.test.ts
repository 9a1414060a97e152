import { DAY_MS, HOUR_MS, MINUTE_MS, readProduct, trendScore } from '@bestboard/ranking';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import {
  BOOSTED,
  drawPicture,
  findProduct,
  inventVisitor,
  PRODUCTS,
  respondToList,
  trafficBetween,
} from '../src/index.ts';

const START_MS = Date.parse('2026-04-10T00:07:00+09:00');
const WORTH_OF_ORDER = { people: () => 1, log: Math.log1p, linear: (won) => won };

/** The listed products under a POPULARITY algorithm, best first. Hardly anyone repeats, so `count` is as `people`. */
function rank(events, algorithm) {
  const scores = new Map();
  const add = (id, score) => scores.set(id.split('-')[0], (scores.get(id.split('-')[0]) ?? 0) + score);
  const cancelled = new Set(events.filter(({ type }) => type === 'cancel').map(({ orderId }) => orderId));
  for (const { type, productId, items, orderId } of events) {
    if (type === 'view' || type === 'like') add(productId, type === 'view' ? 0.1 : 0.2);
    if (type === 'order' && !cancelled.has(orderId))
      add(items[0].productId, 0.7 * WORTH_OF_ORDER[algorithm](items[0].quantity * items[0].unitPrice));
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .map(([id]) => findProduct(id))
    .filter(({ listing }) => !listing.soldOut && !listing.hidden);
}

const leaders = (events) =>
  Object.keys(WORTH_OF_ORDER).map((algorithm) => rank(events, algorithm)[0].behaviour);
const LEADERS = ['much-viewed', 'cheap-hit', 'expensive-steady'];

test('the catalogue is valid and varied', () => {
  const listings = PRODUCTS.map(({ listing }) => listing);
  expect(listings.map(readProduct)).toEqual(listings);
  expect(listings).toHaveLength(320);
  expect(new Set(PRODUCTS.map(({ behaviour }) => behaviour)).size).toBe(6);
  for (const field of ['soldOut', 'hidden', 'variantIds'])
    expect(listings.some((listing) => listing[field])).toBe(true);
  expect(listings.some(({ name }) => /\p{Script=Hangul}/u.test(name))).toBe(true);
});

test('every picture is well-formed', () => {
  for (const picture of PRODUCTS.map(drawPicture)) {
    expect(picture).not.toMatch(/undefined|NaN|=""/);
    expect(() => new SaxesParser().write(picture).close()).not.toThrow();
  }
});

test('traffic is the same however time is cut', () => {
  const cutMs = START_MS + 11 * MINUTE_MS + 1;
  const pieces = [...trafficBetween(START_MS, cutMs), ...trafficBetween(cutMs, START_MS + HOUR_MS)];
  const sorted = (events) => events.map((event) => JSON.stringify(event)).sort();
  expect(pieces.length).toBeGreaterThan(500);
  expect(sorted(pieces)).toEqual(sorted(trafficBetween(START_MS, START_MS + HOUR_MS)));
});

test.each([0, 3, 7, 10, 13, 17, 20, 23])(
  'at %i o’clock each algorithm has its own leader, and products trend',
  (hour) => {
    const nowMs = START_MS + hour * (37 * DAY_MS + HOUR_MS);
    const today = trafficBetween(nowMs - 23 * HOUR_MS, nowMs);
    expect(leaders(today)).toEqual(LEADERS);
    expect(rank(today, 'people').slice(1, 5)).toContain(BOOSTED);
    const honest = today.filter(({ userId }) => !/^member-\d/.test(userId));
    expect(rank(honest, 'people').slice(0, 100)).not.toContain(BOOSTED);

    const yesterday = trafficBetween(nowMs - 47 * HOUR_MS, nowMs - 24 * HOUR_MS);
    const count = (events, id) => events.filter(({ productId }) => productId === id).length;
    const trending = PRODUCTS.filter(
      ({ behaviour, productId: id }) =>
        behaviour === 'rising' && trendScore(count(today, id), count(yesterday, id)) > 0,
    );
    expect(trending.length).toBeGreaterThan(3);
  },
);

test('tastes differ by gender and age', () => {
  const events = trafficBetween(START_MS - DAY_MS, START_MS);
  const top = (gender, age) =>
    rank(
      events.filter((event) => event.gender === gender && event.age === age),
      'people',
    ).slice(0, 5);
  const young = top('F', 'TEENS');
  expect(top('M', 'TEENS')).not.toEqual(young);
  expect(top('F', 'FIFTIES').filter((product) => young.includes(product)).length).toBeLessThan(3);
});

test.each([2, 14])(
  'at %i o’clock visitors buy most from the list of log, and even five crowds leave the leaders in place',
  (hour) => {
    const nowMs = START_MS + hour * (DAY_MS + HOUR_MS);
    const day = trafficBetween(nowMs - 23 * HOUR_MS, nowMs);
    const [people, log, linear] = Object.keys(WORTH_OF_ORDER).map((algorithm) => {
      const listFor = (gender) =>
        rank(
          day.filter((event) => event.gender === gender),
          algorithm,
        ).map(({ productId }) => productId);
      const lists = { F: listFor('F'), M: listFor('M') };
      const visitors = Array.from({ length: 3000 }, (_, n) => inventVisitor(`${algorithm} ${hour} ${n}`));
      return visitors.map((visitor) => respondToList(visitor, lists[visitor.audience.gender], nowMs));
    });
    const buyers = (visits) => visits.filter((events) => events.some(({ type }) => type === 'order')).length;
    expect(buyers(log)).toBeGreaterThan(2 * Math.max(buyers(people), buyers(linear)));
    expect(leaders([day, people, log, linear].flat(2))).toEqual(LEADERS);
  },
);
