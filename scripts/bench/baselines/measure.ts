import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AUDIENCES, inChunks, PERIODS } from '@bestboard/ranking';
import { range } from 'd3-array';
import type { Redis } from 'ioredis';
import { startChild } from '../../load/child.ts';
import { ShopApi } from '../../load/shop-api.ts';
import { CATEGORIES, describeProduct, drawReads, PAGE_SIZE, type TestEvent } from '../../load/workload.ts';
import { timeStep } from '../cpu.ts';
import { bodiesOf, sendAll } from '../ingest.ts';
import { ALGORITHMS, checkBoards, inCategory, plainSum } from '../plain-sum.ts';
import type { Plan } from '../plan.ts';
import { startStores } from '../stores.ts';
import { saturate } from '../wrk.ts';
import { boardKey, type Design } from './designs.ts';

const INGEST_SECONDS = 30;
const WARM_UP_SECONDS = 2;
const READ_SECONDS = 10;

async function startBaseline(design: Design, reply = '') {
  const stores = await startStores();
  const replyFile = join(stores.folder, 'reply.json');
  writeFileSync(replyFile, reply);
  const { child, match } = await startChild(
    process.execPath,
    ['--import', 'tsx', join(import.meta.dirname, 'server.ts'), design, design === 'floor' ? replyFile : ''],
    /running at (\S+)/,
    { cwd: import.meta.dirname, env: stores.environment, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] },
  );
  return {
    redis: stores.redis,
    api: new ShopApi(match[1] ?? '', { ingest: '', admin: '' }),
    step: (name: string, work: () => Promise<unknown>) =>
      timeStep(name, { ...stores.pids, node: child.pid }, work),
  };
}

/** Events per second, over as many of the events as the design takes in its time. */
export async function baselineIngest(design: Design, plan: Plan, events: TestEvent[]): Promise<number> {
  const { api, redis, step } = await startBaseline(design);
  const bodies = bodiesOf(events, plan.batch);
  let count = 0;
  const seconds = await step(`ingest, ${design}`, async () => {
    count = await sendAll(api, bodies.values(), plan.connections, plan.scaled(INGEST_SECONDS));
  });
  if (design === 'floor') return count / seconds;
  await checkBoards(events.slice(0, count), plan.facets, async (facets, algorithm) => {
    const reply = await redis.zrevrange(boardKey(facets, algorithm), 0, PAGE_SIZE - 1, 'WITHSCORES');
    return [...inChunks(reply, 2)].map(([id = '', points]) => [id, Number(points)]);
  });
  return count / seconds;
}

/** Gives the boards the heads that all of the events would, which this design would take minutes to ingest. */
async function fillBoards(redis: Redis, events: TestEvent[]): Promise<void> {
  for (const algorithm of ALGORITHMS)
    for (const audience of AUDIENCES) {
      const entries = plainSum(events, audience, algorithm);
      for (const category of ['ALL', ...CATEGORIES]) {
        const head = inCategory(entries, category).slice(0, 2 * PAGE_SIZE);
        const members = head.flatMap(([id, points]) => [points, id]);
        const keys =
          head.length > 0
            ? PERIODS.map((period) => boardKey({ ...audience, period, category }, algorithm))
            : [];
        await Promise.all(keys.map((key) => redis.zadd(key, ...members)));
      }
    }
}

/** The floor answers every read with `reply`. */
export async function baselineReads(design: Design, plan: Plan, events: TestEvent[], reply: string) {
  const server = await startBaseline(design, reply);
  if (design !== 'floor') {
    await server.api.putProducts(range(plan.products).map(describeProduct));
    await fillBoards(server.redis, events);
  }
  const paths = drawReads(plan, plan.facets);
  await saturate(server, `reads, ${design}, warm-up`, paths, plan.scaled(WARM_UP_SECONDS));
  return saturate(server, `reads, ${design}`, paths, plan.scaled(READ_SECONDS));
}
