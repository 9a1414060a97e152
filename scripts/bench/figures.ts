// What `npm run bench` prints and saves.
import { ratio } from '../load/report.ts';
import { medianOutcome, type Outcome } from '../load/timing.ts';
import { finish, type SideBySideOptions } from './plan.ts';
import { against, printMeasures, spreadsOf } from './spread.ts';
import type { Trial } from './steady.ts';
import type { WrkOutcome } from './wrk.ts';

/** What one run found of one system. */
export interface Run {
  freshRate?: number;
  trials?: Trial[];
  givenRate?: Trial;
  freshness?: Trial;
  flood?: number;
  coldBoardMs?: number;
  makeAllSeconds?: number;
  midnightSeconds?: number;
  reads?: WrkOutcome | undefined;
  readsWithoutExperiment?: WrkOutcome | undefined;
  /** A reply, for the floor to send. */
  page?: string;
}

export function report(
  options: SideBySideOptions & { rate?: number },
  measured: Record<string, Run[]>,
): void {
  const own = measured.bestboard ?? [];
  const runs = {
    ...measured,
    withoutExperiment: own.map((run): Run => ({ reads: run.readsWithoutExperiment })),
  };
  const higher = (title: string, read: (run: Run) => number | undefined) => ({
    title,
    spreads: spreadsOf(runs, read),
  });
  const lower: typeof higher = (title, read) => ({ ...higher(title, read), lowerIsBetter: true });
  const given = `At ${options.rate} events/s`;
  const measures = {
    freshRate: higher('Fresh rate, events/s', (run) => run.freshRate),
    givenRateHeld: higher(
      `${given}: held (1) or not (0)`,
      (run) => run.givenRate && Number(run.givenRate.held),
    ),
    givenRateP99Ms: lower(`${given}: event to visible, p99 ms`, (run) => run.givenRate?.visible.p99Ms),
    freshnessP50Ms: lower('Event to visible across midnight, p50 ms', (run) => run.freshness?.visible.p50Ms),
    freshnessP99Ms: lower('Event to visible across midnight, p99 ms', (run) => run.freshness?.visible.p99Ms),
    flood: higher('Flood, events/s', (run) => run.flood),
    coldBoardMs: lower('A cold MONTHLY board, ms', (run) => run.coldBoardMs),
    makeAllSeconds: lower('Making every board, s', (run) => run.makeAllSeconds),
    midnightSeconds: lower('Moving every window at midnight, s', (run) => run.midnightSeconds),
    reads: higher('Reads/s', (run) => run.reads?.perSecond),
    readP99Ms: lower('Read p99, ms', (run) => run.reads?.p99Ms),
  };
  const { freshRate, flood, reads, freshnessP50Ms, freshnessP99Ms } = measures;
  const speedUp = ({ spreads }: typeof flood) => ratio(1, against(spreads, 'release'));
  const bySystem = <Value>(read: (runs: Run[]) => Value) =>
    Object.fromEntries(Object.entries(runs).map(([system, all]) => [system, read(all)]));
  const acrossMidnight = (kind: 'visible' | 'events' | 'reads') =>
    medianOutcome(own.flatMap((run): Outcome | [] => run.freshness?.[kind] ?? []));

  finish(options, {
    freshRate: freshRate.spreads.bestboard?.median,
    freshRateVsTuned: against(freshRate.spreads, 'tuned'),
    freshRateVsSumming: against(freshRate.spreads, 'summing'),
    freshnessP50Ms: freshnessP50Ms.spreads.bestboard?.median,
    freshnessP99Ms: freshnessP99Ms.spreads.bestboard?.median,
    ingestVsRelease: against(flood.spreads, 'release'),
    ingestVsTextbook: against(flood.spreads, 'textbook'),
    ingestVsTuned: against(flood.spreads, 'tuned'),
    ingestVsSumming: against(flood.spreads, 'summing'),
    ingestVsFloor: against(flood.spreads, 'floor'),
    coldBoardSpeedUp: speedUp(measures.coldBoardMs),
    makeAllSpeedUp: speedUp(measures.makeAllSeconds),
    midnightSpeedUp: speedUp(measures.midnightSeconds),
    readVsRelease: against(reads.spreads, 'release'),
    readVsTextbook: against(reads.spreads, 'textbook'),
    readVsCached: against(reads.spreads, 'cached'),
    readVsFloor: against(reads.spreads, 'floor'),
    readVsNoExperiment: against(reads.spreads, 'withoutExperiment'),
    ingest: Object.fromEntries(
      Object.entries(flood.spreads).map(([system, spread]) => [system, spread?.median]),
    ),
    reads: bySystem((all) => medianOutcome(all.flatMap((run) => run.reads ?? []))),
    freshness: own[0]?.freshness && {
      visible: acrossMidnight('visible'),
      events: acrossMidnight('events'),
      reads: acrossMidnight('reads'),
    },
    measures: Object.fromEntries(Object.entries(measures).map(([name, { spreads }]) => [name, spreads])),
    trials: bySystem((all) =>
      all.flatMap((run) => (run.givenRate ? [[run.givenRate]] : run.trials ? [run.trials] : [])),
    ),
    runs: options.runs,
  });
  printMeasures(Object.values(measures));
}
