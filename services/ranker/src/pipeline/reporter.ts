import type { Pipeline } from '@bestboard/ranking';
import type { Logger } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';
import type { RankerMetrics } from '../metrics.ts';

const WARN_AGAIN_AFTER_MS = 60_000;

/** Tells the operator how a pipeline is doing. Each trouble is counted, and its cause logged once a minute. */
export function createReporter(pipeline: Pipeline, metrics: RankerMetrics, log: Logger) {
  const warned = new LRUCache<string, true>({ max: 100, ttl: WARN_AGAIN_AFTER_MS });
  const warn = (message: string, cause: string) => {
    if (warned.has(cause)) return;
    warned.set(cause, true);
    log.warn({ pipeline, cause }, message);
  };
  return {
    warn,
    onInexactScore(board: string) {
      metrics.inexactScores.inc({ pipeline });
      warn('a score passed 2^53 and is no longer exact; use rounder weights', board);
    },
    onLeading: (isLeading: boolean) => metrics.leading.set({ pipeline }, Number(isLeading)),
    onLaneOpened: () => metrics.lanesOpened.inc({ pipeline }),
    onWindowMade: (route: string) => metrics.windowsMade.inc({ pipeline, route }),
    onWarm: (boardCount: number) => metrics.warmBoards.set({ pipeline }, boardCount),
    onShed: (boardCount: number) => metrics.boardsShed.inc({ pipeline }, boardCount),
    onRefused() {
      metrics.boardsRefused.inc({ pipeline });
      warn('a board was refused', 'Redis has no room for it; raise its maxmemory');
    },
  };
}

export type Reporter = ReturnType<typeof createReporter>;
