import {
  type BoardRecord,
  type BoardUpdate,
  bytesFor,
  type Entry,
  type LaneWriter,
  needsDraft,
  type Warmth,
} from '@bestboard/boards';
import { sumOf } from '@bestboard/ranking';
import type { Board } from './board.ts';
import type { Cut } from './cut.ts';

const recordOf = ({ spec, depth }: Board, floor: Entry | undefined, anchorMs: number): BoardRecord => ({
  spec,
  depth,
  floor,
  anchorMs,
});

const needsMoreRoom = ({ board, entries }: Cut) => !board.isInRedis || needsDraft(entries);

/**
 * Writes cuts to Redis. Those that need more room than their boards have now are written only if it is there.
 * If it is not, their boards are taken out of Redis and marked as lacking room.
 */
export async function publishCuts(
  store: LaneWriter,
  cuts: readonly Cut[],
  anchorMs: number,
  warmth: Warmth,
): Promise<void> {
  const replace = (some: readonly Cut[]) =>
    store.replaceBoards(
      some.map(({ board, entries, floor }) => ({
        name: board.name,
        entries,
        record: recordOf(board, floor, anchorMs),
      })),
    );
  const growing = cuts.filter(needsMoreRoom);
  await replace(cuts.filter((cut) => !needsMoreRoom(cut)));
  const bytes = sumOf(growing, ({ entries }) =>
    bytesFor(entries.length / 2, entries[1] as string | undefined),
  );
  const fits = growing.length === 0 || (await store.ifRoom(warmth, bytes, () => replace(growing)));

  for (const { board, entries, floor } of cuts) board.noteCut(entries.length / 2, floor);
  if (fits) return;
  for (const { board } of growing) board.noteNoRoom();
  await store.drop({ keys: [store.keys.draft], boards: growing.map(({ board }) => board.name) });
}

/** Writes updates to Redis, and trims the boards that they make too long. */
export async function publishUpdates(
  store: LaneWriter,
  updates: readonly BoardUpdate[],
  find: (name: string) => { board: Board; anchorMs: number },
): Promise<void> {
  const trims = [];
  for (const [name, { size, nextFloor: floor }] of await store.updateBoards(updates)) {
    const { board, anchorMs } = find(name);
    const places = board.placesToCut;
    if (floor) {
      trims.push({ name, places, record: recordOf(board, floor, anchorMs) });
      board.noteCut(places, floor);
    } else board.noteUpdated(size);
  }
  await store.trimBoards(trims);
}
