import { expect, test } from 'vitest';
import { event, startShop, views } from './support/shop.ts';

const YESTERDAY = { occurredAt: '2026-04-09T12:00+09:00' };
const TOMORROW = '2026-04-11T00:00+09:00';
const marks = ({ list }) =>
  list.map(
    ({ productId, pinned, filled }) => productId + (pinned ? ' pinned' : '') + (filled ? ' filled' : ''),
  );

test('TRENDING lists what rose beyond chance, steepest first, and follows new events', async () => {
  const shop = await startShop();
  await shop.send(
    views('new', 12, YESTERDAY),
    views('big', 4000, YESTERDAY),
    views('falling', 50, YESTERDAY),
  );
  await shop.send(views('new', 220), views('big', 4300), views('falling', 20), views('noise', 2));
  const trending = { ranking: 'TRENDING' };
  expect(await shop.scores(trending)).toEqual([
    ['new', expect.closeTo(13.656, 3)],
    ['big', expect.closeTo(3.293, 3)],
  ]);
  await shop.send(views('noise', 14), views('big', 300, YESTERDAY));
  await expect.poll(() => shop.ids(trending)).toEqual(['new', 'noise']);
  await shop.putProducts({ productId: 'new', hidden: true });
  await expect.poll(() => shop.ids(trending)).toEqual(['noise']);
  await expect(shop.ids({ ...trending, period: 'MONTHLY' })).rejects.toThrow(
    'the choices are HOURLY, DAILY, WEEKLY',
  );
});

test('previousRank is the place a day before, an hour before, or in the previous calendar period', async () => {
  const shop = await startShop();
  await shop.send(
    views('a', 2, YESTERDAY),
    views('b', 1, YESTERDAY),
    views('c', 1, { occurredAt: '2026-04-10T14:00+09:00' }),
  );
  await shop.send(views('b', 9), views('c', 5), views('a', 1));
  const moves = async (query) =>
    (await shop.scored(query)).list.map((entry) => [entry.productId, entry.previousRank]);
  expect(await moves({})).toEqual([
    ['b', 2],
    ['c', null],
    ['a', 1],
  ]);
  expect(await moves({ period: 'HOURLY' })).toEqual([
    ['b', null],
    ['c', 1],
    ['a', null],
  ]);
  expect(await moves({ period: 'WEEKLY' })).toEqual([
    ['b', 2],
    ['c', null],
    ['a', 1],
  ]);
  expect(await moves({ period: 'WEEKLY', date: 'today' })).toEqual([
    ['b', null],
    ['c', null],
    ['a', null],
  ]);
});

test('fill takes wider audiences, then longer periods, and never another category', async () => {
  const shop = await startShop();
  await shop.putProducts(
    ['own', 'women', 'anyone', 'older', 'gone'].map((productId) => ({
      productId,
      categories: ['bags'],
      soldOut: productId === 'gone',
    })),
  );
  const own = { gender: 'F', age: 'TEENS' };
  await shop.send(
    views('own', 1, own),
    views('women', 2, { gender: 'F' }),
    views('anyone', 3),
    views('older', 9, { ...own, ...YESTERDAY }),
    views('gone', 9),
    views('shoe', 9),
  );
  const query = { ...own, category: 'bags' };
  expect(marks(await shop.scored(query))).toEqual(['own']);
  expect(marks(await shop.scored({ ...query, fill: true }))).toEqual([
    'own',
    'women filled',
    'anyone filled',
    'older filled',
  ]);
  expect(await shop.get('/rankings', { ...query, fill: true, size: 2, page: 2 })).toMatchObject({
    list: [{ rank: 3, productId: 'anyone', filled: true }, { rank: 4 }],
    pagination: { hasNext: false, next: null },
  });
});

test('following next on a board that keeps turning over serves each product once, on any replica', async () => {
  const shop = await startShop();
  const replica = await startShop({ roles: ['bff'], environment: shop.environment });
  const ids = Array.from({ length: 950 }, (_, index) => `p${index}`);
  const sell = (productIds, unitPrice) =>
    shop.send(productIds.map((id, index) => event('order', id, { unitPrice: unitPrice + index })));
  await sell(ids, 1);
  await shop.scored({ ranking: 'SALES' });
  const served = [];
  for (let cursor = '', turn = 1; cursor !== null; turn++) {
    const { list, pagination } = await (turn % 2 ? shop : replica).get('/rankings', {
      ranking: 'SALES',
      size: 100,
      cursor,
    });
    served.push(...list);
    cursor = pagination.next;
    await sell(
      ids.filter((_, index) => index % 7 === turn % 7),
      1000 * turn,
    );
    await shop.scored({ ranking: 'SALES' });
  }
  expect(served.map((entry) => entry.productId).sort()).toEqual(ids.sort());
  expect(served.map((entry) => entry.rank)).toEqual(ids.map((_, index) => index + 1));

  const { next } = (await shop.get('/rankings', { ranking: 'SALES' })).pagination;
  await expect(shop.ids({ cursor: next })).rejects.toThrow('cursor belongs to another board');
  await expect(shop.ids({ ranking: 'SALES', cursor: next.slice(0, -9) })).rejects.toThrow(
    'cursor is not one that bestboard gave',
  );
});

