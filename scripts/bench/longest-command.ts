import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PERIODS } from '@bestboard/ranking';
import { greatest } from 'd3-array';
import { until } from '../load/timing.ts';
import { categoryOf, pagePath, productId } from '../load/workload.ts';
import { createBenchShop, MIDNIGHT_MS, START_MS } from './bench-shop.ts';
import { daysBefore, recentEvents, timeIngest } from './ingest.ts';
import type { Plan } from './plan.ts';
import { loadSummed } from './summed-history.ts';
import { readWhenReady } from './warm.ts';

const LIVE_EVENTS = 100_000;
const LOGGED_FROM_MICROSECONDS = 1000;

type SlowlogEntry = [id: number, at: number, microseconds: number, words: string[]];

/** The slowest command in Redis' SLOWLOG during each kind of work. */
export async function measureLongestCommands(plan: Plan) {
  const stopped = await createBenchShop(plan);
  const { redis } = stopped;
  // Flat, so that most products are in every window.
  for (const [seed, days] of [31, 1, 1 / 24].entries()) {
    await loadSummed(stopped, { ...plan, seed, shape: 'flat' }, plan.products, daysBefore(START_MS, days));
  }
  await redis.config(
    'SET',
    'slowlog-log-slower-than',
    LOGGED_FROM_MICROSECONDS,
    'slowlog-max-len',
    1_000_000,
  );
  const longest: { during: string; ms: number; command: string }[] = [];
  const note = async (during: string) => {
    const entries = (await redis.slowlog('GET', -1)) as SlowlogEntry[];
    await redis.slowlog('RESET');
    const [, , microseconds = 0, words = []] = greatest(entries, (entry) => entry[2]) ?? [];
    longest.push({ during, ms: microseconds / 1000, command: words.slice(0, 8).join(' ') });
  };

  const shop = await stopped.serveUnlimited();
  const watch = async (during: string, work: () => Promise<unknown>) => {
    await shop.step(during, work);
    await note(during);
  };
  await shop.putCatalogue();
  await note('start-up and catalogue');
  await watch('cold boards', async () => {
    const cuts: Record<string, string>[] = [
      {},
      { category: categoryOf(0) },
      { gender: 'F' },
      { date: 'yesterday' },
    ];
    for (const period of PERIODS)
      for (const cut of cuts.slice(0, period === 'HOURLY' ? -1 : undefined))
        await readWhenReady(shop.api, pagePath({ period, ...cut }));
    await readWhenReady(shop.api, pagePath({ ranking: 'TRENDING' }));
  });
  await watch('deep ranks', async () => {
    await readWhenReady(shop.api, `/api/v1/products/${productId(plan.products - 1)}?period=MONTHLY`);
    await readWhenReady(shop.api, pagePath({ page: String(Math.ceil(plan.products / 200)) }));
  });
  await timeIngest(shop, plan, recentEvents(plan, plan.scaled(LIVE_EVENTS), shop.nowMs()), 'ingest');
  await note('ingest');
  await watch("midnight's move", async () => {
    await shop.setClock(MIDNIGHT_MS);
    // An admin query waits for the present window.
    for (const period of PERIODS) await shop.api.admin(`/rankings?period=${period}&size=1`);
    await shop.settle();
  });
  await watch('rebuild', () => shop.cli('rebuild'));

  const warmCount = await shop.warmCount();
  await shop.stop();
  const config = join(shop.folder, 'evict.json');
  writeFileSync(config, JSON.stringify({ retention: { idleBoardSeconds: 1 } }));
  const evicting = await stopped.serve({ BESTBOARD_CONFIG: config });
  await until('boards are evicted', async () => (await evicting.warmCount()) < warmCount);
  await evicting.settle();
  await note('restart and eviction');
  return longest;
}
