import { afterAll, expect, test } from 'vitest';
import { encodeCursor, fingerprintOf } from '../services/bff/src/query/cursor.ts';
import { event, INGEST_KEY, search, startShop, views } from './support/shop.ts';

const byViews = { algorithms: { views: { weights: { views: 1 } } } };
const rankings = { SEEN: byViews, SECRET: { ...byViews, public: false } };
const shop = await startShop({ keepOpen: true, config: { rankings, public: { places: 3, days: 2 } } });
afterAll(() => shop.stop());

const IDS = ['a', 'b', 'c', 'd', 'e'];
const KEY = { authorization: `Bearer ${INGEST_KEY}` };
const on = (date) => ({ occurredAt: `${date}T12:00:00+09:00` });
await shop.putProducts(
  [...IDS, 'unlaunched'].map((productId) => ({
    productId,
    name: productId,
    categories: [productId === 'e' ? 'hats' : 'bags'],
  })),
);
// Today they rank a to e, and on the days before e to a.
await shop.send(
  IDS.flatMap((id, at) => [
    ...views(id, 5 - at),
    ...views(id, at + 1, on('2026-04-09')),
    ...views(id, at + 1, on('2026-04-08')),
  ]),
  event('view', 'a', { gender: 'F' }),
);
await shop.scored();

const refusal = (path, query) => shop.call('GET', `/api/v1${path}?${search(query)}`);
const fieldOf = async (field, query, headers) =>
  (await shop.get('/rankings', query, headers)).list.map((entry) => entry[field]);
const needsKey = (cause) => ({ status: 401, meta: { message: expect.stringContaining(cause) } });

test('a board ends at the public places, whoever read it first', async () => {
  expect([await shop.ids({}, KEY), await shop.ids(), await shop.ids({}, KEY)]).toEqual([
    IDS,
    ['a', 'b', 'c'],
    IDS,
  ]);
  expect([await shop.ids({ size: 9 }), await shop.ids({ size: 9 }, KEY)]).toEqual([['a', 'b', 'c'], IDS]);
  expect(await shop.get('/rankings', { size: 2, page: 2 })).toMatchObject({
    list: [{ rank: 3, productId: 'c' }],
    pagination: { hasNext: false, next: null },
  });
  expect(await shop.ids({ size: 3, page: 2 }, KEY)).toEqual(['d', 'e']);
  expect(await refusal('/rankings', { size: 3, page: 2 })).toMatchObject(needsKey('the first 3 places'));
  const body = { pageRequest: { size: 3, page: 2 } };
  expect((await shop.call('POST', '/api/v1/best/items', { body, key: INGEST_KEY })).status).toBe(200);
  expect(await shop.call('POST', '/api/v1/best/items', { body })).toMatchObject(needsKey('places'));
});

test('neither a cursor nor fill reaches further', async () => {
  const nextOf = async (size) => (await shop.get('/rankings', { size }, KEY)).pagination.next;
  expect(await shop.ids({ cursor: await nextOf(2) })).toEqual(['c']);
  expect(await refusal('/rankings', { cursor: await nextOf(3) })).toMatchObject(needsKey('places'));
  const board = JSON.stringify(['SEEN', 'DAILY', undefined, 'ALL', 'ALL', [], false]);
  const madeUp = encodeCursor({ offset: 2, size: 1000, served: ['b', 'c'].map(fingerprintOf) }, board);
  expect(await shop.ids({ cursor: madeUp })).toEqual(['a']);
  const thin = { gender: 'F', fill: true };
  expect([await shop.ids(thin, KEY), await shop.ids(thin)]).toEqual([IDS, ['a', 'b', 'c']]);
});

test('movement tells of no place or day that is not public', async () => {
  expect(await fieldOf('previousRank', { date: 'today' }, KEY)).toEqual([5, 4, 3, 2, 1]);
  expect(await fieldOf('previousRank', { date: 'today' })).toEqual([null, null, 3]);
  expect(await fieldOf('previousRank', { date: 'yesterday', size: 3 }, KEY)).toEqual([1, 2, 3]);
  expect(await fieldOf('previousRank', { date: 'yesterday', size: 3 })).toEqual([null, null, null]);
});

