import { bytesFor, type FlatEntries, type LaneWriter, needsDraft, type Warmth } from '@bestboard/boards';
import { sumOf } from '@bestboard/ranking';
import type { Cut } from './cut.ts';

function replacementOf(cut: Cut, anchorMs: number) {
  const { name, spec, depth } = cut.board;
  const entries: FlatEntries = [];
  for (const [productId, score] of cut.entries) entries.push(score, productId);
  return { cut, name, entries, record: { spec, depth, floor: cut.floor, anchorMs } };
}

/**
 * Writes cuts to Redis. Those that need more room than their boards have now are written only if it is there.
 * If it is not, their boards are taken out of Redis and marked as lacking room.
 */
export async function publishCuts(
  store: LaneWriter,
  cuts: readonly Cut[],
  anchorMs: number,
  warmth: Warmth,
): Promise<{ name: string; entries: FlatEntries }[]> {
  const all = cuts.map((cut) => replacementOf(cut, anchorMs));
  const growing = all.filter(({ cut, entries }) => !cut.board.isInRedis || needsDraft(entries));
  await store.replaceBoards(all.filter((each) => !growing.includes(each)));
  const bytes = sumOf(growing, ({ cut: { entries } }) => bytesFor(entries.length, entries[0]?.[0]));
  const fits =
    growing.length === 0 || (await store.ifRoom(warmth, bytes, () => store.replaceBoards(growing)));

  for (const { board, entries, floor } of cuts) board.noteCut(entries.length, floor);
  if (fits) return all;
  for (const { cut } of growing) cut.board.noteNoRoom();
  await store.drop({ keys: [store.keys.draft], boards: growing.map(({ name }) => name) });
  return all;
}
