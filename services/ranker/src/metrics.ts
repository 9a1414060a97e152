import { Counter, Gauge, type Registry } from 'prom-client';

export function createRankerMetrics(registry: Registry) {
  const common = { labelNames: ['pipeline'], registers: [registry] };
  return {
    leading: new Gauge({
      name: 'bestboard_ranker_leading',
      help: '1 in the process that runs the pipeline',
      ...common,
    }),
    warmBoards: new Gauge({
      name: 'bestboard_warm_boards',
      help: 'Boards kept up to date in Redis',
      ...common,
    }),
    lanesOpened: new Counter({
      name: 'bestboard_lanes_opened_total',
      help: 'Lanes started or taken over, as after a failure',
      ...common,
    }),
    windowsMade: new Counter({
      name: 'bestboard_windows_made_total',
      help: "Windows made or moved, by route: a union of Redis' buckets, or PostgreSQL's totals",
      labelNames: ['pipeline', 'route'],
      registers: [registry],
    }),
    boardsShed: new Counter({
      name: 'bestboard_boards_shed_total',
      help: "Boards dropped to stay within Redis' maxmemory",
      ...common,
    }),
    boardsRefused: new Counter({
      name: 'bestboard_boards_refused_total',
      help: "Boards that did not fit within Redis' maxmemory",
      ...common,
    }),
    inexactScores: new Counter({
      name: 'bestboard_inexact_scores_total',
      help: 'Scores written that are too large to be exact',
      ...common,
    }),
    drift: new Counter({
      name: 'bestboard_drift_total',
      help: 'Sorted sets that the scheduled check found to differ from PostgreSQL',
      registers: [registry],
    }),
  };
}

export type RankerMetrics = ReturnType<typeof createRankerMetrics>;
