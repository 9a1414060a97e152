import { expect, test } from 'vitest';
import { differencesIn, keysOf, ownPostgres, redisAt } from './support/faults.ts';
import { page } from './support/redis.ts';
import { runCli, startShop, views } from './support/shop.ts';

const EVERYONE = '{POPULARITY:ALL:ALL}:';
const WOMEN = '{POPULARITY:F:ALL}:';

async function keysOnceThere(redis, shop, pattern) {
  await expect.poll(() => keysOf(redis, shop, pattern)).not.toEqual([]);
  return keysOf(redis, shop, pattern);
}

test("an audience's boards follow events again after its lane has lost its cursor", async () => {
  const shop = await startShop();
  const redis = redisAt();
  await shop.send(views('a', 1, { gender: 'F' }));
  await shop.scored({ gender: 'F' });
  await redis.del(await keysOf(redis, shop, `${WOMEN}state`));
  await shop.send(views('b', 2, { gender: 'F' }));
  await expect.poll(() => page(shop, { gender: 'F' })).toEqual({ ids: ['b', 'a'], stale: false });
});

test('a lane that has lost the list of its keys neither adds to what is left, nor leaves it behind', async () => {
  const shop = await startShop();
  const redis = redisAt();
  await shop.send(views('a', 2));
  await shop.scored({ date: '2026-04-10', period: 'WEEKLY' });
  const [bucket] = await keysOnceThere(redis, shop, `${EVERYONE}bucket:slot:*:views`);
  const [owned] = await keysOf(redis, shop, `${EVERYONE}owned`);
  // As a script that died halfway would leave it: in no list at all.
  await redis.zadd(bucket.replace(':views', ':likes'), 5, 'a');
  await redis.del(owned);

  await expect.poll(() => keysOf(redis, shop, `${EVERYONE}board:WEEKLY,2026*`)).toEqual([]);
  await keysOnceThere(redis, shop, `${EVERYONE}buckets`);
  expect(await differencesIn(shop)).toEqual([]);
});

test('events that are ahead of a clock that was set back count when their time comes', async () => {
  const first = await startShop({ now: '2026-04-10T16:30+09:00' });
  await first.send(views('a', 2));
  await first.stop();
  const redis = redisAt();
  await redis.del(await keysOf(redis, first));

  const shop = await startShop({ now: '2026-04-10T15:30+09:00', environment: first.environment });
  await keysOnceThere(redis, shop, `${EVERYONE}buckets`);
  shop.setNow('2026-04-10T16:31+09:00');
  expect(await shop.scores({ period: 'HOURLY' })).toEqual([['a', 0.2]]);
  await keysOnceThere(redis, shop, `${EVERYONE}bucket:slot:20260410T0730Z:views`);
});

test('while PostgreSQL is down, a window that needs it does not hold up one that does not', async () => {
  const postgres = await ownPostgres();
  const shop = await startShop({ environment: { DATABASE_URL: postgres.url } });
  await shop.send(views('leaving', 60, { occurredAt: '2026-04-10T14:37+09:00' }), views('a', 50));
  // The baseline of its previous window lies before the oldest slot.
  await shop.scored({ ranking: 'TRENDING', period: 'HOURLY' });
  expect(await shop.ids({ period: 'HOURLY' })).toEqual(['leaving', 'a']);
  await keysOnceThere(redisAt(), shop, `${EVERYONE}bucket:hour:*:viewers`);
  await postgres.kill();

  shop.setNow('2026-04-10T15:35+09:00');
  await expect.poll(() => shop.ids({ period: 'HOURLY' })).toEqual(['a']);
});

test('with no server, verify passes a lane left in mid-takeover, and rebuild needs no SALES ranking', async () => {
  const rankings = { VIEWS: { algorithms: { count: { weights: { views: 1 } } } } };
  const shop = await startShop({ now: null, config: { rankings } });
  await shop.send(views('a', 2));
  await shop.scored();
  await shop.stop();
  const redis = redisAt();
  await redis.hincrby((await keysOf(redis, shop, `${EVERYONE}state`))[0], 'shownSeq', -1);

  expect(await runCli(shop.environment, 'verify')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('still to apply'),
  });
  expect((await runCli(shop.environment, 'rebuild')).code).toBe(0);
});
