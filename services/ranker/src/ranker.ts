import { keepBoardSpace } from '@bestboard/boards';
import { PIPELINES } from '@bestboard/ranking';
import { createRankerMetrics } from './metrics.ts';
import { type RankerParts, startPipeline } from './pipeline/pipeline.ts';
import { startUpkeep } from './upkeep/upkeep.ts';

/** Starts both pipelines and the upkeep. Each runs in the process that holds its lease. */
export function startRanker(parts: RankerParts): { stop(): Promise<void> } {
  const { ledger, context } = parts;
  const metrics = createRankerMetrics(context.metrics);
  const redis = parts.connectRedis();
  const running = [
    ...PIPELINES.map((pipeline) => startPipeline(pipeline, parts, metrics)),
    startUpkeep(parts, redis, metrics),
    keepBoardSpace(redis, ledger, context.log),
  ];
  return {
    async stop() {
      await Promise.all(running.map((part) => part.stop()));
      redis.close();
    },
  };
}
