import { allLanes, LaneView } from '@bestboard/boards';
import { foldLog } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { keysOf, redisAt } from './support/faults.ts';
import { event, startShop, views } from './support/shop.ts';

const at = (time) => ({ occurredAt: `${time}+09:00` });

test('rolling windows hold their buckets and move with the clock', async () => {
  const shop = await startShop({ now: '2026-04-10T23:57:00+09:00' });
  const edges = {
    HOURLY: ['2026-04-10T23:00:00', '2026-04-10T22:59:59'],
    DAILY: ['2026-04-10T00:00:00', '2026-04-09T23:59:59'],
    WEEKLY: ['2026-04-04T00:00:00', '2026-04-03T23:59:59'],
    MONTHLY: ['2026-03-12T00:00:00', '2026-03-11T23:59:59'],
  };
  for (const [period, [inside, outside]] of Object.entries(edges)) {
    await shop.send(
      event('view', `${period}-in`, at(inside)),
      event('view', `${period}-out`, at(outside)),
      event('view', `${period}-now`),
    );
  }
  const own = async (period) =>
    (await shop.scores({ period })).map(([id]) => id).filter((id) => id.startsWith(period));
  for (const period of Object.keys(edges))
    expect(await own(period)).toEqual([`${period}-now`, `${period}-in`]);
  shop.setNow('2026-04-11T00:00:01+09:00');
  for (const period of Object.keys(edges)) expect(await own(period)).toEqual([`${period}-now`]);
});

test('a calendar day carries a tenth of the day before, for POPULARITY alone', async () => {
  const shop = await startShop();
  await shop.send(
    views('a', 30, at('2026-04-08T12:00')),
    views('a', 20, at('2026-04-09T12:00')),
    views('b', 1),
    event('like', 'a', at('2026-04-09T12:00')),
  );
  expect(await shop.scores({ date: 'today' })).toEqual([
    ['a', 0.22],
    ['b', 0.1],
  ]);
  expect(await shop.scores({ date: 'yesterday' })).toEqual([['a', 2.5]]);
  expect(await shop.scores({ date: 'today', ranking: 'LIKE' })).toEqual([]);
  expect(await shop.scores({ date: '20260412', period: 'WEEKLY' })).toEqual([
    ['a', 5.2],
    ['b', 0.1],
  ]);
});

test('hours, days and weeks are rolled up in Redis, and windows come from them without PostgreSQL totals', async () => {
  const shop = await startShop({ now: '2026-04-12T23:58:00+09:00' });
  await shop.send(views('a', 3), views('b', 2, at('2026-04-07T10:00')));
  await shop.scored();
  const view = new LaneView((await shop.shop.redis())(), allLanes(shop.ledger.boardSpace)[0]);
  const redis = redisAt();
  const bucket = async (name) =>
    (await redis.zrevrange(`${view.keys.prefix}bucket:${name}:views`, 0, -1, 'WITHSCORES')).join(' ');
  await expect.poll(async () => (await view.buckets()).some(({ grain }) => grain === 'week')).toBe(true);

  // From here on, whatever is loaded from PostgreSQL comes out empty.
  await foldLog(shop.ledger);
  await shop.ledger.db.deleteFrom('totals').execute();
  shop.setNow('2026-04-13T00:01:00+09:00');
  await expect.poll(() => bucket('week:20260405T1500Z')).toBe('a 3 b 2');
  expect(await bucket('day:20260411T1500Z')).toBe('a 3');
  expect(await bucket('hour:20260412T1400Z')).toBe('a 3');
  expect(await shop.scores({ period: 'MONTHLY', algorithm: 'log' })).toEqual([
    ['a', 0.3],
    ['b', 0.2],
  ]);
});

