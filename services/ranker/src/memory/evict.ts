import type { Config } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';
import { candidatesIn, dropBoards } from './candidates.ts';

/** A reader that is waiting asks several times a second. */
const ABANDONED_SECONDS = 3;

/** Drops boards that nobody reads, then the least recently read beyond the limits, then unused tallies. */
export async function evict(lanes: readonly Lane[], { retention, limits }: Config): Promise<void> {
  const candidates = await candidatesIn(lanes);
  for (const each of candidates) if (each.lane.isAlwaysWarm(each.name)) each.idleSeconds = -1;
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

  for (const [lane, names] of doomed) await dropBoards(lane, names);
}

/** After an outage, requests that have long been given up must not come before the boards that are wanted now. */
export async function dropAbandonedRequests(lane: Lane): Promise<void> {
  const [wanted, idle] = await Promise.all([lane.store.wanted(), lane.store.idleSeconds()]);
  const isAbandoned = (name: string) => !lane.boards.has(name) && (idle.get(name) ?? 0) > ABANDONED_SECONDS;
  const names = wanted.map(([name]) => name).filter(isAbandoned);
  if (names.length > 0) await dropBoards(lane, names);
}
