import { agreeOnExperiment } from '@bestboard/ledger';
import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { startRecorder } from '../services/bff/src/experiments/recorder.ts';
import { startExperiment, startSplitShop } from './support/experiment.ts';
import { ownPostgres } from './support/faults.ts';

const EVEN = { count: 50, log: 50 };
const shoppersOf = async (shop, id = undefined) =>
  (await shop.report(id)).variants.reduce((sum, { shoppers }) => sum + shoppers, 0);

test('two servers agree on a fresh experiment at each change, also when the split changes back', async () => {
  const shop = await startExperiment();
  const replica = await startSplitShop({ environment: shop.environment });
  const ids = [];
  for (const percents of [EVEN, { count: 75, log: 25 }, EVEN]) {
    await shop.split(percents);
    await replica.serves(percents);
    await shop.visit({ userId: 'regular' });
    await replica.visit({ userId: `new ${ids.length}` });
    const { id } = await replica.report();
    expect(await shop.report()).toMatchObject({ id, status: 'running' });
    expect(await shoppersOf(shop)).toBe(2);
    ids.unshift(id);
  }
  expect((await shop.admin('GET', '/experiments')).list.map(({ id }) => id)).toEqual(ids);
  expect(await shoppersOf(shop, ids[2])).toBe(2);
});

test('a server whose flags are older than the last change cannot undo it', async () => {
  const { ledger } = await startSplitShop({ roles: ['ingest'] });
  const sight = (key, confirmedAt, patienceMs = 0) =>
    agreeOnExperiment(ledger, {
      ranking: 'SALES',
      plan: key && { key },
      sinceMs: 0,
      confirmedAt,
      patienceMs,
    });
  const earlier = performance.now() - 60_000;
  const first = await Promise.all([sight('a', earlier), sight('a', earlier)]);
  expect(first).toEqual([{ experimentId: 1 }, { experimentId: 1 }]);
  expect(await sight('b', earlier + 20_000)).toEqual({ experimentId: 2 });

  expect(await sight('a', earlier + 10_000)).toBe('outdated');
  expect(await sight(undefined, Number.NEGATIVE_INFINITY)).toBe('outdated');
  expect(await sight('a', earlier + 30_000, 30_000)).toBe('outdated');
  expect(await sight('b', Number.NEGATIVE_INFINITY)).toEqual({ experimentId: 2 });
  expect(await sight('a', earlier + 60_000, 30_000)).toEqual({ experimentId: 3 });
});

test('a restart saves the last exposures and goes on with the same experiment', async () => {
  const shop = await startExperiment();
  const { id } = await shop.report();
  await shop.visit({ userId: 'last' });
  await shop.stop();
  const restarted = await startSplitShop({ environment: shop.environment });
  expect(await restarted.report()).toMatchObject({ id, status: 'running' });
  expect(await shoppersOf(restarted)).toBe(1);
});

test('a BFF that starts afresh after an outage first saves the exposures that it has kept', async () => {
  const postgres = await ownPostgres();
  const shop = await startExperiment({
    environment: { DATABASE_URL: postgres.url, BESTBOARD_LOG_LEVEL: 'silent' },
  });
  await shop.visit({ userId: 'early' });
  await shop.report();
  await Promise.all(['count', 'log'].map((algorithm) => shop.scored({ algorithm })));
  await postgres.kill();
  await shop.visit({ userId: 'meanwhile' });
  await postgres.start();
  await expect.poll(() => shoppersOf(shop)).toBe(2);
});

test('exposures and changes wait out a PostgreSQL outage, up to the limit', async () => {
  const postgres = await ownPostgres();
  const environment = { DATABASE_URL: postgres.url, BESTBOARD_LOG_LEVEL: 'silent' };
  const shop = await startExperiment({ environment });
  const flags = await shop.shop.flags();
  const context = { ...shop.shop.context, metrics: new Registry() };
  const recorder = startRecorder({ ledger: shop.ledger, flags, context, maxWaiting: 25_000 });
  await recorder.flush();
  const expose = (count) => {
    for (let n = 0; n < count; n++) {
      const shopper = { userId: `u${n}` };
      recorder.expose('POPULARITY', flags.choose('POPULARITY', shopper, {}), shopper);
    }
  };

  await postgres.kill();
  expose(21_000);
  await expect(recorder.flush()).rejects.toThrow();
  await shop.split({ count: 75, log: 25 });
  expose(5000);
  await postgres.start();
  await expect.poll(() => shop.admin('GET', '/experiments')).toBeDefined();
  await recorder.stop();

  const { list } = await shop.admin('GET', '/experiments');
  expect(await Promise.all(list.map(({ id }) => shoppersOf(shop, id)))).toEqual([4000, 21_000]);
  expect(await context.metrics.metrics()).toContain('bestboard_exposures_total{result="dropped"} 1000');
});
