import { startRedisCluster } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { differencesIn, during, keysOf, redisAt } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { ownRedis, page, redisStatus, urlWithRules } from './support/redis.ts';
import { ADMIN_KEY, event, search, startShop, views } from './support/shop.ts';

const MB = 2 ** 20;
const DAY_MS = 86_400_000;
const NOW_MS = Date.parse('2026-04-10T15:30+09:00');
const NO_INFO = '~bestboard:* +@all -@dangerous';

const dateOf = (daysAgo) => new Date(NOW_MS - daysAgo * DAY_MS).toISOString().slice(0, 10);
const read = (shop, query, key = undefined) => shop.call('GET', `/api/v1/rankings?${search(query)}`, { key });

/** Sets `maxmemory` so far above what is stored, leaving out what Redis is about to free by itself. */
async function leaveRoom(server, bytes) {
  await expect.poll(() => server.command('INFO', 'memory')).toContain('lazyfree_pending_objects:0');
  const buffers = [...(await server.command('CLIENT', 'LIST')).matchAll(/ qbuf-free=(\d+)/g)];
  const usedBytes = Number(/used_memory:(\d+)/.exec(await server.command('INFO', 'memory'))[1]);
  const storedBytes = buffers.reduce((rest, [, free]) => rest - Number(free), usedBytes);
  await server.command('CONFIG', 'SET', 'maxmemory', storedBytes + bytes);
}

/** The same before the reserve begins. Ballast makes that far larger than Redis' passing buffers. */
async function leaveRoomAndReserve(server, bytes) {
  await server.command('SETRANGE', 'ballast', 100 * MB, '-');
  await leaveRoom(server, bytes);
  const [, maxBytes] = await server.command('CONFIG', 'GET', 'maxmemory');
  await server.command('CONFIG', 'SET', 'maxmemory', Math.round((maxBytes * 8) / 7));
}

/** Long ids, so that few events fill a Redis: a product takes about 300 bytes in each sorted set. */
const crowd = (count, fields = {}) =>
  Array.from({ length: count }, (_, index) => event('view', `p${index}`.padEnd(128, '-'), fields));

/** Each of the days from 35 days ago, which no rolling window reaches, has a crowd and a leader of its own. */
async function startShopWithHistory(REDIS_URL, dayCount, crowdSize) {
  const shop = await startShop({ environment: { REDIS_URL } });
  const days = Array.from({ length: dayCount }, (_, index) => 35 + index);
  await shop.send(views('a', 2, { gender: 'F' }), views('b', 1));
  for (const daysAgo of days) {
    const fields = { occurredAt: NOW_MS - daysAgo * DAY_MS };
    await shop.send(crowd(crowdSize, fields), views(`leader-${daysAgo}`, 9, fields));
  }
  await shop.scored();
  return { shop, days };
}

const LIVE_BOARDS = '{POPULARITY:*}:board:[DM]*LY:viewers*top128';

/** Those that were marked and have never left Redis since, and how often a lane had to start. */
async function liveBoardsIn(redis, shop) {
  const boards = [];
  for (const key of await keysOf(redis, shop, LIVE_BOARDS)) if ((await redis.ttl(key)) > 0) boards.push(key);
  return { boards: boards.sort(), lanesOpened: await metricOf(shop, 'bestboard_lanes_opened_total') };
}

/** A board that is given up comes back under the same key, but without its expiry. */
async function markLiveBoards(redis, shop) {
  for (const key of await keysOf(redis, shop, LIVE_BOARDS)) await redis.expire(key, 86_400);
  return liveBoardsIn(redis, shop);
}

async function expectDay(shop, daysAgo, key = undefined) {
  const { data, meta } = await read(shop, { date: dateOf(daysAgo), size: 1 }, key);
  expect(data?.list[0].productId, meta.message).toBe(`leader-${daysAgo}`);
}

