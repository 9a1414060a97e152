// npm run bench:operations
import type { ExperimentReport } from '@bestboard/api';
import { getOrAdd } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import { Option } from 'commander';
import { runTool, scoped } from '../../load/cleanup.ts';
import { secondsOf } from '../../load/timing.ts';
import { drawReads, pagePath } from '../../load/workload.ts';
import { createBenchShop, START_MS } from '../bench-shop.ts';
import { checkAgainstSum, daysBefore, timeIngest } from '../ingest.ts';
import { benchCommand, finish, type Options, type Plan, planOf, USUAL_PRODUCTS } from '../plan.ts';
import { loadSummed } from '../summed-history.ts';
import { readWhenReady, warmAll } from '../warm.ts';
import { saturate } from '../wrk.ts';
import type { Bench, Part } from './part.ts';
import { boards, features } from './reads.ts';
import { markdownTable } from './table.ts';
import { catalogue, importFile, kafka, liveEvents, makeEvents, posts } from './writes.ts';

const PRODUCTS_BY_SIZE = { small: USUAL_PRODUCTS / 10, usual: USUAL_PRODUCTS, large: USUAL_PRODUCTS * 10 };
const PAST_EVENTS_PER_PRODUCT = 10;
const FLAT_EVENTS_PER_PRODUCT = 5;
/** With more, a million products would have more scores than the default `limits.warmEntries` keeps warm. */
const MAX_FLAT_EVENTS = 500_000;
const FLAT_WARM_UP_SECONDS = 2;
const FLAT_READ_SECONDS = 4;
/** wrk manages at least this, so the experiment gets as many shoppers as there are products, up to about a million. */
const SHOPPERS_PER_SECOND = 20_000;
const MAX_EXPOSURE_SECONDS = 20;

type Size = keyof typeof PRODUCTS_BY_SIZE;

const experiment: Part = async (bench) => {
  const { plan, shop, note, time } = bench;
  await shop.setExperiment(true);
  // The readers have the names of the first shoppers in the events, so that some of them buy.
  const seconds = Math.min(Math.ceil(plan.products / SHOPPERS_PER_SECOND), MAX_EXPOSURE_SECONDS);
  await saturate(shop, 'exposures', [pagePath({})], seconds, { shoppers: 'exposed-0' });
  await shop.settle();
  const events = (await liveEvents(bench, 'exposed')).map(({ occurredAt: _, ...event }) => event);
  note(
    'ingest during an experiment, events/s',
    await timeIngest(shop, plan, events, 'ingest during an experiment'),
  );
  await time('experiment report', async () => {
    const { variants } = await shop.api.admin<ExperimentReport>('/experiments/POPULARITY');
    for (const count of ['shoppers', 'converted'] as const)
      note(
        `experiment, ${count}`,
        variants.reduce((total, variant) => total + variant[count], 0),
      );
  });
  await shop.setExperiment(false);
};

const upkeep: Part = async (bench) => {
  await bench.time('verify', () => bench.shop.cli('verify'));
  await bench.time('rebuild', () => bench.shop.cli('rebuild'));
  for (const lost of [false, true]) {
    await bench.shop.stop();
    if (lost) await bench.shop.redis.flushall();
    const seconds = await secondsOf(async () => {
      await bench.restart();
      await readWhenReady(bench.shop.api, pagePath({}));
    });
    bench.note(`start-up to a first page, Redis ${lost ? 'lost' : 'kept'}, ms`, seconds * 1000);
  }
};

const PARTS = { boards, catalogue, posts, import: importFile, kafka, experiment, features, upkeep };

let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => {
    isInterrupted = true;
  });

/** A failure leaves dashes in the table and fails the command, but the rest of a long run is still measured. */
async function succeeds(name: string, work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (isInterrupted) throw error;
    console.error(`${name} failed: ${describeError(error)}`);
    process.exitCode = 1;
    return false;
  }
}

/** The parts share a shop with a month of history, so each finds the boards that earlier ones warmed. */
async function runParts(plan: Plan, note: Bench['note']): Promise<void> {
  const parts = Object.entries(PARTS).filter(([name]) => plan.only.includes(name));
  if (parts.length === 0) return;
  const stopped = await createBenchShop(plan);
  await loadSummed(stopped, plan, plan.products * PAST_EVENTS_PER_PRODUCT, daysBefore(START_MS, 31));
  const bench: Bench = {
    plan,
    shop: await stopped.serveUnlimited(),
    note,
    time: async (name, work) => note(`${name}, ms`, 1000 * (await bench.shop.step(name, work))),
    async restart(variables) {
      await bench.shop.stop();
      bench.shop = await stopped.serveUnlimited(variables);
    },
  };
  note('catalogue sync, all new, ms', 1000 * (await bench.shop.putCatalogue()));
  for (const [name, part] of parts) {
    await bench.shop.settle();
    if (!(await succeeds(name, () => part(bench)))) await bench.restart();
  }
}

/** The main benchmark's ingest and reads with no favourite product or board, which is the worst case for sums and caches. */
async function runFlat(plan: Plan, note: Bench['note']): Promise<void> {
  const shop = await (await createBenchShop(plan)).serve();
  await shop.putCatalogue();
  const checkStillWarm = await warmAll(shop, plan.facets);
  const events = await makeEvents(
    plan,
    shop,
    Math.min(plan.products * FLAT_EVENTS_PER_PRODUCT, MAX_FLAT_EVENTS),
    'flat',
  );
  note('flat ingest, events/s', await timeIngest(shop, plan, events, 'flat ingest'));
  await checkStillWarm();
  await checkAgainstSum(shop, plan, events);
  const paths = drawReads(plan, plan.facets);
  const read = (name: string, seconds: number) => saturate(shop, name, paths, plan.scaled(seconds));
  await read('flat reads, warm-up', FLAT_WARM_UP_SECONDS);
  note('flat reads, reads/s', (await read('flat reads', FLAT_READ_SECONDS)).perSecond);
}

async function measureOperations(options: Options & { size: Size[] }): Promise<void> {
  const figures = new Map<string, Partial<Record<Size, number>>>();
  try {
    for (const size of options.size) {
      const plan = planOf(options, PRODUCTS_BY_SIZE[size]);
      console.error(`\n${size}: ${plan.products} products`);
      const note = (name: string, value: number) =>
        Object.assign(
          getOrAdd(figures, name, () => ({})),
          { [size]: value },
        );
      await succeeds(size, () => scoped(() => runParts(plan, note)));
      if (plan.only.includes('flat'))
        await succeeds('flat', () => scoped(() => runFlat({ ...plan, shape: 'flat' }, note)));
    }
  } finally {
    finish(options, { operations: Object.fromEntries(figures) });
    console.log(
      markdownTable(
        options.size.map((size) => planOf(options, PRODUCTS_BY_SIZE[size]).products),
        [...figures].map(([name, bySize]) => [name, options.size.map((size) => bySize[size])]),
      ),
    );
  }
}

const sizes = Object.keys(PRODUCTS_BY_SIZE);
await runTool(
  benchCommand('bench:operations', "how long each of bestboard's operations takes", [
    ...Object.keys(PARTS),
    'flat',
  ])
    .addOption(
      new Option('--size <sizes...>', '10,000, 100,000 or 1,000,000 products')
        .choices(sizes)
        .default(sizes, 'all'),
    )
    .action(measureOperations),
);
