import { createHash } from 'node:crypto';
import { randomLcg } from 'd3-random';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** Hashed, because a generator's first numbers are alike for neighbouring seeds. */
export const seeded = (label: string): Random =>
  randomLcg(createHash('sha256').update(label).digest().readUInt32BE());

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[Math.floor(random() * items.length)] as Item;

export function pickWeighted<Item>(random: Random, items: readonly Item[], weights: readonly number[]): Item {
  let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
  const index = weights.findIndex((weight) => {
    left -= weight;
    return left < 0;
  });
  return items.at(index) as Item;
}
