// 32-bit hashes for tables in memory, where a collision costs only time.
import { randomInt } from 'node:crypto';
import { mix } from '@bestboard/ranking';

/** Secret, so that no sender can choose values that collide. */
export const HASH_SEED = randomInt(2 ** 31);

export function mixText(hash: number, text: string): number {
  let mixed = hash;
  for (let at = 0; at < text.length; at++) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}
