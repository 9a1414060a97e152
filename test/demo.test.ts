import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { openShop, startDemo } from '@bestboard/cli';
import { findProduct, trafficBetween } from '@bestboard/demo-shop';
import { recordEvents } from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, BIN, shopEnvironment, startShop } from './support/shop.ts';

const MIDNIGHT_MS = Date.parse('2026-04-10T00:00:00+09:00');

async function runDemo(environment, nowMs) {
  const shop = await openShop({ environment, demo: true, clock: () => nowMs });
  onTestFinished(() => shop.close());
  return { shop, ...apiAt((await startDemo(shop, new AbortController().signal)).url) };
}

const leaderOf = async (demo, algorithm) =>
  findProduct((await demo.scored({ algorithm, size: 1 })).list[0].productId).behaviour;

test('the demo has a month of history, keeps to itself, and fills the gap after a restart', async () => {
  let unleashRequests = 0;
  const unleash = createServer((_, response) => response.end(String(unleashRequests++))).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => void unleash.close());
  await once(unleash, 'listening');
  const real = await startShop();
  const environment = {
    ...real.environment,
    UNLEASH_URL: `http://127.0.0.1:${unleash.address().port}/api`,
    UNLEASH_API_TOKEN: 'token',
  };

  const first = await runDemo(environment, MIDNIGHT_MS - 60_000);
  const leaders = await Promise.all(
    ['people', 'count', 'log', 'linear'].map((algorithm) => leaderOf(first, algorithm)),
  );
  expect(leaders).toEqual(['much-viewed', 'much-viewed', 'cheap-hit', 'expensive-steady']);
  expect((await first.ids({ ranking: 'TRENDING' })).length).toBeGreaterThan(5);
  const { list } = await first.get('/rankings', { size: 50 });
  expect(list.some(({ rank, previousRank }) => previousRank && previousRank !== rank)).toBe(true);
  expect((await fetch(first.url + list[0].product.imageUrl)).headers.get('content-type')).toBe(
    'image/svg+xml',
  );
  expect((await fetch(`${first.url}/demo/pictures/__proto__.svg`)).status).toBe(404);
  const shoppersByVariant = async () =>
    (await first.admin('GET', '/experiments/POPULARITY')).variants.filter(({ shoppers }) => shoppers > 0);
  await expect.poll(shoppersByVariant, { interval: 500 }).toHaveLength(3);
  expect((await first.admin('GET', '/experiments/POPULARITY')).control).toBe('people');

  // The long tail's leader is on no visitor's page, so its views are those of the seeded traffic alone.
  const productId = 'p1094';
  const expectViewsOn = async (demo, date) => {
    const fromMs = Date.parse(`${date}T00:00:00+09:00`);
    const sent = trafficBetween(fromMs, fromMs + DAY_MS).filter(
      (event) => event.type === 'view' && event.productId === productId,
    );
    const counted = async () =>
      (await demo.scored({ date, ranking: 'POPULARITY', size: 1000 })).list.find(
        (entry) => entry.productId === productId,
      )?.signals.views;
    await expect.poll(counted, { timeout: 100_000, interval: 1000 }).toBe(sent.length);
  };
  await first.putProducts({ productId: 'p1013', hidden: true });
  const { folder, ledger } = first.shop;
  await expect
    .poll(() => existsSync(join(folder, `sent-until-${ledger.shopId}`)), { timeout: 150_000 })
    .toBe(true);
  const ancient = trafficBetween(MIDNIGHT_MS - 200 * DAY_MS, MIDNIGHT_MS - 199.9 * DAY_MS);
  await recordEvents(ledger, ancient);
  await first.shop.close();

  const second = await runDemo(environment, MIDNIGHT_MS + 3.5 * DAY_MS);
  for (const date of ['2026-03-11', '2026-04-10', '2026-04-12']) await expectViewsOn(second, date);
  expect(await second.ids()).not.toContain('p1013');
  const oldLines = () =>
    second.shop.ledger.db
      .selectFrom('order_lines')
      .selectAll()
      .where('occurred_at_ms', '<', MIDNIGHT_MS - 100 * DAY_MS)
      .execute();
  await expect.poll(oldLines).toEqual([]);
  expect(await real.scores({ period: 'MONTHLY' })).toEqual([]);
  expect(unleashRequests).toBe(0);
}, 240_000);

test('the command prints where to go, and stops on Ctrl-C', async () => {
  const child = spawn(process.execPath, [BIN, 'demo'], { env: { ...process.env, ...shopEnvironment() } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const welcome = String(await once(child.stdout, 'data'));
  expect(welcome).toMatch(/http:\/\/127\.0\.0\.1:\d+\/#key=test-admin-key/);
  expect(welcome).toContain('bestboard suspects --demo');
  const { data } = await (await fetch(/curl '(.+)'/.exec(welcome)[1])).json();
  expect(data.list).toHaveLength(3);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
