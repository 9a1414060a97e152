import type { Config } from '@bestboard/ranking';
import { dropBoard } from '../boards/commands.ts';
import { neededTallies } from '../sums/tallies.ts';
import type { Board, Lane } from './lane.ts';

interface Candidate {
  lane: Lane;
  name: string;
  board: Board | undefined;
  idleSeconds: number;
}

async function candidatesIn(
  lane: Lane,
  isAlwaysWarm: (lane: Lane, name: string) => boolean,
): Promise<Candidate[]> {
  const idle = await lane.store.idleSeconds();
  return [...new Set([...lane.boards.keys(), ...idle.keys()])].map((name) => ({
    lane,
    name,
    board: lane.boards.get(name),
    idleSeconds: isAlwaysWarm(lane, name) ? -1 : (idle.get(name) ?? Number.MAX_SAFE_INTEGER),
  }));
}

/** Drops boards that nobody reads, then the least recently read beyond the limits, then unused tallies. */
export async function evict(
  lanes: readonly Lane[],
  { retention, limits }: Config,
  isAlwaysWarm: (lane: Lane, name: string) => boolean,
): Promise<void> {
  const candidates = (await Promise.all(lanes.map((lane) => candidatesIn(lane, isAlwaysWarm)))).flat();
  const doomed = new Map(lanes.map((lane) => [lane, [] as string[]]));
  const counted = new Set<unknown>();
  let boardCount = 0;
  let entryCount = lanes
    .flatMap((lane) => [...lane.buckets.values()].map((bucket) => lane.sizeOf(bucket)))
    .reduce((a, b) => a + b, 0);

  for (const { lane, name, board, idleSeconds } of candidates.sort((a, b) => a.idleSeconds - b.idleSeconds)) {
    const tallies = (board?.tallyNames ?? [])
      .flatMap((each) => lane.tallies.get(each) ?? [])
      .filter((tally) => !counted.has(tally));
    const entries = tallies.reduce((sum, tally) => sum + lane.sizeOf(tally), board?.size ?? 0);
    const fits = boardCount < limits.warmBoards && entryCount + entries <= limits.warmEntries;
    if (idleSeconds >= 0 && (idleSeconds > retention.idleBoardSeconds || !fits)) {
      doomed.get(lane)?.push(name);
      continue;
    }
    boardCount++;
    entryCount += entries;
    for (const tally of tallies) counted.add(tally);
  }

  for (const [lane, names] of doomed) {
    await lane.exclusive(async () => {
      await lane.store.change(names.map((name) => dropBoard(lane, name)));
      const needed = neededTallies(lane);
      await lane.store.change(
        [...lane.tallies.values()].filter(({ name }) => !needed.has(name)).map((tally) => lane.drop(tally)),
      );
    });
  }
}
