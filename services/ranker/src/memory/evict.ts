import { type Config, groupBy, sumOf } from '@bestboard/ranking';
import type { Tally } from '../boards/tally.ts';
import { ignoreClosedLane, type Lane } from '../lane/lane.ts';
import { type Candidate, candidatesIn, dropBoards } from './candidates.ts';

/** Drops boards that nobody reads, then the least recently read beyond the limits. Gives how many stay warm. */
export async function evict(lanes: readonly Lane[], { retention, limits }: Config): Promise<number> {
  const candidates = await candidatesIn(lanes);
  for (const each of candidates) if (each.lane.isAlwaysWarm(each.name)) each.idleSeconds = -1;
  const doomed: Candidate[] = [];
  const counted = new Set<Tally | undefined>();
  let boardCount = 0;
  let entryCount = sumOf(lanes, ({ buckets }) => buckets.shelf.entryCount);

  for (const candidate of candidates.sort((a, b) => a.idleSeconds - b.idleSeconds)) {
    const { lane, name, idleSeconds } = candidate;
    const { board, tally } = lane.boards.find(name) ?? {};
    const entries = (board?.size ?? 0) + (counted.has(tally) ? 0 : (tally?.scores?.entryCount ?? 0));
    const fits = boardCount < limits.warmBoards && entryCount + entries <= limits.warmEntries;
    if (idleSeconds >= 0 && (idleSeconds > retention.idleBoardSeconds || !fits)) {
      doomed.push(candidate);
      continue;
    }
    boardCount++;
    entryCount += entries;
    counted.add(tally);
  }

  for (const [lane, own] of groupBy(doomed, ({ lane }) => lane))
    await dropBoards(
      lane,
      own.map(({ name }) => name),
    ).catch(ignoreClosedLane);
  return sumOf(lanes, ({ boards }) => boards.count);
}
