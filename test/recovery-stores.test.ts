import { rangeEnd } from '@bestboard/ledger';
import { controlRedis, Dice, startLossyProxy } from '@bestboard/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { differencesIn, during, keysOf, ownPostgres, postgresOf, redisAt } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { startModelRun } from './support/model-run.ts';
import { page, startSmallShop } from './support/redis.ts';
import { event, INGEST_KEY, startShop, views } from './support/shop.ts';

const server = await controlRedis({ tcp: true, settings: { 'enable-debug-command': 'local' } });
afterAll(() => server.stop());

test('while Redis is down, events are taken and the last boards are served, marked stale', async () => {
  const shop = await startSmallShop({ REDIS_URL: server.url });
  await server.kill();
  onTestFinished(() => server.start());

  expect((await shop.send(views('c', 3))).accepted).toBe(3);
  await expect.poll(() => page(shop)).toEqual({ ids: ['a', 'b'], stale: true });
  const neverRead = await shop.call('GET', '/api/v1/rankings?gender=F');
  expect([neverRead.status, neverRead.headers.get('retry-after')]).toEqual([503, '1']);

  await server.start();
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
});

test('a Redis that is emptied while no event comes is filled again, unasked', async () => {
  const shop = await startSmallShop({ REDIS_URL: server.url });
  const redis = redisAt(server.url);
  await redis.flushall();
  await expect.poll(() => keysOf(redis, shop, '*board:MONTHLY*')).not.toEqual([]);
  expect(await differencesIn(shop)).toEqual([]);
});

test('boards stay exact when Redis is emptied, rolled back, loses replies or runs out of memory', async () => {
  const proxy = await startLossyProxy(server.url);
  onTestFinished(() => proxy.close());
  const run = await startModelRun({ environment: { REDIS_URL: proxy.url } });
  const redis = redisAt(server.url);
  const dice = new Dice(1);
  const faults = {
    emptied: () => redis.flushall(),
    // No connection breaks, so only the fence can tell.
    rolledBack: () => redis.call('DEBUG', 'RELOAD', 'NOSAVE'),
    async losingReplies() {
      proxy.losesReplyTo = (request) => request.length > 1000 && dice.chance(0.2);
      await expect.poll(() => proxy.lostReplies).toBeGreaterThan(8);
      proxy.losesReplyTo = () => false;
    },
    async full() {
      await redis.config('SET', 'maxmemory', '1');
      await expect.poll(() => redis.info('errorstats')).toContain('errorstat_OOM');
      await redis.config('SET', 'maxmemory', '0');
    },
  };
  await run.feed(2000);
  await run.check();

  for (const fault of Object.values(faults)) {
    await redis.save();
    await run.feed(300);
    await run.shop.scored();
    await during(fault(), () => run.feed(100));
    await run.check();
  }
  expect(await differencesIn(run.shop)).toEqual([]);
});

test('a script that dies halfway is neither repeated nor left half done', async () => {
  const shop = await startSmallShop({ REDIS_URL: server.url });
  const redis = redisAt(server.url);
  const lastKey = async () => (await keysOf(redis, shop, '{POPULARITY:ALL:ALL}:board:MONTHLY:viewers*'))[0];
  await expect.poll(lastKey).toBeDefined();
  await expect.poll(() => keysOf(redis, shop, '*bucket:slot*views')).not.toEqual([]);
  // The script adds to the buckets, then fails on this key.
  await redis.set(await lastKey(), 'no sorted set');

  await shop.send(views('b', 4));
  for (const period of ['HOURLY', 'DAILY', 'MONTHLY'])
    expect(await shop.scores({ period })).toEqual([
      ['b', 0.5],
      ['a', 0.2],
    ]);
  expect(await redis.info('errorstats')).toContain('errorstat_WRONGTYPE');
  expect(await differencesIn(shop)).toEqual([]);
});

