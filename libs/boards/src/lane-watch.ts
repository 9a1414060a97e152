import type { LaneKeys } from './keys.ts';
import type { RedisConnection } from './redis/connection.ts';

/** A lane's boards by revision. One look at it stands in for reading each of them again. */
export interface LaneWatch {
  /** Whether a ranker keeps the lane up to date. */
  alive: boolean;
  revision: string;
  boardRevisions: ReadonlyMap<string, string>;
}

export async function watchLane(
  redis: RedisConnection,
  lane: LaneKeys,
  known: LaneWatch | undefined,
): Promise<LaneWatch> {
  const [alive, revision, text] = await redis.run<[number, string, string]>(
    'watch',
    [lane.state, lane.revisions, lane.alive],
    [known?.revision ?? 'unknown'],
  );
  if (known?.revision === revision) return { ...known, alive: alive === 1 };
  const lines = text.split('\n');
  const boardRevisions = new Map<string, string>();
  for (let at = 1; at < lines.length; at += 2)
    boardRevisions.set(lines[at - 1] as string, lines[at] as string);
  return { alive: alive === 1, revision, boardRevisions };
}
