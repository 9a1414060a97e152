// npm run bench:fraud
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { ScoreShares, SuspectList } from '@bestboard/api';
import { DAY_MS, HOUR_MS } from '@bestboard/ranking';
import { max, range } from 'd3-array';
import { runTool, scoped } from '../load/cleanup.ts';
import { type Cell, printTable } from '../load/report.ts';
import { secondsOf } from '../load/timing.ts';
import { createEvents, productId } from '../load/workload.ts';
import { type BenchShop, createBenchShop, START_MS } from './bench-shop.ts';
import { daysBefore, sendHistory } from './ingest.ts';
import { benchCommand, finish, type Options, type Plan, planOf } from './plan.ts';

const EVENTS_BY_SIZE = { million: 1_000_000, 'ten-million': 10_000_000 };
/** So that they all lie in the rolling month, which is today and the 29 days before. */
const DAYS = 29;
const RING_ACCOUNTS = 2000;
const RING_PRODUCT = 5000;
const PROBE_EVERY_MS = 20;
const IDLE_MS = 5000;

/** The longest that `ask` took, asked again and again until `work` is done. */
async function longestWhile(
  work: Promise<unknown>,
  ask: () => Promise<unknown>,
): Promise<number | undefined> {
  let isDone = false;
  const stop = () => (isDone = true);
  work.then(stop, stop);
  const timesMs: number[] = [];
  while (!isDone) {
    timesMs.push(1000 * (await secondsOf(ask)));
    await delay(PROBE_EVERY_MS);
  }
  return max(timesMs);
}

async function plantRing({ api }: BenchShop, product: string): Promise<void> {
  const events = range(RING_ACCOUNTS).map((account) => ({
    eventId: `ring-${account}`,
    type: 'like',
    productId: product,
    userId: `ring-${account}`,
    occurredAt: START_MS - 7 * DAY_MS + Math.floor((HOUR_MS * account) / RING_ACCOUNTS),
  }));
  await api.send(events);
}

async function measureSize(plan: Plan, eventCount: number): Promise<Cell[][]> {
  const stopped = await createBenchShop(plan);
  const loading = await stopped.serve();
  await loading.putCatalogue();
  await sendHistory(loading, plan, eventCount, daysBefore(START_MS, DAYS));
  const boosted = productId(Math.min(RING_PRODUCT, plan.products - 1));
  await plantRing(loading, boosted);
  await loading.settle();
  await loading.stop();

  const rows: Cell[][] = [];
  const takeLive = createEvents(plan, 'live');
  /** Each has a new process, so that its memory is its own. */
  const measure = async (name: string, ask: (shop: BenchShop) => Promise<unknown>) => {
    const shop = await stopped.serve();
    await shop.api.admin('/rankings?period=MONTHLY&size=1000');
    await shop.api.send(takeLive(10));
    await shop.settle();
    const megabytes = (field: string) =>
      Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${shop.pid}/status`, 'utf8'))?.[1]) /
      1000;
    // This sets the peak back to the present size.
    writeFileSync(`/proc/${shop.pid}/clear_refs`, '5');
    const before = megabytes('VmRSS');
    const work = shop.step(name, () => ask(shop));
    const [seconds, stallMs, sendMs] = await Promise.all([
      work,
      longestWhile(work, () => shop.api.call('/healthz')),
      longestWhile(work, () => shop.api.send(takeLive(10))),
    ]);
    rows.push([`${eventCount} events: ${name}`, seconds, megabytes('VmHWM') - before, stallMs, sendMs]);
    await shop.stop();
  };
  const shoppersOf = (product: string) => async (shop: BenchShop) => {
    const { untraced } = await shop.api.admin<ScoreShares>(`/products/${product}/shoppers?period=MONTHLY`);
    if (untraced.points !== 0) throw new Error(`${untraced.points} points of ${product} were not traced`);
  };
  await measure('neither', () => delay(IDLE_MS));
  await measure('suspects', async ({ api }) => {
    const { list, total } = await api.admin<SuspectList>('/suspects?period=MONTHLY');
    const place = list.findIndex((suspect) => suspect.productId === boosted);
    if (place < 0) throw new Error('the ring is not among the suspects');
    console.error(
      `the ring is suspect ${place + 1} of ${total}, with ${list[place]?.shoppers.length} shoppers`,
    );
  });
  await measure("the ring's product's shoppers", shoppersOf(boosted));
  await measure("the top product's shoppers", shoppersOf(productId(0)));
  return rows;
}

async function measureFraud(options: Options): Promise<void> {
  const plan = planOf(options);
  const rows: Cell[][] = [];
  for (const [size, eventCount] of Object.entries(EVENTS_BY_SIZE))
    if (options.only.includes(size))
      rows.push(...(await scoped(() => measureSize(plan, plan.scaled(eventCount)))));
  finish(options, { rows });
  printTable(['', 'Seconds', 'More memory, MB', 'Longest /healthz, ms', 'Longest send, ms'], rows);
}

await runTool(
  benchCommand(
    'bench:fraud',
    'suspects and shoppers on a month of events, beside live traffic',
    Object.keys(EVENTS_BY_SIZE),
  ).action(measureFraud),
);
