// npm run bench
import type { Command } from 'commander';
import { range } from 'd3-array';
import { runTool } from '../load/cleanup.ts';
import { numberOption } from '../load/report.ts';
import { baselinesFor, measureBaseline, snapshotBaselines } from './baselines/measure.ts';
import { measureBuild } from './builds.ts';
import { type Run, report } from './figures.ts';
import { findFreshRate, tryGivenRate } from './fresh-rate.ts';
import { planOf, type SideBySideOptions, sideBySideCommand } from './plan.ts';
import { startPostgres } from './stores.ts';
import { buildsOf, createUsualLoad, type Subject, snapshotShop } from './usual-shop.ts';
import { findWrk } from './wrk.ts';

const PARTS = ['fresh-rate', 'freshness', 'ingest', 'boards', 'reads'];

/** The others would add a third to the whole run's time, so a release gets them only when they are named. */
const RELEASE_PARTS = ['ingest', 'boards', 'reads'];

interface CompareOptions extends SideBySideOptions {
  baselines: boolean;
  verify: boolean;
  rate?: number;
}

async function compare(options: CompareOptions, command: Command): Promise<void> {
  const plan = planOf(options);
  const { rate } = options;
  if (plan.only.includes('reads')) await findWrk();
  const load = createUsualLoad(plan);
  const postgres = await startPostgres();
  const runs: Record<string, Run[]> = {};
  const systems: { name: string; measure(isLast: boolean): Promise<Run> }[] = [];
  const rateMeasureOf = (name: string) => (subject: Subject) =>
    rate ? tryGivenRate(subject, plan, rate) : findFreshRate(subject, plan, runs[name]?.at(-1)?.freshRate);
  const releasePlan =
    command.getOptionValueSource('only') === 'default' ? { ...plan, only: RELEASE_PARTS } : plan;

  for (const build of buildsOf(options)) {
    const name = build.label;
    const snapshot = await snapshotShop(plan, postgres, build, {
      eventCount: load.pastCount,
      send: load.sendPast,
    });
    const measure = (isLast: boolean) =>
      measureBuild({
        plan: build.release ? releasePlan : plan,
        load,
        build,
        snapshot,
        verifies: isLast && options.verify && !build.release,
        measureRate: rateMeasureOf(name),
      });
    systems.push({ name, measure });
  }
  const designs = options.baselines ? baselinesFor(plan) : [];
  if (designs.length > 0) {
    const snapshot = await snapshotBaselines(plan, load, postgres);
    for (const design of designs) {
      const measure = () =>
        measureBaseline({
          plan,
          load,
          design,
          snapshot,
          page: runs.bestboard?.[0]?.page ?? '',
          measureRate: rateMeasureOf(design),
        });
      systems.push({ name: design, measure });
    }
  }

  // A failure late in a long run must not lose what was measured before it.
  try {
    // Systems take turns, so that a change in the machine's pace meets them all.
    for (const turn of range(1, options.runs + 1))
      for (const { name, measure } of systems) {
        console.error(`\nRun ${turn} of ${options.runs}: ${name}`);
        runs[name] = [...(runs[name] ?? []), await measure(turn === options.runs)];
      }
  } finally {
    report(options, runs);
  }
}

await runTool(
  sideBySideCommand('bench', 'bestboard on the usual shop, beside the usual designs', PARTS)
    .addOption(numberOption('--rate <events>', 'try this rate in place of the search', undefined, 500_000))
    .option('--no-baselines', 'leave out the other designs')
    .option('--no-verify', 'check boards against the plain sum only')
    .action(compare),
);
