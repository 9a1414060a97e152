import type { RedisConnection } from './redis/connection.ts';
import { isOutOfMemory } from './redis/errors.ts';

/** Live sets have windows that hold the present. Cold ones are past dates, and buckets, which no reader needs. */
export type Warmth = 'live' | 'cold';

/** Roughly what entries of a sorted set take in Redis. Any product id among them stands for the rest. */
export const bytesFor = (entryCount: number, productId = '') => entryCount * (80 + 1.25 * productId.length);

/** What a new set must leave free, so that those already there can grow and move. */
const RESERVES = {
  live: { share: 1 / 32, maxBytes: 16 * 2 ** 20 },
  cold: { share: 1 / 8, maxBytes: 64 * 2 ** 20 },
};

/** `full` refuses writes. `tight` is within the reserve, which can only be known with INFO. */
export type Fullness = 'full' | 'tight' | 'free';

/** How the node that holds `key` would stand with `bytes` more in it. */
export async function fullnessAt(
  redis: RedisConnection,
  key: string,
  warmth: Warmth,
  bytes = 0,
): Promise<Fullness> {
  try {
    const memory = await redis.run<[number, number] | null>('room', [key], [Number(redis.givesInfo), warmth]);
    if (!memory) return 'free';
    const [maxBytes, usedBytes] = memory;
    const reserveBytes = Math.min(maxBytes * RESERVES[warmth].share, RESERVES[warmth].maxBytes);
    return usedBytes + bytes + reserveBytes > maxBytes ? 'tight' : 'free';
  } catch (error) {
    if (isOutOfMemory(error)) return 'full';
    throw error;
  }
}
