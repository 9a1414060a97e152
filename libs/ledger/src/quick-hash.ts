// 32-bit hashes for tables in memory, where a collision costs only time.
import { randomInt } from 'node:crypto';

/** Secret, so that no sender can choose values that collide. */
export const HASH_SEED = randomInt(2 ** 31);

/** Adds a whole number to a hash, with the multipliers of MurmurHash3's last step. */
export function mix(hash: number, value: number): number {
  const spread = Math.imul(hash ^ value, 0x85ebca6b);
  const folded = Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35);
  return folded ^ (folded >>> 16);
}

export function mixText(hash: number, text: string): number {
  let mixed = hash;
  for (let at = 0; at < text.length; at++) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}
