import {
  allLanes,
  forgetBoardSpace,
  LaneView,
  LaneWriter,
  type RedisConnection,
  readBoardSpaces,
} from '@bestboard/boards';
import { HistoryBreakError, type Ledger } from '@bestboard/ledger';
import { assertOwnLane } from '../lane/open-lane.ts';

/** Counted in looks, not in seconds: after an outage of Redis, every owner gets as many to mark its space again. */
const LOOKS_UNTIL_ABANDONED = 10;

/** Call before reading boards or making them. Moves to new keys if these hold a lost history's, or a copy's. */
export async function leaveForeignBoards(ledger: Ledger, redis: RedisConnection): Promise<void> {
  try {
    for (const id of allLanes(ledger.boardSpace)) await assertOwnLane(ledger, new LaneView(redis, id));
  } catch (error) {
    if (!(error instanceof HistoryBreakError)) throw error;
    await ledger.reopen();
  }
}

async function clearBoardSpace(redis: RedisConnection, name: string): Promise<void> {
  const stores = allLanes(name).map((id) => new LaneWriter(redis, id));
  const alive = await Promise.all(stores.map(({ keys }) => redis.use((client) => client.exists(keys.alive))));
  // The original of an upgraded copy may still run a release that leaves no marks.
  for (const store of alive.includes(1) ? [] : stores) {
    await store.claim();
    await store.empty();
    await store.vanish();
    await redis.use((client) => client.unlink(store.keys.wanted, store.keys.readAt, store.keys.bell));
  }
}

/** Gives a look to take as often as spaces are marked. It deletes those that no process uses any more. */
export function watchForAbandonedSpaces(ledger: Ledger, redis: RedisConnection): () => Promise<void> {
  let known = new Map<string, { mark: string; looks: number }>();
  return async () => {
    const earlier = known;
    known = new Map();
    for (const [name, mark] of Object.entries(await readBoardSpaces(redis, ledger))) {
      const last = earlier.get(name);
      const looks = last?.mark === mark ? last.looks + 1 : 0;
      known.set(name, { mark, looks });
      if (name === ledger.boardSpace || looks < LOOKS_UNTIL_ABANDONED) continue;
      await clearBoardSpace(redis, name);
      await forgetBoardSpace(redis, ledger, name);
    }
  };
}
