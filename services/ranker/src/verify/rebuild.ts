import { setTimeout as delay } from 'node:timers/promises';
import { allLanes, LaneView, probeRedis, type RedisConnection } from '@bestboard/boards';
import { type Ledger, readHead, requestRebuild } from '@bestboard/ledger';
import { describeError } from '@bestboard/runtime';
import { isEveryone } from '../lane/lane.ts';
import { alwaysWarmBoards } from '../pipeline/always-warm.ts';

const POLL_MS = 100;
const POLLS_PER_PROBE = 100;

async function isRebuilt(
  { config, calendar }: Ledger,
  view: LaneView,
  generation: number,
  seq: number,
): Promise<boolean> {
  const state = await view.state();
  const { pipeline, audience } = view.id;
  // A lane with no boards to keep warm is there only while it is read.
  if (!state) return !isEveryone(audience) || alwaysWarmBoards(pipeline, config, calendar).size === 0;
  return state.generation >= generation && state.shownSeq >= seq;
}

/**
 * Has the leading rankers make every set again from PostgreSQL, and waits until they have.
 * Each new set replaces the old one in one step, so reads and events go on throughout.
 */
export async function rebuild(ledger: Ledger, redis: RedisConnection, signal?: AbortSignal): Promise<void> {
  const generation = await requestRebuild(ledger);
  const { seq } = await readHead(ledger.db);
  for (const id of allLanes(ledger.boardSpace)) {
    const view = new LaneView(redis, id);
    for (let poll = 0; !(await isRebuilt(ledger, view, generation, seq)); poll++) {
      // No ranker could ever finish in a Redis that takes no writes.
      if (poll % POLLS_PER_PROBE === 0)
        await probeRedis(redis, ledger.boardSpace).catch((error) => {
          throw new Error(`the rebuild waits for Redis: ${describeError(error)}`);
        });
      await delay(POLL_MS, undefined, { signal });
    }
  }
}