test('while PostgreSQL is down, reads go on and events get 503 with Retry-After', async () => {
  const postgres = await ownPostgres();
  const shop = await startSmallShop({ DATABASE_URL: postgres.url });
  const redis = redisAt();
  await expect.poll(() => keysOf(redis, shop, '*board:WEEKLY:*')).toHaveLength(1);
  await postgres.kill();

  const events = views('c', 3);
  const refusal = await shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: events });
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '1']);
  expect((await page(shop)).ids).toEqual(['a', 'b']);
  // Neither page is in this process' memory, and the second is not even cut in Redis.
  expect((await page(shop, { period: 'WEEKLY' })).ids).toEqual(['a', 'b']);
  expect((await page(shop, { includeSoldOut: true })).ids).toEqual(['a', 'b']);
  expect(await shop.call('GET', '/readyz')).toMatchObject({
    status: 200,
    data: { unwritable: ['PostgreSQL'] },
  });

  await postgres.start();
  await expect.poll(() => shop.send(events)).toMatchObject({ accepted: 3 });
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
});

test('small windows move by ZUNIONSTORE, even while PostgreSQL is down, and large ones come from its totals', async () => {
  const postgres = await ownPostgres();
  const shop = await startShop({
    now: '2026-04-10T23:58+09:00',
    environment: { DATABASE_URL: postgres.url },
  });
  const made = async (route) => (await metricOf(shop, 'bestboard_windows_made_total', route)) ?? 0;
  const leaders = async (period) => (await page(shop, { period, size: 2 })).ids;
  await shop.send(
    views('leaving', 3, { occurredAt: '2026-04-04T12:00+09:00' }),
    views('a', 2),
    views('b', 1),
  );
  await shop.scored({ period: 'WEEKLY' });
  await expect
    .poll(() => keysOf(redisAt(), shop, '{POPULARITY:ALL:ALL}:bucket:day:*:viewers'))
    .not.toEqual([]);
  await postgres.kill();

  shop.setNow('2026-04-11T00:20+09:00');
  await expect.poll(() => leaders('WEEKLY')).toEqual(['a', 'b']);
  expect(await made('union')).toBeGreaterThan(0);

  await postgres.start();
  const crowd = Array.from({ length: 3000 }, (_, index) => event('view', `p${index}`));
  crowd.push(...views('c', 5));
  await expect.poll(() => shop.send(crowd)).toBeDefined();
  await expect.poll(() => shop.scores({ size: 1 })).toEqual([['c', 0.5]]);
  const before = await made('totals');
  await expect.poll(() => shop.scores({ algorithm: 'log', size: 1 })).toEqual([['c', 0.5]]);
  expect(await made('totals')).toBeGreaterThan(before);
  expect(await differencesIn(shop)).toEqual([]);
});

test('a full queue pushes back, and what it refused can be sent again', async () => {
  const shop = await startShop({ config: { limits: { queuedEvents: 10_000 } } });
  const postgres = await postgresOf(shop.environment);
  await postgres.query('begin; select from ledger_head for update');
  const waiting = shop.send(views('a', 10_000));
  await expect.poll(() => metricOf(shop, 'bestboard_queued_events')).toBe(10_000);

  const events = views('b', 5);
  const refusal = await shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: events });
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '1']);

  await postgres.query('commit');
  expect((await waiting).accepted).toBe(10_000);
  expect((await shop.send(events)).accepted).toBe(5);
  expect(await shop.scores()).toEqual([
    ['a', 1000],
    ['b', 0.5],
  ]);
});

test('a ranker that is far behind takes scattered events in smaller ranges than dense ones', async () => {
  const entriesPerRange = async (stepMs) => {
    const { ledger, send } = await startShop({ roles: ['ingest'] });
    const view = (index) => event('view', `p${index}`, { occurredAt: ledger.clock() - index * stepMs });
    for (let batch = 0; batch < 5; batch++)
      await send(Array.from({ length: 500 }, (_, index) => view(index)));
    return rangeEnd(ledger.db, 0, 5, 10_000);
  };
  expect([await entriesPerRange(0), await entriesPerRange(300_000)]).toEqual([5, 1]);
});
