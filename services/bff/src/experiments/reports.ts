import { ApiError, type ExperimentReport } from '@bestboard/api';
import {
  type Experiment,
  findExperiment,
  type Ledger,
  reportOnExperiment,
  reportOnNoExperiment,
} from '@bestboard/ledger';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { readRanking } from '../query/board-query.ts';

const QUICK_MS = 500;
const REST_PER_WORK = 10;

/**
 * Reports on a ranking's latest experiment, or the one with that id. A report that was slow to make is
 * reused for ten times as long, so that an open console cannot hog PostgreSQL.
 */
export function createExperimentReports(ledger: Ledger) {
  const oneAtATime = pLimit(1);
  const cache = new LRUCache<string, ExperimentReport, Experiment>({
    max: 100,
    ttl: 1,
    ttlResolution: 0,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: experiment, options }) =>
      oneAtATime(async () => {
        const startedAt = performance.now();
        const report = await reportOnExperiment(ledger, experiment);
        const tookMs = performance.now() - startedAt;
        if (tookMs > QUICK_MS) options.ttl = Math.ceil(tookMs * REST_PER_WORK);
        return report;
      }),
  });

  return async (ranking: string, id?: number): Promise<ExperimentReport> => {
    const experiment = await findExperiment(ledger, ranking, id);
    if (experiment)
      return cache.forceFetch(`${experiment.id} ${experiment.endedAtMs}`, { context: experiment });
    // Only now, so that the experiments of a ranking which has left the config file stay readable.
    readRanking(ledger, ranking);
    if (id !== undefined) throw new ApiError('NOT_FOUND', `${ranking} has no experiment ${id}`);
    return reportOnNoExperiment(ranking);
  };
}
