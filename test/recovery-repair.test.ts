import { expect, test } from 'vitest';
import { differencesIn, during, keysOf, redisAt } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { runCli, startShop, views } from './support/shop.ts';

const LANE = '{POPULARITY:ALL:ALL}:';
const STEADY = Array.from({ length: 300 }, (_, index) => `steady-${index}`);

async function firstKey(redis, shop, pattern) {
  await expect.poll(() => keysOf(redis, shop, LANE + pattern)).not.toEqual([]);
  return (await keysOf(redis, shop, LANE + pattern))[0];
}

/** On the real clock, as the CLI is. The steady products' views are two days old, in buckets that do not move. */
async function startLiveShop() {
  const shop = await startShop({ now: null });
  const occurredAt = Date.now() - 48 * 3_600_000;
  await shop.putProducts(STEADY.map((productId) => ({ productId, categories: ['steady'] })));
  await shop.send(STEADY.flatMap((productId, index) => views(productId, 1 + (index % 9), { occurredAt })));
  let sent = 0;
  const sendMore = async () => {
    await shop.send(views(`live-${sent++ % 10}`, 20));
    await shop.scored({ size: 1 });
  };
  return { shop, sendMore, liveScore: () => sent * 2 };
}

test('verify passes under live traffic, and names a damaged bucket or board', async () => {
  const { shop, sendMore } = await startLiveShop();
  const redis = redisAt();
  const verify = () => during(runCli(shop.environment, 'verify'), sendMore);
  const keys = await Promise.all(
    ['bucket:day:*:viewers', 'board:MONTHLY:viewers*top128', 'board:WEEKLY:viewers*top128'].map((pattern) =>
      firstKey(redis, shop, pattern),
    ),
  );
  expect(await verify()).toMatchObject({ code: 0, stdout: expect.stringContaining('agrees') });

  const damages = [
    (key) => redis.zincrby(key, 1, 'steady-8'),
    (key) => redis.zrem(key, 'steady-8'),
    (key) => redis.zadd(key, 50, 'stranger'),
  ];
  for (const [index, key] of keys.entries()) await damages[index](key);
  const { code, stdout } = await verify();
  expect(code).toBe(1);
  for (const key of keys) expect(stdout).toContain(`${key} `);
  expect(stdout).toContain('in 3 places');
});

test('rebuild repairs under live traffic, and no reader sees a part of a board', async () => {
  const { shop, sendMore, liveScore } = await startLiveShop();
  const redis = redisAt();
  const steady = { period: 'WEEKLY', category: 'steady', size: 1000 };
  const whole = await shop.scores(steady);
  expect(whole).toHaveLength(STEADY.length);
  await redis.zincrby(await firstKey(redis, shop, 'bucket:day:*:viewers'), 7, 'steady-8');
  await redis.zincrby(await firstKey(redis, shop, 'board:MONTHLY:viewers*top128'), 900, 'live-0');

  const rebuilt = await during(runCli(shop.environment, 'rebuild'), () =>
    Promise.all([
      sendMore(),
      shop.scores(steady).then((scores) => expect(scores).toEqual(whole)),
      shop
        .get('/ranks', { period: 'WEEKLY', category: 'steady', productId: whole.at(-1)[0] })
        .then(({ list }) => expect(list[0].rank).toBe(STEADY.length)),
    ]),
  );

  expect(rebuilt.code).toBe(0);
  expect(await differencesIn(shop)).toEqual([]);
  const live = (await shop.scores({ period: 'MONTHLY' })).filter(([id]) => id.startsWith('live'));
  expect(live.reduce((sum, [, score]) => sum + score, 0)).toBe(liveScore());
});

test('the scheduled check reports drift and repairs it', async () => {
  const now = Date.parse('2026-04-10T15:30+09:00');
  const shop = await startShop({
    now,
    config: { verifyEveryMinutes: 1 },
    environment: { BESTBOARD_LOG_LEVEL: 'silent' },
  });
  const redis = redisAt();
  await shop.send(views('a', 2), views('b', 1));
  await shop.scored();
  await redis.zadd(await firstKey(redis, shop, 'board:DAILY:viewers*top128'), 99, 'b');
  expect((await shop.scores())[0][0]).toBe('b');

  // Still the same slot, so no window moves and mends the board by the way.
  shop.setNow(now + 61_000);
  await expect
    .poll(() => shop.scores())
    .toEqual([
      ['a', 0.2],
      ['b', 0.1],
    ]);
  expect(await metricOf(shop, 'bestboard_drift_total')).toBe(1);
});
