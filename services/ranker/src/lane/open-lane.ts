import type { Command, LaneView, LaneWriter } from '@bestboard/boards';
import { assertOwnHistory, type Head, type Ledger, LogGapError } from '@bestboard/ledger';
import { Lane, type LaneTools } from './lane.ts';

const unlinkEach = (keys: readonly string[]): Command[][] => keys.map((key) => [['UNLINK', { key }]]);

/** Deletes all that the ranker made in a lane. Readers lose their boards first, so none sees a part of one. */
export async function emptyLane(store: LaneWriter): Promise<void> {
  const { state, boards, revisions, sets, wanted, readAt } = store.keys;
  const owned = (await store.ownedKeys()).filter((key) => ![state, wanted, readAt].includes(key));
  await store.changeEvenIfFull([
    [
      ['UNLINK', { key: boards }, { key: revisions }, { key: sets }],
      ['HDEL', { key: state }, 'seq', 'shownSeq', 'pendingSeq', 'pendingProducts', 'revision'],
    ],
    ...unlinkEach(owned),
  ]);
}

/** Throws `HistoryBreakError` if the lane has followed another log. One too old to tell is filled anew anyway. */
export async function assertOwnLane(ledger: Ledger, view: LaneView): Promise<void> {
  const state = await view.state();
  if (!state) return;
  await assertOwnHistory(ledger, { seq: state.pendingSeq ?? state.seq, token: state.token }).catch(
    (error) => {
      if (!(error instanceof LogGapError)) throw error;
    },
  );
}

async function resume(lane: Lane): Promise<void> {
  const { store } = lane;
  const sets = await store.sets();
  for (const set of sets) {
    if ('grain' in set) lane.buckets.set(set.name, set);
    else lane.tallies.set(set.name, set);
  }
  // The last ranker may have stopped between a tally and its boards, so each is cut again.
  for (const [name, record] of await store.boards()) lane.addBoard(name, record, false);

  const setKeys = sets.flatMap((set) => set.columns.map((column) => column.key));
  const sizes = await store.changeEvenIfFull(setKeys.map((key) => [['ZCARD', { key }]]));
  for (const [index, key] of setKeys.entries()) lane.sizes.set(key, Number(sizes[index]));
  const inUse = new Set([
    ...Object.values(store.keys).filter((key) => key !== store.keys.draft),
    ...setKeys,
    ...[...lane.boards.values()].map((board) => board.key),
  ]);
  await store.changeEvenIfFull(unlinkEach((await store.ownedKeys()).filter((key) => !inUse.has(key))));
}

/** Takes a lane over where it stands in Redis. One that is missing or damaged starts empty at the head of the log. */
export async function openLane(store: LaneWriter, tools: LaneTools, head: Head): Promise<Lane> {
  await assertOwnLane(tools.ledger, store);
  const lane = new Lane(store, tools);
  await lane.exclusive(async () => {
    const state = (await store.claim()) ? await store.state() : undefined;
    if (state) {
      lane.seq = state.seq;
      lane.token = state.token;
      if (state.pendingSeq) lane.pending = { seq: state.pendingSeq, products: state.pendingProducts ?? 0 };
      return resume(lane);
    }
    await emptyLane(store);
    lane.seq = head.seq;
    lane.token = head.token;
    const fields = { seq: head.seq, shownSeq: head.seq, token: head.token, generation: head.generation };
    await store.changeEvenIfFull([
      [['HSET', { key: store.keys.state }, ...Object.entries(fields).flat().map(String)], lane.markAlive()],
    ]);
  });
  return lane;
}