test.each([
  ['INFO', '~* +@all'],
  ['only its refusals', NO_INFO],
])('past dates take turns in a small Redis, judged by %s, and live boards stay', async (_, rules) => {
  const server = await ownRedis();
  const { shop, days } = await startShopWithHistory(await urlWithRules([server], rules), 14, 1500);
  const redis = redisAt(server.url);
  await shop.scored({ gender: 'F' });
  await shop.scored({ period: 'MONTHLY' });
  const before = await markLiveBoards(redis, shop);
  expect(before.boards).toHaveLength(3);
  await (rules === NO_INFO ? leaveRoom : leaveRoomAndReserve)(server, 2 * MB);

  let sent = 0;
  const readAll = async () => {
    await Promise.all(days.slice(0, 10).map((daysAgo) => expectDay(shop, daysAgo)));
    for (const daysAgo of days.slice(10)) await expectDay(shop, daysAgo, ADMIN_KEY);
  };
  await during(readAll(), async () => {
    await shop.send(views('a', 1, { gender: 'F' }));
    expect(await shop.scores({ gender: 'F' })).toEqual([['a', (2 + ++sent) / 10]]);
  });

  expect(await metricOf(shop, 'bestboard_boards_shed_total')).toBeGreaterThan(5);
  expect(await liveBoardsIn(redis, shop)).toEqual(before);
  if (rules !== NO_INFO) expect(await server.command('INFO', 'errorstats')).not.toContain('OOM');
  expect(await differencesIn(shop)).toEqual([]);
});

test('a Redis that is full at the start is freed, coldest first, also for the other pipeline', async () => {
  const server = await ownRedis();
  const { shop: earlier, days } = await startShopWithHistory(await urlWithRules([server], NO_INFO), 7, 1500);
  const redis = redisAt(server.url);
  await earlier.scored({ gender: 'F' });
  for (const daysAgo of days) await expectDay(earlier, daysAgo);
  await earlier.stop();
  await leaveRoom(server, -MB / 2);

  const shop = await startShop({ environment: earlier.environment });
  await shop.send(views('c', 3));
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  await expect.poll(() => redisStatus(shop)).toEqual({ name: 'Redis', state: 'up' });
  expect(await keysOf(redis, shop, '{POPULARITY:F:ALL}:board:DAILY:*')).toHaveLength(1);

  // SALES has nothing of its own to give up.
  await server.command('CONFIG', 'SET', 'maxmemory', 0);
  const order = { occurredAt: NOW_MS - 100 * DAY_MS, type: 'order', quantity: 1, unitPrice: 1 };
  await shop.send(crowd(2500, order).map((each, index) => ({ ...each, orderId: `o${index}` })));
  for (const daysAgo of days) await shop.scored({ date: dateOf(daysAgo) });
  await leaveRoom(server, MB / 4);
  expect((await shop.scored({ ranking: 'SALES', date: dateOf(100), size: 1000, page: 2 })).list).toHaveLength(
    1000,
  );
  expect(await differencesIn(shop)).toEqual([]);
});

test('a board that cannot fit gets a 503 that says so, and costs the live boards nothing', async () => {
  const server = await ownRedis();
  const { shop } = await startShopWithHistory(await urlWithRules([server], NO_INFO), 1, 9000);
  const redis = redisAt(server.url);
  await shop.send(crowd(9000, { occurredAt: NOW_MS - 20 * DAY_MS }));
  await shop.scored({ gender: 'F' });
  await shop.scored({ period: 'MONTHLY' });
  const before = await markLiveBoards(redis, shop);
  // Buckets can be given up too, so they are not counted as used.
  await expect.poll(() => keysOf(redis, shop, '{POPULARITY:ALL:ALL}:bucket:week:*:viewers')).not.toEqual([]);
  let bucketBytes = 0;
  for (const key of await keysOf(redis, shop, '*:bucket:*')) bucketBytes += await redis.memory('USAGE', key);
  await leaveRoom(server, MB - bucketBytes);
  await expect.poll(() => keysOf(redis, shop, '*:bucket:*')).toEqual([]);
  await leaveRoom(server, MB);
  await shop.scored();

  // Each needs a board of every product.
  const tooLarge = [{ date: dateOf(35) }, { period: 'MONTHLY' }].map((query) => ({
    ...query,
    size: 1000,
    page: 3,
  }));
  for (const reply of await Promise.all(tooLarge.map((query) => read(shop, query, ADMIN_KEY))))
    expect(reply).toMatchObject({ status: 503, meta: { message: expect.stringContaining('maxmemory') } });
  await shop.send(views('c', 3, { gender: 'F' }));
  expect((await shop.scores({ gender: 'F' }))[0]).toEqual(['c', 0.3]);
  expect(await liveBoardsIn(redis, shop)).toEqual(before);
  await expect.poll(() => redisStatus(shop)).toEqual({ name: 'Redis', state: 'up' });
  expect(await differencesIn(shop)).toEqual([]);
});

