import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allLanes, LaneView } from '@bestboard/boards';
import { openShop } from '@bestboard/cli';
import { foldLog } from '@bestboard/ledger';
import { run } from '@bestboard/local-stack';
import { windowAnchorMs } from '@bestboard/ranking';
import { shippedFile } from '@bestboard/runtime';
import { range } from 'd3-array';
import { startChild } from '../load/child.ts';
import { defer } from '../load/cleanup.ts';
import { ShopApi } from '../load/shop-api.ts';
import { until } from '../load/timing.ts';
import { describeProduct } from '../load/workload.ts';
import { settle, timeStep } from './cpu.ts';
import type { Plan } from './plan.ts';
import { startStores } from './stores.ts';

/** Every run begins at the same time of day, so that events are the same and midnight comes only when asked. */
export const START_MS = Date.parse('2026-04-15T23:01:00+09:00');
export const MIDNIGHT_MS = Date.parse('2026-04-16T00:00:00+09:00');

const KEYS = { ingest: 'bench-ingest', admin: 'bench-admin' };
const CLI = [
  '--import',
  new URL('shifted-clock.js', import.meta.url).href,
  shippedFile('services/cli/bin/bestboard.js'),
];

/** A new shop with the shipped config, on stores of its own. Nothing of the caller's environment reaches it. */
export async function createBenchShop(plan: Plan) {
  const stores = await startStores();
  let offsetMs = START_MS - Date.now();
  const nowMs = () => Date.now() + offsetMs;
  const environment = {
    ...stores.environment,
    PORT: '0',
    BESTBOARD_DATA_DIR: join(stores.folder, 'shop'),
    BESTBOARD_TIME_ZONE: 'Asia/Seoul',
    BESTBOARD_INGEST_KEY: KEYS.ingest,
    BESTBOARD_ADMIN_KEY: KEYS.admin,
    BESTBOARD_LOG_LEVEL: 'warn',
  };
  const variables = () => ({ ...environment, CLOCK_OFFSET_MS: String(offsetMs) });
  const inside = await openShop({ environment, clock: nowMs });
  defer(inside.close);
  const { ledger } = inside;
  const connection = (await inside.redis())();
  const lanes = allLanes(ledger.boardSpace).map((id) => new LaneView(connection, id));

  /** The boards in Redis, by key. */
  const warmBoards = async () => {
    const byLane = lanes.map(async (lane) =>
      (await lane.boards()).map(([name, board]) => [lane.keys.prefix + name, board] as const),
    );
    return new Map((await Promise.all(byLane)).flat());
  };
  const cli = (...args: string[]) => run(process.execPath, [...CLI, ...args], { env: variables() });

  /** Starts the built `bestboard serve`, and waits until it is ready. */
  const serve = async (moreVariables: Record<string, string> = {}) => {
    const { child, match, stop } = await startChild(
      process.execPath,
      [...plan.nodeFlag, ...CLI, 'serve'],
      /running at (\S+)/,
      { env: { ...variables(), ...moreVariables }, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] },
    );
    const api = new ShopApi(match[1] ?? '', KEYS);
    await until('the server is ready', () => api.call('/readyz').then(Boolean, () => false));
    const pids = { ...stores.pids, node: child.pid };
    const step = (name: string, work: () => Promise<unknown>) => timeStep(name, pids, work);

    return {
      ...stores,
      api,
      cli,
      ledger,
      nowMs,
      pid: child.pid,
      step,
      stop,
      warmBoards,
      settle: () =>
        step('settle', async () => {
          await foldLog(ledger);
          await settle(pids);
        }),
      async setClock(ms: number) {
        offsetMs = ms - Date.now();
        child.send(offsetMs);
        await once(child, 'message');
      },
      windowsMoved: () =>
        until(
          'every window has moved',
          async () =>
            [...(await warmBoards()).values()].every(
              ({ spec, anchorMs }) => anchorMs >= windowAnchorMs(spec.tally.window, ledger.calendar, nowMs()),
            ),
          500,
        ),
      putCatalogue: () =>
        step('catalogue', async () => {
          await api.putProducts(range(plan.products).map(describeProduct));
          await api.caughtUp();
        }),
      /** Deals shoppers to two popularity algorithms, or gives all the first. The default would be a third to keep warm. */
      async setExperiment(on: boolean) {
        const shares = on ? ['count=50', 'log=50'] : ['count=100'];
        await cli('flags', 'split', 'POPULARITY', ...shares);
        await until('the flag is served', async () => {
          const { state, split } = (await api.popularity()).flag;
          return state === 'on' && (split !== null) === on;
        });
      },
    };
  };
  /** For the measures of deep pages and ranks, which a reader with no key would otherwise not get. */
  const serveUnlimited = (moreVariables: Record<string, string> = {}) => {
    const config = join(stores.folder, 'unlimited.json');
    writeFileSync(config, JSON.stringify({ public: { places: null } }));
    return serve({ BESTBOARD_CONFIG: config, ...moreVariables });
  };
  return { ...stores, ledger, serve, serveUnlimited };
}

export type StoppedShop = Awaited<ReturnType<typeof createBenchShop>>;
export type BenchShop = Awaited<ReturnType<StoppedShop['serve']>>;
