// npm run bench:scale
import { max } from 'd3-array';
import { runTool, scoped } from '../load/cleanup.ts';
import { printTable, ratio } from '../load/report.ts';
import { createBenchShop, START_MS } from './bench-shop.ts';
import { measureBytesPerEvent, measureExclusion } from './exclusion.ts';
import { daysBefore, recentEvents, sendHistory, TIMED_EVENTS, timeIngest } from './ingest.ts';
import { measureLongestCommands } from './longest-command.ts';
import { type MemoryRun, measureMemory } from './memory.ts';
import {
  finish,
  type Plan,
  planOf,
  type SideBySideOptions,
  sideBySideCommand,
  USUAL_PRODUCTS,
} from './plan.ts';
import { against, printMeasures, spreadsOf } from './spread.ts';
import { warmAll } from './warm.ts';

const STORED_EVENTS = 10_000_000;
const DAYS = 30;

const MEMORY_TITLES: Record<keyof MemoryRun, string> = {
  togetherGb: 'Redis and the server together, GB',
  usedGb: 'Redis, used, GB',
  serverGb: 'The server, resident, GB',
  residentGb: 'Redis, resident, GB',
  peakGb: 'Redis, peak through midnight, GB',
  serverPeakGb: 'The server, peak through midnight, GB',
  makeAllSeconds: 'Making every board, s',
  midnightSeconds: 'Moving every window at midnight, s',
};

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

async function measureScale(options: SideBySideOptions): Promise<void> {
  const plan = planOf(options);
  const part = <Result>(name: string, measure: () => Promise<Result>) =>
    options.only.includes(name) ? scoped(measure) : undefined;
  const empty = (await part('ingest', () => measureAfter(plan, 0)))?.perSecond;
  const stored = await part('ingest', () => measureAfter(plan, plan.scaled(STORED_EVENTS)));
  const { perSecond: full, bytesPerEvent, exclusion } = stored ?? {};
  const memoryRuns = await part('memory', () => measureMemory(plan, options));
  const commands = await part('commands', () => measureLongestCommands(planOf(options, 10 * USUAL_PRODUCTS)));

  const spreadsBy = (name: string) => spreadsOf(memoryRuns ?? {}, (run) => run[name as keyof MemoryRun]);
  const byMeasure = <Value>(read: (name: string) => Value) =>
    memoryRuns && Object.fromEntries(Object.keys(MEMORY_TITLES).map((name) => [name, read(name)]));
  const memory = byMeasure((name) => spreadsBy(name).bestboard?.median);
  const figures = {
    ingestFullVsEmpty: ratio(full, empty),
    redisMemoryGb: memory?.usedGb,
    memoryVsRelease: against(spreadsBy('togetherGb'), 'release'),
    longestCommandMs: commands && max(commands, ({ ms }) => ms),
  };
  const measures = byMeasure(spreadsBy);
  finish(options, {
    ...figures,
    ingest: { empty, full },
    bytesPerEvent,
    exclusion,
    memory,
    measures,
    commands,
  });
  printMeasures(
    Object.entries(MEMORY_TITLES).map(([name, title]) => ({
      title,
      spreads: spreadsBy(name),
      lowerIsBetter: true,
    })),
  );
  const rows = [
    ['Ingest when empty, events/s', empty],
    ['Ingest when full, events/s', full],
    ['Ingest when full, against empty', figures.ingestFullVsEmpty],
    ...Object.entries(bytesPerEvent ?? {}).map(([table, bytes]) => [`Bytes an event: ${table}`, bytes]),
    ['Excluding 200 shoppers: dry run, s', exclusion?.dryRunSeconds],
    ['Excluding 200 shoppers: until every board shows it, s', exclusion?.shownSeconds],
    ['Excluding 200 shoppers: slowest post meanwhile, s', exclusion?.longestPostSeconds],
    ['Erasing a shopper, s', exclusion?.erasureSeconds],
    ...(commands ?? []).map(({ during, ms, command }) => [
      `Longest command, ms: ${during} (${command.split(' ')[0]})`,
      ms,
    ]),
  ].filter(([, value]) => value !== undefined);
  if (rows.length > 0) printTable(['', 'Measured'], rows);
}

await runTool(
  sideBySideCommand('bench:scale', 'bestboard with a long history or a million products', [
    'ingest',
    'memory',
    'commands',
  ]).action(measureScale),
);
