import { randomUUID } from 'node:crypto';
import { type Logger, type Loop, startLoop } from '@bestboard/runtime';
import type { RedisConnection } from './redis/connection.ts';

// A shop's database and each of its copies has a board space: a name in all of its Redis keys. They are listed in
// Redis, since a database that is restored or dropped forgets the spaces that it had.

export const MARK_EVERY_MS = 1000;

interface Owner {
  shopId: string;
  boardSpace: string;
  /** Set if format 1 has been there, whose space was the shop's id. */
  upgradedAtMs: number | null;
}

const spacesKey = ({ shopId }: Owner) => `bestboard:spaces:${shopId}`;

/** Every process that makes or serves boards runs this, so that they stay while its PostgreSQL or ranker is down. */
export function keepBoardSpace(redis: RedisConnection, owner: Owner, log: Logger): Loop {
  return startLoop('board space', MARK_EVERY_MS, log, async () => {
    const earlier = owner.upgradedAtMs === null ? [] : [owner.shopId];
    // The status tells of a Redis that cannot be written.
    await redis.run('mark', [spacesKey(owner)], [owner.boardSpace, randomUUID(), ...earlier]).catch(() => {});
  });
}

/** Each space's last mark, by its name. */
export function readBoardSpaces(redis: RedisConnection, owner: Owner): Promise<Record<string, string>> {
  return redis.use((client) => client.hgetall(spacesKey(owner)));
}

export async function forgetBoardSpace(redis: RedisConnection, owner: Owner, name: string): Promise<void> {
  await redis.use((client) => client.hdel(spacesKey(owner), name));
}
