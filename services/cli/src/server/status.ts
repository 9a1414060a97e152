import { setTimeout as delay } from 'node:timers/promises';
import type { Status } from '@bestboard/api';
import { allLanes, LaneView, type RedisConnection } from '@bestboard/boards';
import { lagSeconds, recentEventRates } from '@bestboard/ledger';
import { PIPELINES, type Pipeline } from '@bestboard/ranking';
import { Gauge } from 'prom-client';
import type { Shop } from '../shop/shop.ts';
import type { Dependency, ProbeStore } from './stores.ts';

const RATE_STEP_SECONDS = 5;
const RATE_STEPS = 60;
const PATIENCE_MS = 3000;

/** A store's silence is news that a scrape has to deliver before it times out. */
const orElse = <Value>(answer: Promise<Value>, fallback: Value) =>
  Promise.race([answer.catch(() => fallback), delay(PATIENCE_MS, fallback, { ref: false })]);

/** How the platform is doing. It asks the stores, so every process gives the same picture of the pipelines. */
export function createMonitor(
  { ledger, context }: Shop,
  redis: RedisConnection,
  probe: ProbeStore,
  others: () => Dependency[],
) {
  /** The age of the oldest log entry that some board of the pipeline lacks. */
  const readLag = async (pipeline: Pipeline): Promise<number | null> => {
    const lanes = allLanes(ledger.boardSpace).filter((lane) => lane.pipeline === pipeline);
    const states = await Promise.all(lanes.map((lane) => new LaneView(redis, lane).state()));
    const seqs = states.flatMap((state) => state?.shownSeq ?? []);
    return seqs.length > 0 ? lagSeconds(ledger.db, Math.min(...seqs)) : null;
  };
  const lagOf = (pipeline: Pipeline) => orElse(readLag(pipeline), null);
  const dependencies = async () => [
    ...(await Promise.all([probe('PostgreSQL'), probe('Redis')])),
    ...others(),
  ];

  new Gauge({
    name: 'bestboard_pipeline_lag_seconds',
    help: 'Age of the oldest accepted event that boards do not show yet; absent if that cannot be told',
    labelNames: ['pipeline'],
    registers: [context.metrics],
    async collect() {
      const lags = await Promise.all(
        PIPELINES.map(async (pipeline) => ({ pipeline, lag: await lagOf(pipeline) })),
      );
      this.reset();
      for (const { pipeline, lag } of lags) if (lag !== null) this.set({ pipeline }, lag);
    },
  });
  new Gauge({
    name: 'bestboard_dependency_up',
    help: '1 if this process can reach the dependency, and can write to it if it is a store',
    labelNames: ['dependency'],
    registers: [context.metrics],
    async collect() {
      for (const { name, state } of await dependencies())
        if (state !== 'unused') this.set({ dependency: name }, Number(state === 'up'));
    },
  });

  return async (): Promise<Status> => {
    const [states, pipelines, perSecond] = await Promise.all([
      dependencies(),
      Promise.all(PIPELINES.map(async (name) => ({ name, lagSeconds: await lagOf(name) }))),
      orElse(recentEventRates(ledger.db, RATE_STEP_SECONDS, RATE_STEPS), []),
    ]);
    return { dependencies: states, pipelines, eventRate: { stepSeconds: RATE_STEP_SECONDS, perSecond } };
  };
}