test('a product takes its history to wherever the catalogue puts it now', async () => {
  const shop = await startShop();
  await shop.send(views('bag', 3), views('boot', 2), views('stray', 1));
  await shop.putProducts(
    { productId: 'bag', name: '가방', categories: ['women/bags', 'women/sale'] },
    { productId: 'boot', categories: ['men/shoes'] },
  );
  expect(await shop.scores({ category: 'women' })).toEqual([['bag', 0.3]]);
  expect((await shop.scored()).list.map(({ product }) => product?.name ?? null)).toEqual([
    '가방',
    null,
    null,
  ]);
  expect((await shop.scored()).list[2].product).toBeNull();

  await shop.putProducts({ productId: 'bag', categories: ['men/bags'] });
  await expect.poll(() => shop.ids({ category: 'men' })).toEqual(['bag', 'boot']);
  expect(await shop.scores({ category: 'women' })).toEqual([]);
  expect(await shop.scores({ category: ['men/shoes', 'women'] })).toEqual([['boot', 0.2]]);
  expect(await shop.get('/facets')).toMatchObject({
    categories: [{ path: 'men', productCount: 2, children: [{ id: 'bags' }, { id: 'shoes' }] }],
  });
});

test('hidden and sold-out products leave no gap, however far down a board is read', async () => {
  const shop = await startShop({ config: { public: { places: null } } });
  const ids = Array.from({ length: 1500 }, (_, index) => `p${index}`);
  await shop.send(ids.map((id, index) => event('order', id, { unitPrice: 2000 - index })));
  const sales = { ranking: 'SALES' };
  expect(await shop.scores({ ...sales, size: 1 })).toEqual([['p0', 2000]]);
  for (let from = 0; from < 300; from += 100) {
    await shop.putProducts(
      ids
        .slice(from, from + 100)
        .map((productId, index) => ({ productId, [index % 2 ? 'hidden' : 'soldOut']: true })),
    );
    expect((await shop.scored({ ...sales, size: 100 })).list.map(({ productId }) => productId)).toEqual(
      ids.slice(from + 100, from + 200),
    );
  }
  expect((await shop.scored({ ...sales, size: 2, page: 600 })).list).toMatchObject([
    { rank: 1199, productId: 'p1498' },
    { rank: 1200 },
  ]);
  expect(await shop.get('/products/p1499', sales)).toMatchObject({ rank: 1200, product: null });
  expect(await shop.get('/products/p2', sales)).toMatchObject({ rank: null, product: { soldOut: true } });
  expect(await shop.get('/products/p2', { ...sales, includeSoldOut: true })).toMatchObject({ rank: 2 });
  expect((await shop.call('GET', '/api/v1/products/p1')).status).toBe(404);
});

test('an algorithm added to the config file has all of history at once', async () => {
  const before = await startShop();
  await before.send(event('cart', 'a', at('2026-04-02T10:00')), views('b', 2));
  await before.stop();
  const config = { rankings: { WANTED: { algorithms: { carts: { weights: { carts: 2.5, views: -1 } } } } } };
  const after = await startShop({ config, environment: before.environment });
  expect(await after.scores({ period: 'MONTHLY' })).toEqual([['a', 2.5]]);
});

test("a board's head stays exact and short while tied products pour in, and after its leaders fall", async () => {
  const shop = await startShop();
  const likes = new Map();
  const send = async (type, numbers, userId) => {
    const ids = numbers.map((number) => `p${number}`);
    await shop.send(ids.map((productId) => event(type, productId, { userId })));
    for (const id of ids) likes.set(id, (likes.get(id) ?? 0) + (type === 'like' ? 1 : -1));
    const best = [...likes].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? 1 : -1)).slice(0, 100);
    expect(await shop.scores({ size: 100 })).toEqual(best.map(([id, count]) => [id, count / 5]));
  };
  const numbers = (from, count) => Array.from({ length: count }, (_, index) => from + index);

  // A few at a time are trimmed away in Redis, and many at once have the board cut again.
  for (const [from, count] of [
    [100, 100],
    [200, 70],
    [270, 70],
    [340, 600],
  ])
    await send('like', numbers(from, count), 'u1');
  await send('like', numbers(100, 150), 'u2');
  const redis = redisAt();
  const [board] = await keysOf(redis, shop, '{POPULARITY:ALL:ALL}:board:DAILY:viewers*top128');
  expect(await redis.zcard(board)).toBeLessThanOrEqual(160);
  await send('unlike', numbers(130, 120), 'u2');
});
