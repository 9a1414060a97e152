import { MARK_EVERY_MS, type RedisConnection } from '@bestboard/boards';
import {
  type CatalogueMirror,
  foldLog,
  LEASE_EVERY_MS,
  Lease,
  type Ledger,
  prune,
  requestRebuild,
  retireOldSlots,
  runNextRecount,
} from '@bestboard/ledger';
import { MINUTE_MS } from '@bestboard/ranking';
import { type Context, startLoop } from '@bestboard/runtime';
import type { RankerMetrics } from '../metrics.ts';
import { verify } from '../verify/verify.ts';
import { watchForAbandonedSpaces } from './board-spaces.ts';

const RECOUNT_EVERY_MS = 500;
const UPKEEP_EVERY_MS = 5000;

/** The shop's chores, which belong to neither pipeline. One process does them, under a lease of their own. */
export function startUpkeep(
  { ledger, catalogue, context }: { ledger: Ledger; catalogue: CatalogueMirror; context: Context },
  redis: RedisConnection,
  metrics: RankerMetrics,
): { stop(): Promise<void> } {
  const lease = new Lease(ledger, 'upkeep');
  const stopping = new AbortController();
  const { signal } = stopping;
  const chore = (job: string, everyMs: number, step: () => Promise<void>) =>
    startLoop(job, everyMs, context.log, async () => (lease.held ? step() : undefined));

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
    startLoop('upkeep lease', LEASE_EVERY_MS, context.log, () => lease.renew()),
    chore('totals', UPKEEP_EVERY_MS, async () => {
      await foldLog(ledger);
      await retireOldSlots(ledger);
    }),
    chore('recount', RECOUNT_EVERY_MS, async () => {
      while (!signal.aborted && (await runNextRecount(ledger, signal)));
    }),
    chore('retention', UPKEEP_EVERY_MS, () => prune(ledger, signal)),
    chore('clearing old keys', MARK_EVERY_MS, watchForAbandonedSpaces(ledger, redis)),
    chore('scheduled check', UPKEEP_EVERY_MS, checkWhenDue),
  ];

  return {
    async stop() {
      const stopped = loops.map((loop) => loop.stop());
      stopping.abort();
      await Promise.all(stopped);
      await lease.release();
    },
  };
}
