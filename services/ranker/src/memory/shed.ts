import { setTimeout as delay } from 'node:timers/promises';
import { groupBy } from '@bestboard/ranking';
import type { Board } from '../boards/board.ts';
import { warmthOf } from '../boards/warmth.ts';
import { ignoreClosedLane, type Lane } from '../lane/lane.ts';
import { type Candidate, candidatesIn, dropBoards } from './candidates.ts';

/** What is given up for room. Each level takes in those before it. */
export const LEVELS = { olderDates: 0, allDates: 1, buckets: 2, unread: 3, live: 4 } as const;

/** A server reads a page that it serves again within a quarter of `idleBoardSeconds`. */
const UNREAD_SHARE = 0.3;
/** Live boards go a part at a time, since few may be enough. */
const LIVE_SHARE = 1 / 4;
/** For readers that are waiting to fetch a board that was just made. */
const FETCH_MS = 200;

/** The default daily boards. They are never given up, and everything else is given up for them. */
export function isFrontPage(lane: Lane, board: Board): boolean {
  return lane.isAlwaysWarm(board.name) && board.spec.tally.window.period === 'DAILY';
}

function choose(candidates: readonly Candidate[], level: number, hasBuckets: boolean): Candidate[] {
  const byKind = groupBy(
    candidates.toSorted((a, b) => b.idleSeconds - a.idleSeconds),
    ({ lane, name, idleSeconds }) => {
      const { ledger } = lane.tools;
      const board = lane.boards.find(name)?.board;
      if (!board?.isInRedis || isFrontPage(lane, board)) return 'kept';
      if (lane.isAlwaysWarm(name)) return 'default';
      if (warmthOf(board.spec.tally, ledger) === 'cold') return 'dated';
      return idleSeconds > ledger.config.retention.idleBoardSeconds * UNREAD_SHARE ? 'unread' : 'live';
    },
  );
  const all = (kind: 'dated' | 'unread' | 'live' | 'default') => byKind.get(kind) ?? [];
  const first = (share: number, ofKind: Candidate[]) => ofKind.slice(0, Math.ceil(ofKind.length * share));

  if (level === LEVELS.olderDates) return first(1 / 2, all('dated'));
  const cold = [...all('dated'), ...(level >= LEVELS.unread ? all('unread') : [])];
  if (level < LEVELS.live || cold.length > 0 || hasBuckets) return cold;
  return first(LIVE_SHARE, [...all('live'), ...all('default')]);
}

/** Frees memory in these lanes, the least recently read first. Tells whether there was anything to give up. */
export async function shed(lanes: readonly Lane[], level: number): Promise<boolean> {
  const withBuckets =
    level >= LEVELS.buckets ? lanes.filter((lane) => lane.buckets.shelf.buckets.length > 0) : [];
  const chosen = choose(await candidatesIn(lanes), level, withBuckets.length > 0);
  if (chosen.some(({ idleSeconds }) => idleSeconds <= 1)) await delay(FETCH_MS);

  const dropChosen = async ([lane, candidates]: [Lane, Candidate[]]) => {
    const names = candidates.map(({ name }) => name);
    await dropBoards(lane, names);
    lane.tools.onShed(names.length);
    lane.tools.onProgress();
  };
  const dropBuckets = (lane: Lane) => {
    const { buckets } = lane;
    buckets.shelf.pause();
    return lane.exclusive(() => buckets.drop(buckets.shelf.buckets));
  };
  const drops = [
    ...[...groupBy(chosen, ({ lane }) => lane)].map(dropChosen),
    ...withBuckets.map(dropBuckets),
  ];
  await Promise.all(drops.map((drop) => drop.catch(ignoreClosedLane)));
  return drops.length > 0;
}
