import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@bestboard/local-stack';
import { shippedFile } from '@bestboard/runtime';
import { range, sum } from 'd3-array';
import { startChild } from '../load/child.ts';
import { ShopApi } from '../load/shop-api.ts';
import { until } from '../load/timing.ts';
import { describeProduct } from '../load/workload.ts';
import { settle, timeStep } from './cpu.ts';
import type { Plan } from './plan.ts';
import { type Stores, startStores } from './stores.ts';

/** Every run begins at the same time of day, so that events are the same and midnight comes only when asked. */
export const START_MS = Date.parse('2026-04-15T23:01:00+09:00');
export const MIDNIGHT_MS = Date.parse('2026-04-16T00:00:00+09:00');

const KEYS = { ingest: 'bench-ingest', admin: 'bench-admin' };
const SHIFTED_CLOCK = new URL('shifted-clock.js', import.meta.url).href;
const PROGRAM = 'services/cli/bin/bestboard.js';

export interface ShopOptions {
  /** Put before the names of its steps. */
  label?: string;
  /** A built checkout to run in place of this one. */
  release?: string | undefined;
  stores?: Stores;
  startMs?: number;
}

/**
 * A shop with its build's shipped config, by default on new stores. Nothing of the caller's environment reaches it.
 * It is driven only as its users could drive it, so that any release can be measured.
 */
export async function createBenchShop(plan: Plan, options: ShopOptions = {}) {
  const { label, release, startMs = START_MS, stores = await startStores() } = options;
  const program = ['--import', SHIFTED_CLOCK, release ? join(release, PROGRAM) : shippedFile(PROGRAM)];
  let offsetMs = startMs - Date.now();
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
  const cli = (...args: string[]) => run(process.execPath, [...program, ...args], { env: variables() });

  /** Starts the built `bestboard serve`, and waits until it is ready. */
  const serve = async (moreVariables: Record<string, string> = {}) => {
    const { child, match, stop } = await startChild(
      process.execPath,
      [...plan.nodeFlag, ...program, 'serve'],
      /running at (\S+)/,
      { env: { ...variables(), ...moreVariables }, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] },
    );
    const api = new ShopApi(match[1] ?? '', KEYS);
    await until('the server is ready', () => api.call('/readyz').then(Boolean, () => false));
    const pids = { ...stores.pids, node: child.pid };
    const step = (name: string, work: () => Promise<unknown>) =>
      timeStep(label ? `${label}: ${name}` : name, pids, work);

    return {
      ...stores,
      api,
      cli,
      nowMs,
      pid: child.pid,
      step,
      stop,
      settle: (idleSeconds?: number) => settle(pids, idleSeconds),
      async warmCount() {
        const metrics = await api.text('/metrics', { headers: { authorization: `Bearer ${KEYS.admin}` } });
        return sum(metrics.matchAll(/^bestboard_warm_boards\S* (\d+)/gm), ([, count]) => Number(count));
      },
      async setClock(ms: number) {
        offsetMs = ms - Date.now();
        child.send(offsetMs);
        await once(child, 'message');
      },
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
  return { ...stores, environment, nowMs, serve, serveUnlimited };
}

export type StoppedShop = Awaited<ReturnType<typeof createBenchShop>>;
export type BenchShop = Awaited<ReturnType<StoppedShop['serve']>>;