test('a product beyond the public places has no rank and no details', async () => {
  const nothing = { rank: null, product: null };
  expect(await shop.get('/products/c')).toMatchObject({ rank: 3, product: { name: 'c' } });
  expect(await shop.get('/products/d')).toMatchObject(nothing);
  expect(await shop.get('/products/d', {}, KEY)).toMatchObject({ rank: 4, product: { name: 'd' } });
  expect(await shop.get('/products/unlaunched')).toMatchObject(nothing);
  expect(await shop.get('/products/unlaunched', {}, KEY)).toMatchObject({
    rank: null,
    product: { name: 'unlaunched' },
  });
  const ranks = ({ list }) => list.map(({ rank }) => rank);
  expect(ranks(await shop.get('/ranks', { productId: IDS }))).toEqual([1, 2, 3, null, null]);
  const post = async (key) =>
    ranks((await shop.call('POST', '/api/v1/ranks', { key, body: { productIds: IDS } })).data);
  expect([await post(), await post(INGEST_KEY)]).toEqual([
    [1, 2, 3, null, null],
    [1, 2, 3, 4, 5],
  ]);
  expect((await shop.get('/products/e/places')).places).toEqual([{ category: 'hats', rank: 1 }]);
  expect((await shop.get('/products/e/places', {}, KEY)).places).toHaveLength(2);
});

test.each([
  [{ date: '2026-04-08' }, 'the last 2 days'],
  [{ date: '2026-04-08T23', period: 'HOURLY' }, 'the last 2 days'],
  [{ date: '2025-04-10', period: 'MONTHLY' }, 'the last 2 days'],
  [{ ranking: 'secret' }, 'this ranking'],
])('%j needs a key on every route', async (facets, cause) => {
  for (const [path, more] of [
    ['/rankings'],
    ['/products/a'],
    ['/products/a/places'],
    ['/ranks', { productId: 'a' }],
  ]) {
    await shop.get(path, { ...facets, ...more }, KEY);
    expect(await refusal(path, { ...facets, ...more }), path).toMatchObject(needsKey(cause));
  }
  const { date, period, ranking } = facets;
  const query = {
    facets: { periodFacetInput: { date, type: period }, rankingFacetInput: { type: ranking } },
  };
  for (const [path, body] of [
    ['/best/items', query],
    ['/ranks', { ...query, productIds: ['a'] }],
  ])
    expect(await shop.call('POST', `/api/v1${path}`, { body }), path).toMatchObject(needsKey(cause));
});

test('a ranking that is not public is not named either', async () => {
  expect((await shop.get('/facets', {}, KEY)).rankings).toEqual(['SEEN', 'SECRET']);
  expect(JSON.stringify(await shop.get('/facets'))).not.toContain('SECRET');
  expect((await refusal('/rankings', { ranking: 'x' })).meta.message).toMatch(/the choices are SEEN$/);
});

test('no shared cache may keep a keyed reply, or give a keyless one to a key', async () => {
  for (const path of ['/rankings', '/facets', '/products/d', '/products/d/places', '/ranks?productId=d']) {
    const headersOf = async (key) =>
      Object.fromEntries((await shop.call('GET', `/api/v1${path}`, { key })).headers);
    const vary = expect.stringContaining('authorization');
    expect(await headersOf(INGEST_KEY)).toMatchObject({ 'cache-control': 'private, no-cache', vary });
    expect(await headersOf()).toMatchObject({ 'cache-control': 'public, max-age=1', vary });
  }
});

test('by default 1,000 places and 62 days are public, and a day leaves them at midnight', async () => {
  const usual = await startShop();
  await usual.send(Array.from({ length: 1001 }, (_, at) => event('view', `p${at}`)));
  await usual.scored({ size: 1000 });
  const statusOf = async (query) => (await usual.call('GET', `/api/v1/rankings?${search(query)}`)).status;
  expect(await usual.get('/rankings', { size: 30, page: 34 })).toMatchObject({
    list: { length: 10 },
    pagination: { hasNext: false },
  });
  const queries = [{ page: 50 }, { page: 51 }, { date: '2026-02-08' }, { date: '2026-02-07' }];
  expect(await Promise.all(queries.map(statusOf))).toEqual([200, 401, 200, 401]);
  usual.setNow('2026-04-11T00:00:00+09:00');
  await expect.poll(() => statusOf({ date: '2026-02-08' })).toBe(401);
});

test('null lifts each limit, and a shop whose first ranking is not public is ready', async () => {
  const config = {
    rankings: { SECRET: rankings.SECRET, SEEN: byViews },
    public: { places: null, days: null },
  };
  const open = await startShop({ config });
  await open.putProducts({ productId: 'new', name: 'Tote' });
  await expect
    .poll(async () => (await open.get('/products/new', { ranking: 'SEEN' })).product?.name)
    .toBe('Tote');
  expect(await open.ids({ ranking: 'SEEN', page: 5000, date: '2001-01-01' })).toEqual([]);
  expect([
    (await open.call('GET', '/api/v1/rankings')).status,
    (await open.call('GET', '/readyz')).status,
  ]).toEqual([401, 200]);
});
