import { foldLog, prune } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { keysOf, postgresOf, redisAt } from './support/faults.ts';
import { event, startShop, views } from './support/shop.ts';

const START_MS = Date.parse('2026-04-10T15:30+09:00');
const DAY_MS = 86_400_000;

test('under steady traffic, the dedupe tables, the journal, the log and Redis stop growing', async () => {
  const shop = await startShop({ now: START_MS, config: { retention: { journalDays: 20 } } });
  const postgres = await postgresOf(shop.environment);
  const redis = redisAt();
  const rowsIn = async (table) => (await postgres.query(`select from ${table}`)).rowCount;
  const sizes = [];

  // Fortnights, so that the weekday, and with it the set of buckets, is the same each time.
  for (let fortnight = 0; fortnight < 6; fortnight++) {
    shop.setNow(START_MS + fortnight * 14 * DAY_MS);
    await shop.send(
      Array.from({ length: 50 }, (_, index) => event('view', `p${index}`, { sessionId: `s${fortnight}` })),
    );
    await postgres.query("update log set written_at = written_at - interval '14 days'");
    await foldLog(shop.ledger);
    await shop.scored();
    await prune(shop.ledger);
    sizes.push([
      await rowsIn('event_ids'),
      await rowsIn('log'),
      await rowsIn('visit_marks'),
      await rowsIn('journal'),
      await rowsIn('shopper_keys'),
    ]);
  }

  expect(sizes).toEqual([[50, 1, 50, 1, 1], [100, 1, 100, 2, 2], ...Array(4).fill([150, 1, 100, 2, 3])]);
  const oldestBucket = async () =>
    (await keysOf(redis, shop, '*:bucket:*'))
      .map((key) => /\d{8}T/.exec(key.split(':bucket:')[1])[0])
      .sort()[0];
  // The views of 28 days before the last fortnight, in the shop's day that began at 15:00 UTC.
  await expect.poll(oldestBucket).toMatch(/^202605(17|21)T/);
  await expect.poll(() => keysOf(redis, shop, '*:board:MONTHLY:viewers*')).toHaveLength(1);
  expect((await shop.scores({ period: 'MONTHLY', date: '2026-04-01' }))[0][1]).toBe(0.2);
});

test('boards that nobody reads leave Redis, and come back when they are read', async () => {
  const shop = await startShop({ config: { retention: { idleBoardSeconds: 1 } } });
  const redis = redisAt();
  await shop.send(views('a', 2, { gender: 'F' }));
  const queries = [{ gender: 'F' }, { algorithm: 'log' }];
  const theirKeys = async () =>
    (await keysOf(redis, shop)).filter((key) => /:F:|:board:.*logRevenue/.test(key));

  for (const query of queries) await shop.scored(query);
  expect(await theirKeys()).not.toEqual([]);
  await expect.poll(theirKeys).toEqual([]);
  for (const query of queries) expect(await shop.scores(query)).toEqual([['a', 0.2]]);
});

test('erasing a shopper leaves their ids in no table, and the totals as they were', async () => {
  const shop = await startShop();
  const postgres = await postgresOf(shop.environment);
  const shopper = { userId: 'user-to-erase', sessionId: 'session-to-erase' };
  const guest = { sessionId: shopper.sessionId };
  await shop.putShoppers({ userId: shopper.userId, gender: 'F', birthYear: 1990 });
  await shop.send(
    [shopper, guest, { userId: 'bystander' }].flatMap((who, index) => [
      ...['view', 'cart', 'like'].map((type) => event(type, 'a', who)),
      event('order', 'a', { ...who, orderId: `o${index}`, quantity: 2, unitPrice: 5 }),
      event('cancel', 'a', who),
    ]),
  );
  const tablesWith = async (text) => {
    const { rows } = await postgres.query(
      'select tablename from pg_tables where schemaname = current_schema',
    );
    const found = [];
    for (const { tablename } of rows) {
      const { rowCount } = await postgres.query(
        `select from ${tablename} as t where strpos(t::text, $1) > 0`,
        [text],
      );
      if (rowCount > 0) found.push(tablename);
    }
    return found.sort();
  };
  const before = await shop.scored();
  expect(await tablesWith('-to-erase')).toEqual(['shopper_keys', 'shoppers']);

  await shop.admin('DELETE', `/shoppers/${shopper.userId}`);

  expect(await tablesWith('-to-erase')).toEqual([]);
  expect(await tablesWith('bystander')).toEqual(['shopper_keys']);
  expect(await shop.scored()).toEqual(before);
});