test('in a cluster, only the full node gives up boards', async () => {
  const { nodes, stop } = await startRedisCluster();
  onTestFinished(() => stop());
  const { shop, days } = await startShopWithHistory(await urlWithRules(nodes, NO_INFO), 4, 1500);
  for (const daysAgo of days) await expectDay(shop, daysAgo);
  for (const gender of ['F', 'M']) await shop.scored({ gender, date: dateOf(35) });
  for (const age of ['TWENTIES', 'THIRTIES']) await shop.scored({ age, date: dateOf(35) });
  const datedOn = async (node) =>
    (
      await Promise.all(
        (await keysOf(redisAt(node.url), shop, '*:boards')).map((key) => node.command('HKEYS', key)),
      )
    )
      .flat()
      .filter((name) => /,2026/.test(name)).length;
  const before = await Promise.all(nodes.map(datedOn));
  const full = nodes[before.indexOf(Math.max(...before))];
  expect(before.filter((count) => count > 0).length).toBeGreaterThan(1);

  await leaveRoom(full, -MB / 2);
  await shop.send(views('c', 3));
  await expect.poll(() => datedOn(full)).toBeLessThan(Math.max(...before));
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  for (const [index, node] of nodes.entries())
    if (node !== full) expect(await datedOn(node)).toBe(before[index]);
  expect(await differencesIn(shop)).toEqual([]);
});

test('when others fill Redis, live boards go last, the front page stays, and all come back with the room', async () => {
  const server = await ownRedis();
  const { shop } = await startShopWithHistory(server.url, 0, 0);
  const redis = redisAt(server.url);
  await shop.scored({ gender: 'F' });
  await server.command('CONFIG', 'SET', 'maxmemory', 1);

  const [cold] = await Promise.all([
    read(shop, { gender: 'M' }),
    expect.poll(() => metricOf(shop, 'bestboard_boards_shed_total')).toBeGreaterThan(0),
  ]);
  expect(cold).toMatchObject({ status: 503, meta: { message: expect.stringContaining('maxmemory') } });
  await expect.poll(() => keysOf(redis, shop, '{POPULARITY:ALL:ALL}:board:MONTHLY:*')).toEqual([]);
  // This server has not read it before, so it comes from Redis.
  expect((await page(shop)).ids).toEqual(['a', 'b']);

  await shop.send(views('c', 3));
  await server.command('CONFIG', 'SET', 'maxmemory', 0);
  await expect.poll(() => page(shop, { period: 'MONTHLY' })).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  expect(await differencesIn(shop)).toEqual([]);
});

test('a long board that has no room for its successor is made again in its own place', async () => {
  const server = await ownRedis();
  const shop = await startShop({ environment: { REDIS_URL: server.url } });
  const fields = { occurredAt: NOW_MS - 20 * DAY_MS };
  await shop.send(crowd(9000, fields), views('leader', 3, fields));
  await shop.send(views('leaving', 9, { occurredAt: NOW_MS - 29 * DAY_MS }));
  const deepPage = async () => (await shop.scores({ period: 'MONTHLY', size: 1000, page: 10 })).length;
  expect(await deepPage()).toBe(2);
  await expect.poll(() => keysOf(redisAt(server.url), shop, '*:bucket:week:*:viewers')).not.toEqual([]);
  await leaveRoom(server, MB);

  shop.setNow(NOW_MS + DAY_MS);
  await expect.poll(deepPage).toBe(1);
  expect(await differencesIn(shop)).toEqual([]);
});

test('the status says so if Redis takes small writes, but the default boards cannot fit', async () => {
  const server = await ownRedis();
  const ingest = await startShop({ roles: ['ingest'], environment: { REDIS_URL: server.url } });
  await ingest.send(crowd(1100, { occurredAt: NOW_MS - DAY_MS }));
  await leaveRoomAndReserve(server, 0);
  const [, maxBytes] = await server.command('CONFIG', 'GET', 'maxmemory');
  // Within the reserve that even live boards leave.
  await server.command('CONFIG', 'SET', 'maxmemory', Math.round(maxBytes * (7 / 8) * (64 / 63)));
  const shop = await startShop({ environment: ingest.environment });
  await expect
    .poll(async () => (await redisStatus(shop)).detail)
    .toBe('cannot be written: its maxmemory leaves no room for the default boards');
  expect((await read(shop, {})).meta.message).toContain('maxmemory');
});

test("past dates evict none of a shop's own expiring keys", async () => {
  const server = await ownRedis({ 'maxmemory-policy': 'volatile-lru' });
  const { shop, days } = await startShopWithHistory(server.url, 8, 1500);
  await server.command('SET', 'session', 'x', 'EX', 86_400);
  await leaveRoomAndReserve(server, MB);
  for (const daysAgo of days) await expectDay(shop, daysAgo);
  expect(await metricOf(shop, 'bestboard_boards_shed_total')).toBeGreaterThan(0);
  expect(await server.command('GET', 'session')).toBe('x');
});
