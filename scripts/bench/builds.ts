// One run on a build of bestboard.
import { scoped } from '../load/cleanup.ts';
import { PAGE_SIZE, pagePath } from '../load/workload.ts';
import { type BenchShop, MIDNIGHT_MS } from './bench-shop.ts';
import type { Run } from './figures.ts';
import { measureFlood } from './flood.ts';
import { measureFreshness } from './freshness.ts';
import { checkScores } from './ingest.ts';
import { EVE_MS, timeMidnight } from './midnight.ts';
import type { Plan } from './plan.ts';
import { measureReadsInTurn } from './reads.ts';
import type { Snapshot } from './stores.ts';
import { type Build, type Subject, serveSnapshot, type UsualLoad } from './usual-shop.ts';
import { checkWarm, makeAll } from './warm.ts';

export interface BuildRun {
  plan: Plan;
  load: UsualLoad;
  build: Build;
  snapshot: Snapshot;
  /** Also has `bestboard verify` compare all of Redis with PostgreSQL, which is too slow for every run. */
  verifies: boolean;
  measureRate(subject: Subject): Promise<Run>;
}

/** Everyone's month, the largest window, under an algorithm that no build keeps warm. */
async function timeColdBoard(shop: BenchShop): Promise<number> {
  const read = (period: string) =>
    shop.api.admin(`/rankings?period=${period}&algorithm=log&size=${PAGE_SIZE}`);
  // So that loading the route's code is not timed.
  await read('HOURLY');
  await shop.settle();
  return 1000 * (await shop.step('a cold MONTHLY board', () => read('MONTHLY')));
}

export async function measureBuild({
  plan,
  load,
  build,
  snapshot,
  verifies,
  measureRate,
}: BuildRun): Promise<Run> {
  const run: Run = {};
  const wants = (part: string) => plan.only.includes(part);
  /** Parts that do not cross midnight start just after it, so they find the same shop whichever others run. */
  const onNewShop = (crossesMidnight: boolean, measure: (shop: BenchShop & Subject) => Promise<void>) =>
    scoped(async () => {
      const shop = await serveSnapshot(plan, snapshot, build, crossesMidnight ? EVE_MS : MIDNIGHT_MS);
      const { accepted, ...traffic } = load.aimAt(shop.api);
      await measure({ ...shop, ...traffic, caughtUp: () => shop.api.caughtUp() });
      await checkWarm(shop, plan.facets);
      await shop.step('check against the plain sum', () => checkScores(shop, plan, accepted));
      if (verifies) await shop.step('verify', () => shop.cli('verify'));
    });

  if (['boards', 'reads', 'ingest'].some(wants))
    await onNewShop(wants('boards'), async (shop) => {
      if (wants('boards')) {
        run.coldBoardMs = await timeColdBoard(shop);
        run.makeAllSeconds = await makeAll(shop, plan.facets);
        run.midnightSeconds = await timeMidnight(shop, plan.facets);
      } else await makeAll(shop, plan.facets);
      if (wants('reads')) {
        Object.assign(run, await measureReadsInTurn(shop, plan));
        run.page = await shop.api.text(pagePath({}));
      }
      if (wants('ingest')) run.flood = await measureFlood(shop, plan);
    });

  if (['freshness', 'fresh-rate'].some(wants))
    await onNewShop(wants('freshness'), async (shop) => {
      await makeAll(shop, plan.facets);
      if (wants('freshness')) run.freshness = await measureFreshness(shop, plan);
      if (wants('fresh-rate')) Object.assign(run, await measureRate(shop));
    });
  return run;
}
