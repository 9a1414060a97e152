import { foldLog, prune } from '@bestboard/ledger';
import { DAY_MS, HOUR_MS, SIGNALS, sumOf } from '@bestboard/ranking';
import { randomLcg } from 'd3-random';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { ADMIN_KEY, event, INGEST_KEY, search, startShop, views } from './support/shop.ts';

const NOW_MS = Date.parse('2026-04-10T15:30:00+09:00');
const NOTHING = { points: 0, share: 0 };

const sharesOf = (shop, productId, query = {}) =>
  shop.admin('GET', `/products/${productId}/shoppers?${search(query)}`);
const listed = ({ list }) => list.map(({ id, points }) => [id, points]);
const order = (orderId, fields) => event('order', 'p1', { orderId, unitPrice: 10, ...fields });

test('shoppers come largest first, with the anonymous, the erased and the rest apart', async () => {
  const shop = await startShop();
  await shop.send(
    event('view', 'p1', { sessionId: 'guest' }),
    ['view', 'like'].map((type) => event(type, 'p1', { userId: 'fan', sessionId: 'fans-phone' })),
    order('o1', { userId: 'buyer' }),
    order('o2', { userId: 'buyer' }),
    order('o3', { userId: 'gone' }),
    order('o4', { userId: 'regrets' }),
    event('cancel', undefined, { orderId: 'o4' }),
    event('cart', 'p1', { userId: 'unweighed' }),
    event('view', 'p2', { userId: 'elsewhere' }),
    views('p1', 2),
  );
  await shop.admin('DELETE', '/shoppers/gone');

  const signals = (viewers, likes, buyers) => ({ viewers, likes, buyers });
  const shares = await sharesOf(shop, 'p1');
  expect(shares).toMatchObject({ productId: 'p1', variant: 'people', score: 2, points: 2 });
  expect(shares.list).toEqual([
    { id: 'buyer', kind: 'user', signals: signals(0, 0, 1), points: 0.7, share: 0.35 },
    { id: 'fan', kind: 'user', signals: signals(1, 1, 0), points: 0.3, share: 0.15 },
    { id: 'guest', kind: 'session', signals: signals(1, 0, 0), points: 0.1, share: 0.05 },
  ]);
  expect(shares).toMatchObject({
    others: { shoppers: 0, ...NOTHING },
    anonymous: { signals: signals(2, 0, 0), points: 0.2, share: 0.1 },
    erased: { shoppers: 1, signals: signals(0, 0, 1), points: 0.7 },
    untraced: NOTHING,
  });
  expect(JSON.stringify(shares)).not.toContain('gone');

  const first = await sharesOf(shop, 'p1', { size: 1, algorithm: 'count' });
  expect(listed(first)).toEqual([['buyer', 1.4]]);
  expect(first.others).toMatchObject({ shoppers: 2, points: 0.4 });
  expect(await sharesOf(shop, 'never-seen')).toMatchObject({ score: 0, list: [], anonymous: NOTHING });
});

test('carry-over and decay weigh each shopper as they weigh the board', async () => {
  const shop = await startShop();
  await shop.send(
    event('like', 'p1', { userId: 'now' }),
    event('like', 'p1', { userId: 'earlier', occurredAt: NOW_MS - 2 * HOUR_MS }),
    event('like', 'p1', { userId: 'yesterday', occurredAt: NOW_MS - DAY_MS - HOUR_MS }),
  );
  expect(listed(await sharesOf(shop, 'p1', { date: 'today' }))).toEqual([
    ['now', 0.2],
    ['earlier', 0.2],
    ['yesterday', 0.02],
  ]);
  const payload = JSON.stringify({ weights: { likes: 1 }, halfLifeHours: 1 });
  expect(listed(await sharesOf(shop, 'p1', { payload }))).toEqual([
    ['now', 1],
    ['earlier', 0.25],
  ]);
});

/** Few shoppers and orders over nine days, so that repeats, second sizes, late lines and returns all meet. */
function tangledEvents(random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: 1500 }, () => {
    const type = pick(['view', 'view', 'view', 'cart', 'like', 'unlike', 'order', 'order', 'cancel']);
    const who = Math.floor(random() * 12);
    const isSale = type === 'order' || type === 'cancel';
    return event(type, pick(['p1', 'p1-S', 'p1-M', 'p2']), {
      ...pick([
        { userId: `u${who}` },
        { sessionId: `s${who}` },
        { userId: `u${who}`, sessionId: `s${who}` },
        {},
      ]),
      occurredAt: NOW_MS - Math.floor(random() ** 3 * 9 * DAY_MS),
      gender: pick(['F', 'M', undefined]),
      age: pick([25, 35]),
      ...(isSale && {
        orderId: pick([`o${Math.floor(random() * 150)}`, undefined]),
        quantity: pick([1, 2, 0.5]),
      }),
      ...(type === 'order' && { unitPrice: pick([19.99, 5]) }),
    });
  });
}

