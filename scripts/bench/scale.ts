// npm run bench:scale
import { max } from 'd3-array';
import { runTool, scoped } from '../load/cleanup.ts';
import { printTable } from '../load/report.ts';
import { createBenchShop, MIDNIGHT_MS, START_MS } from './bench-shop.ts';
import { measureBytesPerEvent, measureExclusion } from './exclusion.ts';
import { approachMidnight } from './freshness.ts';
import { daysBefore, recentEvents, sendHistory, TIMED_EVENTS, timeIngest } from './ingest.ts';
import { measureLongestCommands } from './longest-command.ts';
import { benchCommand, finish, type Options, type Plan, planOf, USUAL_PRODUCTS } from './plan.ts';
import { loadSummed } from './summed-history.ts';
import { percent, printTargets, ratio } from './targets.ts';
import { warmAll } from './warm.ts';

const STORED_EVENTS = 10_000_000;
const DAYS = 30;
const EVENTS_PER_DAY = 1_000_000;
const BYTES_PER_GB = 1e9;

/** The stored events go through the API like any others, so that every table and index is as a shop's. */
async function measureAfter(plan: Plan, stored: number) {
  const stopped = await createBenchShop(plan);
  const loading = await stopped.serve();
  await loading.putCatalogue();
  if (stored > 0) await sendHistory(loading, { ...plan, seed: 2 }, stored, daysBefore(START_MS, DAYS));
  // A new process, or only the full shop's would have its code compiled already.
  await loading.stop();
  const shop = await stopped.serve();
  const checkStillWarm = await warmAll(shop, plan.facets);
  const bytesPerEvent = stored > 0 ? await measureBytesPerEvent(shop) : undefined;
  const exclusion = stored > 0 ? await measureExclusion(shop, plan, DAYS) : undefined;
  await shop.settle();
  const events = recentEvents(plan, plan.scaled(TIMED_EVENTS), shop.nowMs());
  const perSecond = await timeIngest(shop, plan, events, `ingest after ${stored} events`);
  await checkStillWarm();
  return { perSecond, bytesPerEvent, exclusion };
}

async function measureMemory(plan: Plan) {
  const stopped = await createBenchShop(plan);
  await loadSummed(stopped, plan, plan.scaled(DAYS * EVENTS_PER_DAY), daysBefore(START_MS, DAYS));
  const shop = await stopped.serve();
  await shop.putCatalogue();
  const checkStillWarm = await warmAll(shop, plan.facets);
  const usedGb = (await shop.redisInfo('used_memory')) / BYTES_PER_GB;
  const residentGb = (await shop.redisInfo('used_memory_rss')) / BYTES_PER_GB;
  console.error(`Redis uses ${usedGb} GB`);
  await checkStillWarm();
  await approachMidnight(shop);
  await shop.setClock(MIDNIGHT_MS);
  const midnightSeconds = await shop.step("midnight's move", shop.windowsMoved);
  await checkStillWarm();
  return {
    usedGb,
    residentGb,
    peakGb: (await shop.redisInfo('used_memory_peak')) / BYTES_PER_GB,
    midnightSeconds,
  };
}

async function measureScale(options: Options): Promise<void> {
  const plan = planOf(options);
  const part = <Result>(name: string, measure: () => Promise<Result>) =>
    options.only.includes(name) ? scoped(measure) : undefined;
  const empty = (await part('ingest', () => measureAfter(plan, 0)))?.perSecond;
  const stored = await part('ingest', () => measureAfter(plan, plan.scaled(STORED_EVENTS)));
  const { perSecond: full, bytesPerEvent, exclusion } = stored ?? {};
  const memory = await part('memory', () => measureMemory(plan));
  const commands = await part('commands', () => measureLongestCommands(planOf(options, 10 * USUAL_PRODUCTS)));

  const figures = {
    ingestFullVsEmpty: ratio(full, empty),
    redisMemoryGb: memory?.usedGb,
    longestCommandMs: commands && max(commands, ({ ms }) => ms),
  };
  finish(options, { ...figures, ingest: { empty, full }, bytesPerEvent, exclusion, memory, commands });
  printTable(
    ['', 'Measured'],
    [
      ['Ingest when empty, events/s', empty],
      ['Ingest when full, events/s', full],
      ...Object.entries(bytesPerEvent ?? {}).map(([table, bytes]) => [`Bytes an event: ${table}`, bytes]),
      ['Excluding 200 shoppers: dry run, s', exclusion?.dryRunSeconds],
      ['Excluding 200 shoppers: until every board shows it, s', exclusion?.shownSeconds],
      ['Excluding 200 shoppers: slowest post meanwhile, s', exclusion?.longestPostSeconds],
      ['Erasing a shopper, s', exclusion?.erasureSeconds],
      ['Redis resident memory, GB', memory?.residentGb],
      ['Redis peak memory through midnight, GB', memory?.peakGb],
      ["Midnight's move, s", memory?.midnightSeconds],
      ...(commands ?? []).map(({ during, ms, command }) => [
        `Longest command, ms: ${during} (${command.split(' ')[0]})`,
        ms,
      ]),
    ].filter(([, value]) => value !== undefined),
  );
  printTargets([
    {
      name: 'Ingest when full, against empty',
      value: percent(figures.ingestFullVsEmpty),
      unit: '%',
      must: 70,
      aim: 90,
    },
    {
      name: 'Redis memory',
      value: figures.redisMemoryGb,
      unit: ' GB',
      must: 2.5,
      aim: 1,
      lowerIsBetter: true,
    },
    {
      name: 'Longest Redis command',
      value: figures.longestCommandMs,
      unit: ' ms',
      must: 250,
      aim: 50,
      lowerIsBetter: true,
    },
  ]);
}

await runTool(
  benchCommand('bench:scale', 'bestboard with a long history or a million products', [
    'ingest',
    'memory',
    'commands',
  ]).action(measureScale),
);
