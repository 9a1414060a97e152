import type { Choice, Flags } from '@bestboard/flags';
import { agreeOnExperiment, type Ledger, recordExposures } from '@bestboard/ledger';
import type { Shopper } from '@bestboard/ranking';
import { type Context, describeError, startLoop } from '@bestboard/runtime';
import pLimit from 'p-limit';
import { Counter } from 'prom-client';
import { Run } from './run.ts';

const FLUSH_EVERY_MS = 500;
const EXPOSURES_PER_WRITE = 10_000;
/** Under heavy traffic, exposures that wait for the timer outlive a garbage collection, which costs more than the write. */
const WRITE_EARLY_EVERY = 2000;
const MAX_WAITING = 200_000;
/** How long a server whose flags have not changed defers to one whose flags have. */
const PATIENCE_MS = 30_000;

export interface RecorderOptions {
  ledger: Ledger;
  flags: Flags;
  context: Context;
  /** Exposures kept in memory while PostgreSQL is away. Further ones are dropped and counted. */
  maxWaiting?: number;
}

/** Keeps the ledger's experiments in step with the flags, and writes exposures off the request path. */
export function startRecorder({ ledger, flags, context, maxWaiting = MAX_WAITING }: RecorderOptions) {
  const { clock, log } = context;
  const current = new Map<string, Run>();
  /** In the order in which they began: the current runs, and past ones that the ledger has yet to hear of. */
  const runs = new Set<Run>();
  let waiting = 0;
  const exposures = new Counter({
    name: 'bestboard_exposures_total',
    help: 'Exposures of shoppers to an experiment, by whether they were written or dropped',
    labelNames: ['result'],
    registers: [context.metrics],
  });
  const dropped = exposures.labels('dropped');
  dropped.inc(0);

  const followFlags = () => {
    for (const ranking of flags.rankings) {
      const split = flags.describe(ranking).experiment ?? undefined;
      const before = current.get(ranking);
      if (before && before.split === split) continue;
      if (before) before.lastConfirmedAt = flags.confirmedAt();
      const run = new Run(ranking, split, clock());
      current.set(ranking, run);
      runs.add(run);
    }
  };

  /** The experiment that the run's exposures belong to, if the ledger knows of one. */
  const experimentOf = async (run: Run) => {
    if (run.agreed && run.lastConfirmedAt !== undefined) return run.agreed.experimentId;
    const agreement = await agreeOnExperiment(ledger, {
      ranking: run.ranking,
      plan: run.split,
      sinceMs: run.agreed ? clock() : run.sinceMs,
      confirmedAt: run.lastConfirmedAt ?? flags.confirmedAt(),
      patienceMs: run.agreed ? PATIENCE_MS : 0,
    });
    if (agreement !== 'outdated') run.agree(agreement);
    return run.agreed?.experimentId;
  };

  const writeWaiting = async (run: Run, experimentId: number | undefined) => {
    // Counted first, so that a steady stream of new exposures cannot keep this going.
    for (let left = run.waiting.length; experimentId !== undefined && left > 0; left -= EXPOSURES_PER_WRITE) {
      const batch = run.waiting.slice(0, EXPOSURES_PER_WRITE);
      await recordExposures(ledger, experimentId, batch);
      run.waiting.splice(0, batch.length);
      waiting -= batch.length;
      exposures.inc({ result: 'written' }, batch.length);
    }
  };

  const flushRun = async (run: Run) => {
    const isOver = run.lastConfirmedAt !== undefined;
    await writeWaiting(run, await experimentOf(run));
    if (!isOver) return;
    waiting -= run.waiting.length;
    dropped.inc(run.waiting.length);
    runs.delete(run);
  };

  const oneAtATime = pLimit(1);
  const flush = () =>
    oneAtATime(async () => {
      for (const run of runs) await flushRun(run);
    });

  // If it fails, the exposures go on waiting, and the loop reports why.
  const writeEarly = (run: Run) => {
    if (oneAtATime.activeCount === 0)
      oneAtATime(() => writeWaiting(run, run.agreed?.experimentId)).catch(() => {});
  };

  followFlags();
  const loop = startLoop('Recording experiments', FLUSH_EVERY_MS, log, flush);
  const stopFollowing = flags.onChange(() => {
    followFlags();
    loop.wake();
  });

  return {
    flush,
    /** Notes that a shopper, whose ids are valid, was served a list. Does nothing outside an experiment. */
    expose(ranking: string, choice: Choice, shopper: Shopper): void {
      if (!choice.experiment) return;
      const run = current.get(ranking);
      if (run?.split !== choice.experiment) return;
      if (waiting >= maxWaiting) dropped.inc();
      else if (run.add(choice, shopper, clock()) && ++waiting % WRITE_EARLY_EVERY === 0) writeEarly(run);
    },
    async stop(): Promise<void> {
      stopFollowing();
      await loop.stop();
      await flush().catch((error) => {
        if (waiting > 0) log.warn({ cause: describeError(error), lost: waiting }, 'Exposures were not saved');
      });
    },
  };
}
