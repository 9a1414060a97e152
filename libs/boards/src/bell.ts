import { AUDIENCES, type Audience, EVERYONE } from '@bestboard/ranking';
import { type LaneId, laneKeys } from './keys.ts';
import type { RedisConnection } from './redis/connection.ts';

// Readers wake a pipeline's ranker through a key, not a channel. That needs no further permission,
// follows a failover as any key does, and a wait that always ends shows a silent connection.

type PipelineId = Omit<LaneId, 'audience'>;

const WAIT_SECONDS = 1;

const bellOf = (id: PipelineId) => laneKeys({ ...id, audience: EVERYONE }).bell;

const ringOf = ({ gender, age }: Audience) => `${gender}:${age}`;

/** A ring that is lost only delays a board, since the ranker also looks by itself. */
export function ringBell(redis: RedisConnection, id: LaneId): void {
  redis.use((client) => client.zadd(bellOf(id), 0, ringOf(id.audience))).catch(() => {});
}

/** Takes the connection for up to a second, and tells for whom the bell was rung, if it was. */
export async function hearBell(redis: RedisConnection, id: PipelineId): Promise<Audience | undefined> {
  const [, ring] = (await redis.use((client) => client.bzpopmin(bellOf(id), WAIT_SECONDS))) ?? [];
  return AUDIENCES.find((audience) => ringOf(audience) === ring);
}
