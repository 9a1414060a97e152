// npm run bench
import { median, range } from 'd3-array';
import { runTool, scoped } from '../load/cleanup.ts';
import { findK6 } from '../load/k6.ts';
import { printTable, show } from '../load/report.ts';
import { drawReads, pagePath, type TestEvent } from '../load/workload.ts';
import type { Design } from './baselines/designs.ts';
import { baselineIngest, baselineReads } from './baselines/measure.ts';
import { type BenchShop, createBenchShop, START_MS } from './bench-shop.ts';
import { measureFreshness } from './freshness.ts';
import { checkAgainstSum, recentEvents, TIMED_EVENTS, timeIngest } from './ingest.ts';
import { benchCommand, finish, type Options, type Plan, planOf } from './plan.ts';
import { percent, printTargets, ratio } from './targets.ts';
import { warmAll } from './warm.ts';
import { findWrk, saturate, type WrkOutcome } from './wrk.ts';

const READ_SECONDS = 3;
const WARM_UP_SECONDS = 6;
/** In this order a steady drift favours neither. A shared machine's pace also jumps, so medians are taken. */
const EXPERIMENT_IN_TURN = range(5).flatMap(() => [true, false, false, true]);

async function measureReads(shop: BenchShop, plan: Plan) {
  const paths = drawReads(plan, plan.facets);
  const seconds = plan.scaled(READ_SECONDS);
  await shop.settle();
  await saturate(shop, 'reads, warm-up', paths, plan.scaled(WARM_UP_SECONDS));
  const runs: (WrkOutcome & { live: boolean })[] = [];
  for (const live of EXPERIMENT_IN_TURN.slice(0, 2 * plan.scaled(EXPERIMENT_IN_TURN.length / 2))) {
    await shop.setExperiment(live);
    runs.push({
      live,
      ...(await saturate(shop, `reads, ${live ? 'live' : 'no'} experiment`, paths, seconds)),
    });
  }
  await shop.setExperiment(true);
  const medianOf = (live: boolean): WrkOutcome => {
    const of = (field: keyof WrkOutcome) =>
      median(runs, (run) => (run.live === live ? run[field] : undefined)) ?? 0;
    return {
      perSecond: of('perSecond'),
      p50Ms: of('p50Ms'),
      p99Ms: of('p99Ms'),
      bytesPerReply: of('bytesPerReply'),
      errors: 0,
    };
  };
  const reply = await (await fetch(shop.api.url + pagePath({}))).text();
  return { live: medianOf(true), withoutExperiment: medianOf(false), reply };
}

/** The parts share one server. Ingest always runs, since the others read what it leaves. */
async function measureBestboard(plan: Plan, events: TestEvent[]) {
  const shop = await (await createBenchShop(plan)).serve();
  const verify = () => shop.step('verify', () => shop.cli('verify'));
  await shop.putCatalogue();
  const checkStillWarm = await warmAll(shop, plan.facets);
  const ingest = await timeIngest(shop, plan, events, 'ingest');
  await checkStillWarm();
  if (plan.only.includes('ingest')) {
    await checkAgainstSum(shop, plan, events);
    await verify();
  }
  const reads = plan.only.includes('reads') ? await measureReads(shop, plan) : undefined;
  const freshness = plan.only.includes('freshness') ? await measureFreshness(shop, plan) : undefined;
  await checkStillWarm();
  // Twice would take too much of the run's time.
  if (freshness && !plan.only.includes('ingest')) await verify();
  return { ingest, reads, freshness };
}

async function compare(options: Options & { baselines: boolean }): Promise<void> {
  const plan = planOf(options);
  if (plan.only.includes('reads')) await findWrk();
  if (plan.only.includes('freshness')) await findK6();
  const events = recentEvents(plan, plan.scaled(TIMED_EVENTS), START_MS);
  const { freshness, ...own } = await scoped(() => measureBestboard(plan, events));

  const ingest: Record<string, number> = { bestboard: own.ingest };
  const reads: Record<string, WrkOutcome | undefined> = {
    bestboard: own.reads?.live,
    withoutExperiment: own.reads?.withoutExperiment,
  };
  const reply = own.reads?.reply;
  for (const design of (options.baselines ? ['textbook', 'tuned', 'floor'] : []) as Design[]) {
    if (plan.only.includes('ingest'))
      ingest[design] = await scoped(() => baselineIngest(design, plan, events));
    if (reply && design !== 'tuned')
      reads[design] = await scoped(() => baselineReads(design, plan, events, reply));
  }

  const readsAgainst = (other: string) => ratio(reads.bestboard?.perSecond, reads[other]?.perSecond);
  const figures = {
    ingestVsTextbook: ratio(own.ingest, ingest.textbook),
    ingestVsTuned: ratio(own.ingest, ingest.tuned),
    ingestVsFloor: ratio(own.ingest, ingest.floor),
    readVsTextbook: readsAgainst('textbook'),
    readVsFloor: readsAgainst('floor'),
    readVsNoExperiment: readsAgainst('withoutExperiment'),
    freshnessP50Ms: freshness?.visible.p50Ms,
    freshnessP99Ms: freshness?.visible.p99Ms,
  };
  finish(options, { ...figures, ingest, reads, freshness });

  const rowOf = (title: string, design: string) => {
    const { perSecond, p99Ms, bytesPerReply } = reads[design] ?? {};
    const ofFloor = [ratio(ingest[design], ingest.floor), ratio(perSecond, reads.floor?.perSecond)].map(
      percent,
    );
    return [title, ingest[design], ofFloor[0], perSecond, ofFloor[1], p99Ms, bytesPerReply];
  };
  printTable(
    ['', 'Events/s', '% of floor', 'Reads/s', '% of floor', 'Read p99 ms', 'Bytes a reply'],
    [
      rowOf('bestboard', 'bestboard'),
      rowOf('bestboard, no experiment', 'withoutExperiment'),
      rowOf('Textbook', 'textbook'),
      rowOf('Tuned', 'tuned'),
      rowOf('Floor', 'floor'),
    ].filter((row) => row.slice(1).some(Boolean)),
  );
  printTargets([
    { name: 'Ingest against Textbook', value: figures.ingestVsTextbook, unit: '×', must: 10, aim: 25 },
    { name: 'Ingest against Tuned', value: figures.ingestVsTuned, unit: '×', must: 5, aim: 12 },
    { name: 'Reads against Textbook', value: figures.readVsTextbook, unit: '×', must: 5, aim: 8 },
    { name: 'Reads against no experiment', value: percent(figures.readVsNoExperiment), unit: '%', must: 85 },
    {
      name: 'Event to visible, p99',
      value: figures.freshnessP99Ms,
      unit: ' ms',
      must: 2000,
      aim: 1000,
      lowerIsBetter: true,
    },
  ]);
  if (!freshness) return;
  const { visible, events: sent, reads: read } = freshness;
  console.log(
    `Event to visible, p50: ${show(visible.p50Ms)} ms, across midnight, at ${show(sent.perSecond)} events/s`,
    `and ${show(read.perSecond)} reads/s (read p99: ${show(read.p99Ms)} ms).`,
  );
  if (visible.errors + sent.errors + read.errors > 0) {
    throw new Error(
      `the freshness figure is void: ${sent.errors} posts and ${read.errors} reads failed or could not go out on time, and ${visible.errors} probes never showed`,
    );
  }
}

await runTool(
  benchCommand('bench', 'bestboard beside the Textbook, Tuned and Floor designs', [
    'ingest',
    'reads',
    'freshness',
  ])
    .option('--no-baselines', 'measure bestboard alone')
    .action(compare),
);
