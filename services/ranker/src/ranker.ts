import { keepBoardSpace, MARK_EVERY_MS } from '@bestboard/boards';
import { foldLog, prune, requestRebuild, retireOldSlots, runNextRecount } from '@bestboard/ledger';
import { MINUTE_MS, PIPELINES } from '@bestboard/ranking';
import { startLoop } from '@bestboard/runtime';
import { watchForAbandonedSpaces } from './board-spaces.ts';
import { createRankerMetrics } from './metrics.ts';
import { PipelineRunner, type RankerParts } from './pipeline.ts';
import { verify } from './verify/verify.ts';

const FOLD_EVERY_MS = 5000;
const RECOUNT_EVERY_MS = 500;
const UPKEEP_EVERY_MS = 5000;

/** Starts both pipelines, and the upkeep that goes with leading POPULARITY. */
export function startRanker(parts: RankerParts): { stop(): Promise<void> } {
  const { ledger, catalogue, context } = parts;
  const metrics = createRankerMetrics(context.metrics);
  const runners = PIPELINES.map((pipeline) => new PipelineRunner(pipeline, parts, metrics));
  const redis = parts.connectRedis();
  const stopping = new AbortController();
  const { signal } = stopping;
  const whileLeading = (job: string, everyMs: number, step: () => Promise<void>) =>
    startLoop(job, everyMs, context.log, async () => (runners[0]?.leading ? step() : undefined));

  let checkedAtMs = context.clock();
  const checkWhenDue = async () => {
    const everyMs = ledger.config.verifyEveryMinutes * MINUTE_MS;
    if (everyMs === 0 || context.clock() - checkedAtMs < everyMs) return;
    const { differences } = await verify({ ledger, catalogue, redis, signal });
    checkedAtMs = context.clock();
    if (differences.length === 0) return;
    metrics.drift.inc(differences.length);
    context.log.error(
      { count: differences.length, first: differences[0] },
      'Redis differs from PostgreSQL; rebuilding',
    );
    await requestRebuild(ledger);
  };

  const loops = [
    whileLeading('totals', FOLD_EVERY_MS, async () => {
      await foldLog(ledger);
      await retireOldSlots(ledger);
    }),
    whileLeading('recount', RECOUNT_EVERY_MS, async () => {
      while (!signal.aborted && (await runNextRecount(ledger, signal)));
    }),
    whileLeading('retention', UPKEEP_EVERY_MS, () => prune(ledger, signal)),
    keepBoardSpace(redis, ledger, context.log),
    whileLeading('clearing old keys', MARK_EVERY_MS, watchForAbandonedSpaces(ledger, redis)),
    whileLeading('scheduled check', UPKEEP_EVERY_MS, checkWhenDue),
  ];

  return {
    async stop() {
      const stopped = [...loops, ...runners].map((part) => part.stop());
      stopping.abort();
      await Promise.all(stopped);
      redis.close();
    },
  };
}
