import { allLanes, LaneView, LaneWriter, type RedisConnection } from '@bestboard/boards';
import { forgetBoardSpace, HistoryBreakError, type Ledger, listFormerBoardSpaces } from '@bestboard/ledger';
import { assertOwnLane, emptyLane } from './lane/open-lane.ts';

/** Call before reading boards or making them. Moves to new keys if these hold a lost history's, or a copy's. */
export async function leaveForeignBoards(ledger: Ledger, redis: RedisConnection): Promise<void> {
  try {
    for (const id of allLanes(ledger.boardSpace)) await assertOwnLane(ledger, new LaneView(redis, id));
  } catch (error) {
    if (!(error instanceof HistoryBreakError)) throw error;
    await ledger.reopen();
  }
}

/** Deletes the keys that the shop has moved away from, unless another database's ranker is keeping them up. */
export async function clearFormerBoardSpaces(ledger: Ledger, redis: RedisConnection): Promise<void> {
  for (const name of await listFormerBoardSpaces(ledger.db)) {
    const stores = allLanes(name).map((id) => new LaneWriter(redis, id));
    const alive = await Promise.all(
      stores.map(({ keys }) => redis.use((client) => client.exists(keys.alive))),
    );
    for (const store of alive.includes(1) ? [] : stores) {
      await store.claim();
      await emptyLane(store);
      await store.vanish();
      await redis.use((client) => client.unlink(store.keys.wanted, store.keys.readAt, store.keys.bell));
    }
    await forgetBoardSpace(ledger.db, name);
  }
}
