import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AUDIENCES, inChunks, PERIODS } from '@bestboard/ranking';
import { group, range } from 'd3-array';
import type { Redis } from 'ioredis';
import { startChild } from '../../load/child.ts';
import { scoped, scratchFolder } from '../../load/cleanup.ts';
import { ShopApi } from '../../load/shop-api.ts';
import { categoryOf, describeProduct, PAGE_SIZE, productNumber } from '../../load/workload.ts';
import { MIDNIGHT_MS } from '../bench-shop.ts';
import type { BuildRun } from '../builds.ts';
import { settle, timeStep } from '../cpu.ts';
import type { Run } from '../figures.ts';
import { measureFlood } from '../flood.ts';
import { ALGORITHMS, type Batch, checkBoards, plainSum, windowStartMs } from '../plain-sum.ts';
import type { Plan } from '../plan.ts';
import { measureReads } from '../reads.ts';
import { type Postgres, type Snapshot, type Stores, startStores } from '../stores.ts';
import type { UsualLoad } from '../usual-shop.ts';
import { boardKey } from './boards.ts';
import type { Design } from './designs.ts';

const FLOOD_SECONDS = 8;
const ENTRIES_PER_ZADD = 5000;

const PARTS: Record<Design, string[]> = {
  textbook: ['ingest', 'reads'],
  tuned: ['fresh-rate', 'ingest'],
  summing: ['fresh-rate', 'ingest'],
  cached: ['reads'],
  floor: ['ingest', 'reads'],
};

export const baselinesFor = ({ only }: Plan) =>
  (Object.keys(PARTS) as Design[]).filter((design) => PARTS[design].some((part) => only.includes(part)));

async function startBaseline(design: Design, stores: Stores, page = '') {
  const pageFile = join(stores.folder, 'page.json');
  writeFileSync(pageFile, page);
  const { child, match, stop } = await startChild(
    process.execPath,
    ['--import', 'tsx', join(import.meta.dirname, 'server.ts'), design, design === 'floor' ? pageFile : ''],
    /running at (\S+)/,
    { cwd: import.meta.dirname, env: stores.environment, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] },
  );
  const pids = { ...stores.pids, node: child.pid };
  return {
    api: new ShopApi(match[1] ?? '', { ingest: '', admin: '' }),
    stop,
    step: (name: string, work: () => Promise<unknown>) => timeStep(`${design}: ${name}`, pids, work),
    settle: () => settle(pids),
    // Its windows never move.
    nowMs: () => MIDNIGHT_MS,
    // It answers a request only once Redis has the events.
    caughtUp: async () => {},
  };
}

/** Gives every board all that the history leaves in its window, which these designs would take minutes to ingest. */
async function fillBoards(redis: Redis, past: Batch[]): Promise<void> {
  for (const algorithm of ALGORITHMS)
    for (const audience of AUDIENCES)
      for (const period of PERIODS) {
        const all = plainSum(past, audience, algorithm, windowStartMs(period, MIDNIGHT_MS));
        const boards = group(all, ([id]) => categoryOf(productNumber(id))).set('ALL', all);
        const adds = [...boards].flatMap(([category, entries]) =>
          [...inChunks(entries, ENTRIES_PER_ZADD)].map((chunk) =>
            redis.zadd(
              boardKey({ ...audience, period, category }, algorithm),
              ...chunk.flatMap(([id, points]) => [points, id]),
            ),
          ),
        );
        await Promise.all(adds);
      }
}

/** The catalogue, the history's event ids and its boards, which are the same in every design. */
export function snapshotBaselines(plan: Plan, load: UsualLoad, postgres: Postgres): Promise<Snapshot> {
  const redisDump = join(scratchFolder(), 'boards.rdb');
  return scoped(async () => {
    const stores = await startStores({ postgres });
    const server = await startBaseline('floor', stores);
    await server.api.putProducts(range(plan.products).map(describeProduct));
    await load.sendPast(server);
    await server.step("fill the baselines' boards", () => fillBoards(stores.redis, load.past));
    await server.stop();
    return stores.snapshot(redisDump);
  });
}

type BaselineRun = Omit<BuildRun, 'build' | 'verifies'> & {
  design: Design;
  /** The floor answers every read with this. */
  page: string;
};

export function measureBaseline({
  plan,
  load,
  design,
  snapshot,
  page,
  measureRate,
}: BaselineRun): Promise<Run> {
  const wants = (part: string) => plan.only.includes(part) && PARTS[design].includes(part);
  const hasBoards = design !== 'floor';
  return scoped(async () => {
    const stores = await startStores(snapshot);
    const server = await startBaseline(design, stores, page);
    const { accepted, ...traffic } = load.aimAt(server.api);
    const subject = { ...server, ...traffic };
    const run: Run = wants('reads') ? await measureReads(subject, plan) : {};
    if (wants('fresh-rate')) Object.assign(run, await measureRate(subject));
    if (wants('ingest'))
      run.flood = await measureFlood(subject, plan, { maxSeconds: plan.scaled(FLOOD_SECONDS), hasBoards });
    if (hasBoards)
      await checkBoards(accepted, plan.facets, server.nowMs, async (facets, algorithm) => {
        const reply = await stores.redis.zrevrange(
          boardKey(facets, algorithm),
          0,
          PAGE_SIZE - 1,
          'WITHSCORES',
        );
        return [...inChunks(reply, 2)].map(([id = '', points]) => [id, Number(points)]);
      });
    return run;
  });
}
