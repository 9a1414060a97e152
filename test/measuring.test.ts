import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shippedFile } from '@bestboard/runtime';
import { scratchFolder, startKafka } from '@bestboard/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { confirmRate, guessRate } from '../scripts/bench/fresh-rate.ts';
import { checkBoards, codesOf, instant } from '../scripts/bench/plain-sum.ts';
import { onSchedule } from '../scripts/load/timing.ts';
import { ALL_FACETS, createEvents } from '../scripts/load/workload.ts';
import { ADMIN_KEY, event, INGEST_KEY, startShop } from './support/shop.ts';

function runScript(script, ...args) {
  const file = join(scratchFolder(), 'figures.json');
  const env = { ...process.env, BESTBOARD_INGEST_KEY: INGEST_KEY, BESTBOARD_ADMIN_KEY: ADMIN_KEY };
  const command = ['--import', 'tsx', shippedFile(`scripts/${script}`), ...args, '--json', file];
  return new Promise((resolve) => {
    execFile(process.execPath, command, { env }, (error, _stdout, stderr) =>
      resolve(error ? { failure: stderr } : JSON.parse(readFileSync(file, 'utf8'))),
    );
  });
}

const load = ({ url }, name, ...args) =>
  runScript('load/main.ts', name, '--url', url, '--duration', '2', '--rate', '50', ...args);
const SMALL = ['--products', '200', '--batch', '10'];

describe('the invented load', () => {
  test('is the same for a seed, and no shopper meets a product twice', () => {
    const take = (seed) => createEvents({ seed, products: 50, shape: 'sale' }, 'a')(20_000);
    expect(take(1)).toEqual(take(1));
    expect(take(2)[0]).not.toEqual(take(1)[0]);
    expect(new Set(take(1).map(({ userId, productId }) => `${userId} ${productId}`)).size).toBe(20_000);
    expect(ALL_FACETS.length * 2).toBe(3168);
  });

  test('goes out on schedule while earlier requests hang', async () => {
    let release = () => {};
    const stall = new Promise((resolve) => {
      release = resolve;
    });
    const outcome = await onSchedule(100, 0.1, async (index) => {
      if (index < 9) return stall;
      release();
      throw new Error('the last one fails');
    });
    expect(outcome.errors).toBe(1);
  });
});

describe('load tests', () => {
  test('run again and again on a shop of their own, until it gets a real event', async () => {
    const shop = await startShop({ now: null });
    const flags = ['--flags', shop.environment.BESTBOARD_DATA_DIR];
    expect(await load(shop, 'flash-sale', ...SMALL, ...flags, '--read-rate', '20')).toMatchObject({
      toggleMs: expect.any(Number),
      outcomes: {
        'events in the sale': { errors: 0 },
        'event to visible': { errors: 0, p99Ms: expect.any(Number) },
      },
    });
    await expect
      .poll(async () => (await shop.get('/rankings', {}, { 'x-user-id': 'u' })).variant)
      .toBe('people');

    const views = async () =>
      (await shop.scored({ size: 1000 })).list.reduce((sum, entry) => sum + entry.signals.views, 0);
    const before = await views();
    const { outcomes } = await load(shop, 'ingest', ...SMALL);
    expect(outcomes.events.errors).toBe(0);
    // Nine in ten are views, and the seed is the same, so this shows that ids were new.
    expect((await views()) - before).toBeGreaterThan(80);

    await shop.send(event('cart', 'real-bag'));
    expect((await load(shop, 'mixed', ...SMALL)).failure).toContain(
      'real data, such as the product "real-bag"',
    );
    expect((await load(shop, 'reads')).outcomes.reads.errors).toBe(0);
  });

  test.each([
    ['a category', (shop) => shop.putProducts({ productId: 'p', categories: ['bags'] })],
    ['a hidden product', (shop) => shop.putProducts({ productId: 'p', hidden: true })],
    ['only old events', (shop) => shop.send(event('view', 'p', { occurredAt: Date.now() - 1e11 }))],
  ])('write nothing to a shop with %s', async (_, fill) => {
    const shop = await startShop({ now: null });
    await fill(shop);
    expect((await load(shop, 'ingest', ...SMALL)).failure).toContain('holds real data');
    expect((await shop.admin('GET', '/products?search=load')).products).toEqual([]);
  });

  test("go through Kafka, but never to a topic that may be a real shop's", async () => {
    const kafka = await startKafka();
    onTestFinished(() => kafka.stop());
    const brokers = kafka.brokers.join();
    const environment = { KAFKA_BROKERS: brokers, KAFKA_TOPICS: 'load-test-events,order-events' };
    const shop = await startShop({ now: null, environment });
    const refused = await load(shop, 'kafka', ...SMALL, '--brokers', brokers, '--topic', 'order-events');
    expect(refused.failure).toContain('must start with load-test');
    expect(await load(shop, 'kafka', ...SMALL, '--brokers', brokers)).toMatchObject({
      outcomes: { events: { errors: 0 }, 'event to visible': { errors: 0 } },
    });
  });
});

describe('the benchmark', () => {
  test('notices a wrong board', async () => {
    const events = createEvents({ seed: 1, products: 50 }, 'a')(100);
    const check = (atMs) =>
      checkBoards(
        [{ codes: codesOf(events), ...instant(atMs) }],
        ALL_FACETS,
        () => 1e12,
        async () => [],
      );
    await expect(check(1e12)).rejects.toThrow('differs from the sum');
    // These have left every window.
    await check(0);
  });

  test.each([
    [100, 0],
    [2900, 2830],
    [47_000, 45_300],
    [1e9, 512_000],
  ])('finds that a system that holds %i events a second holds %i', async (limit, found) => {
    const holds = async (rate) => rate <= limit;
    for (const guess of [await guessRate(holds), 1000, 100_000])
      expect(await confirmRate(holds, guess)).toBe(found);
  });

  test('gives its figures', { timeout: 240_000 }, async () => {
    const small = ['--scale', '0.002', '--batch', '100', '--runs', '1', '--no-verify'];
    const parts = ['--only', 'freshness', 'ingest', 'boards', 'reads'];
    const figures = await runScript('bench/compare.ts', ...small, ...parts);
    expect(figures.failure).toBeUndefined();
    const ratios = ['ingestVsTextbook', 'ingestVsTuned', 'ingestVsSumming', 'readVsTextbook', 'readVsCached'];
    for (const name of [...ratios, 'freshnessP99Ms']) expect(figures[name]).toBeGreaterThan(0);
    for (const name of ['coldBoardMs', 'makeAllSeconds', 'midnightSeconds'])
      expect(figures.measures[name].bestboard.median).toBeGreaterThan(0);
  });

  test('measures memory and operations on a history of sums', async () => {
    const tiny = ['--scale', '0.001', '--only'];
    const { redisMemoryGb, memory } = await runScript('bench/scale.ts', ...tiny, 'memory', '--runs', '1');
    expect(redisMemoryGb).toBeGreaterThan(0);
    expect(memory.togetherGb).toBeGreaterThan(redisMemoryGb);
    const { operations } = await runScript(
      'bench/operations/main.ts',
      ...tiny,
      'catalogue',
      '--size',
      'small',
    );
    expect(operations['catalogue sync, unchanged, ms'].small).toBeGreaterThan(0);
  });
});