test("ranks come in bulk, and a product's best places across its categories", async () => {
  const shop = await startShop();
  await shop.putProducts(
    { productId: 'tote', categories: ['women/bags', 'sale'] },
    { productId: 'dress', categories: ['women'] },
    { productId: 'secret', hidden: true },
  );
  await shop.send(views('secret', 9), views('hat', 3), views('dress', 2), views('tote', 1));
  await shop.scored();
  const list = [
    { productId: 'tote', rank: 3 },
    { productId: 'secret', rank: null },
    { productId: 'nothing', rank: null },
  ];
  const productIds = list.map((entry) => entry.productId);
  expect(await shop.get('/ranks', { productId: productIds })).toMatchObject({ list });
  expect((await shop.call('POST', '/api/v1/ranks', { body: { productIds } })).data).toMatchObject({ list });
  await expect(shop.get('/ranks', { productId: Array(101).fill('a') })).rejects.toThrow('100');
  expect((await shop.get('/products/tote/places')).places).toEqual([
    { category: 'sale', rank: 1 },
    { category: 'women/bags', rank: 1 },
    { category: 'women', rank: 2 },
    { category: 'ALL', rank: 3 },
  ]);
});

test('a half-life lets recent events win, and keeps halving as time passes', async () => {
  const config = {
    rankings: { HOT: { algorithms: { fresh: { weights: { views: 1 }, halfLifeHours: 2 } } } },
  };
  const shop = await startShop({ config });
  await shop.send(views('old', 10, { occurredAt: '2026-04-10T11:10+09:00' }), views('new', 3));
  expect(await shop.scores()).toEqual([
    ['new', 3],
    ['old', 2.5],
  ]);
  shop.setNow('2026-04-10T17:00+09:00');
  await shop.send(views('old', 1));
  expect(await shop.scores()).toEqual([
    ['old', 2.25],
    ['new', 1.5],
  ]);
  expect(await shop.scores({ payload: '{"weights": {"views": 1}}' })).toEqual([
    ['old', 11],
    ['new', 3],
  ]);
});

test('a pin holds its place on the chosen boards between its times, and changes are recorded', async () => {
  const shop = await startShop();
  await shop.putProducts({ productId: 'promo' }, { productId: 'a' });
  await shop.send(views('a', 3), views('b', 2), views('c', 1));
  const pin = await shop.admin('POST', '/pins', {
    productId: 'promo',
    place: 2,
    period: 'DAILY',
    endsAt: TOMORROW,
  });
  await shop.admin('POST', '/pins', {
    productId: 'a',
    place: 9,
    startsAt: '2026-04-10T16:00',
    endsAt: '2026-04-10T17:00',
  });
  await expect.poll(async () => marks(await shop.get('/rankings'))).toEqual(['a', 'promo pinned', 'b', 'c']);
  expect(marks(await shop.scored({ period: 'WEEKLY' }))).toEqual(['a', 'b', 'c']);
  expect(marks(await shop.scored({ date: 'yesterday' }))).toEqual([]);

  shop.setNow('2026-04-10T16:00+09:00');
  await expect
    .poll(async () => marks(await shop.get('/rankings')))
    .toEqual(['b', 'promo pinned', 'c', 'a pinned']);
  expect(
    (await shop.get('/ranks', { productId: ['a', 'b', 'c', 'promo'] })).list.map((entry) => entry.rank),
  ).toEqual([1, 2, 3, null]);
  expect([(await shop.get('/products/a')).rank, (await shop.get('/products/promo')).rank]).toEqual([1, null]);
  expect((await shop.get('/products/promo/places')).places).toEqual([]);
  await shop.admin('PATCH', '/products/promo', { soldOut: true });
  expect(marks(await shop.scored())).toEqual(['b', 'c', 'a pinned']);

  await shop.admin('DELETE', `/pins/${pin.id}`);
  expect(await shop.admin('GET', '/pins')).toMatchObject({
    pins: [{ productId: 'a' }],
    changes: [{ action: 'removed', pin }, { action: 'created' }, { action: 'created', pin }],
  });
  await expect(
    shop.admin('POST', '/pins', { productId: 'typo', place: 1, endsAt: TOMORROW }),
  ).rejects.toThrow('no product "typo"');
  await expect(
    shop.admin('POST', '/pins', { productId: 'a', place: 1, endsAt: '2026-04-01' }),
  ).rejects.toThrow('endsAt must be');
});

test("explain gives each signal's count, weight and share, and the history", async () => {
  const shop = await startShop();
  await shop.send(
    views('a', 10, YESTERDAY),
    views('a', 2),
    event('order', 'a', { unitPrice: 5 }),
    views('b', 20),
  );
  const explained = await shop.admin('GET', '/products/a/explain?date=today');
  expect(explained).toMatchObject({ rank: 2, score: 1, variant: 'people' });
  expect(explained.signals.filter((signal) => signal.points)).toEqual([
    { signal: 'viewers', count: 2, counted: 3, weight: 0.1, points: 0.3, share: 0.3 },
    { signal: 'buyers', count: 1, counted: 1, weight: 0.7, points: 0.7, share: 0.7 },
  ]);
  expect(explained.history.flatMap(({ signals }) => signals.views || [])).toEqual([2]);
  const { history } = await shop.admin('GET', '/products/a/explain?period=WEEKLY');
  expect(history.map((bucket) => bucket.points)).toEqual([0, 0, 0, 0, 0, 1, 0.9]);
  expect(history.at(-1)).toMatchObject({
    from: '2026-04-09T15:00:00.000Z',
    signals: { views: 2, revenue: 5 },
  });
});
