import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, startPgBouncer, testServers } from '@bestboard/testkit';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { differencesIn, during, proxyTo } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { runCli, startShop, views } from './support/shop.ts';

test('behind PgBouncer, two shops and their own application keep apart, and one ranker leads', async () => {
  const bouncer = await startPgBouncer((await proxyTo(testServers().databaseUrl)).url, 10);
  onTestFinished(() => bouncer.stop());
  const environment = { DATABASE_URL: bouncer.url };
  const shops = await Promise.all([startShop({ environment }), startShop({ environment })]);
  const standby = await startShop({ environment: shops[0].environment });
  const application = new pg.Pool({ connectionString: bouncer.url });
  onTestFinished(() => application.end());
  const lookAround = async () => {
    const { rows } = await application.query(`
      select to_regclass('products') as products, to_regclass('staged') as staged, current_setting('lock_timeout') as timeout,
        (select count(*)::integer from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locks`);
    expect(rows).toEqual([{ products: null, staged: null, timeout: '0', locks: 0 }]);
  };

  const file = join(scratchFolder(), 'views.csv');
  writeFileSync(
    file,
    `type,productId,occurredAt\n${'view,imported,2026-04-10T12:00:00+09:00\n'.repeat(6000)}`,
  );
  const post = async (shop, index) => {
    for (let batch = 0; batch < 40; batch++)
      expect((await shop.send(views(`p${index}`, 5))).accepted).toBe(5);
  };
  const importing = runCli(shops[1].environment, 'import', 'events', file);
  await during(Promise.all([importing, ...shops.map(post)]), lookAround);

  expect(await importing).toMatchObject({ code: 0 });
  expect(await shops[0].scores()).toEqual([['p0', 20]]);
  expect(await shops[1].scores()).toEqual(Object.entries({ imported: 600, p1: 20 }));
  const leads = (shop) => metricOf(shop, 'bestboard_ranker_leading', 'POPULARITY');
  expect((await leads(shops[0])) + (await leads(standby))).toBe(1);
  await shops[0].stop();
  await expect.poll(() => leads(standby)).toBe(1);

  expect(await runCli(shops[1].environment, 'import', 'undo', '1')).toMatchObject({ code: 0 });
  expect(await shops[1].scores()).toEqual([['p1', 20]]);
  expect([await differencesIn(standby), await differencesIn(shops[1])]).toEqual([[], []]);
  await lookAround();
});