test('on every kind of board the parts add up to its score, and none of it is untraced', async () => {
  const shop = await startShop();
  await shop.putProducts({ productId: 'p1', variantIds: ['p1-S'] });
  await shop.send(tangledEvents(randomLcg(7)));
  await foldLog(shop.ledger);
  await shop.putProducts({ productId: 'p1', variantIds: ['p1-S', 'p1-M'] });
  await shop.admin('POST', '/exclusions', { shoppers: ['u3', 's4'] });
  await expect.poll(async () => (await shop.admin('GET', '/exclusions')).list[0].state).toBe('applied');
  await shop.admin('DELETE', '/shoppers/u5');
  await shop.send(tangledEvents(randomLcg(8)).slice(0, 200));

  const everything = Object.fromEntries(SIGNALS.map((signal) => [signal, 1]));
  const scorings = [
    {},
    { algorithm: 'log' },
    { ranking: 'SALES' },
    { payload: JSON.stringify({ weights: everything }) },
    { payload: JSON.stringify({ weights: { ...everything, carts: -1 }, halfLifeHours: 5 }) },
  ];
  const facets = [
    {},
    { period: 'HOURLY' },
    { period: 'WEEKLY', gender: 'F' },
    { date: 'today' },
    { date: 'yesterday', age: 'TWENTIES' },
    { period: 'MONTHLY', date: 'today' },
  ];
  for (const query of scorings.flatMap((scoring) => facets.map((each) => ({ ...scoring, ...each })))) {
    const shares = await sharesOf(shop, 'p1', { ...query, size: 15 });
    const parts = [...shares.list, shares.others, shares.anonymous, shares.erased];
    const score = new Map(await shop.scores(query)).get('p1');
    const label = JSON.stringify(query);
    expect(
      sumOf(parts, (part) => part.points),
      label,
    ).toBeCloseTo(score, 8);
    expect(
      sumOf(parts, (part) => part.share),
      label,
    ).toBeCloseTo(1, 10);
    expect(shares.score, label).toBeCloseTo(score, 8);
    expect(Object.values(shares.untraced.signals).filter(Boolean), label).toEqual([]);
    expect(
      shares.list.toSorted((a, b) => b.points - a.points),
      label,
    ).toEqual(shares.list);
    expect(
      shares.list.filter(({ id }) => id === 'u3' || id === 's4'),
      label,
    ).toEqual([]);
  }
});

test('a trend gives its score, and the points of its own window', async () => {
  const shop = await startShop();
  await shop.send(
    views('p1', 7, { occurredAt: NOW_MS - 30 * HOUR_MS }),
    views('p1', 28),
    event('like', 'p1', { userId: 'fan' }),
  );
  const shares = await sharesOf(shop, 'p1', { ranking: 'TRENDING' });
  expect(await shop.scores({ ranking: 'TRENDING' })).toEqual([['p1', shares.score]]);
  expect(shares).toMatchObject({ points: 29, anonymous: { points: 28 }, list: [{ id: 'fan', points: 1 }] });
});

test('views that have left the journal are untraced, while likes and orders keep their shoppers', async () => {
  const shop = await startShop({ roles: ['ingest', 'bff'] });
  await shop.send(event('view', 'p1', { userId: 'u1' }), views('p1', 2), order('o1', { userId: 'u1' }));
  shop.setNow(NOW_MS + 120 * DAY_MS);
  await prune(shop.ledger);
  const shares = await sharesOf(shop, 'p1', { date: '2026-04-10' });
  expect(listed(shares)).toEqual([['u1', 0.7]]);
  expect(shares).toMatchObject({ score: 1, anonymous: NOTHING, untraced: { points: 0.3, share: 0.3 } });
});

test.each(['/products/p1/shoppers', '/suspects'])(
  '%s needs the admin key, and refuses what it cannot answer',
  async (path) => {
    const shop = await startShop();
    const ask = (query, key = ADMIN_KEY) =>
      shop.call('GET', `/api/v1/admin${path}?${search(query)}`, { key });
    expect((await ask({}, INGEST_KEY)).status).toBe(401);
    for (const [query, cause] of [
      [{ size: 10_001 }, 'size'],
      [{ period: 'YEARLY' }, 'period'],
      [{ algorithm: 'count', payload: '{}' }, 'either algorithm or payload'],
    ])
      expect(await ask(query)).toMatchObject({
        status: 400,
        meta: { message: expect.stringContaining(cause) },
      });

    await shop.send(views('p1', 1, { occurredAt: NOW_MS - 3 * DAY_MS }), views('p1', 1));
    const day = shop.ledger.calendar.dayOf(NOW_MS - 3 * DAY_MS);
    await shop.ledger.db
      .updateTable('journal')
      .set({ fact_count: 50_000_000 })
      .where('day', '=', day)
      .execute();
    expect(await ask({ period: 'WEEKLY' })).toMatchObject({
      status: 400,
      meta: { message: expect.stringMatching(/50000001 events.*shorter period/) },
    });
    expect((await ask({})).status).toBe(200);
  },
);

test('requests take turns beside ingest, and past twenty waiting they are refused', async () => {
  const shop = await startShop();
  await shop.send(event('view', 'p1', { userId: 'u1' }));
  const ask = () => shop.call('GET', '/api/v1/admin/products/p1/shoppers', { key: ADMIN_KEY });
  const replies = await shop.ledger.db.transaction().execute(async (trx) => {
    // This holds up whichever request is first, in the middle of its snapshot.
    await sql`lock table order_lines`.execute(trx);
    const asked = Array.from({ length: 22 }, ask);
    expect(await Promise.race(asked)).toMatchObject({
      status: 503,
      meta: { message: expect.stringContaining('waiting') },
    });
    expect(await shop.send(event('view', 'p1', { userId: 'u2' }))).toMatchObject({ accepted: 1 });
    return asked;
  });
  const answered = (await Promise.all(replies)).filter(({ status }) => status === 200);
  expect(answered.map(({ data }) => data.untraced.points)).toEqual(Array(21).fill(0));
});
