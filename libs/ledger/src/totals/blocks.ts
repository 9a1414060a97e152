import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';

/** Totals are split by product, so that one product's history is an eighth of the reading. Stored: never change. */
export const BLOCKS = [0, 1, 2, 3, 4, 5, 6, 7];

const blocks = new LRUCache<string, number>({
  max: 200_000,
  memoMethod: (productId) => hash('sha256', productId, 'binary').charCodeAt(0) % BLOCKS.length,
});

export function blockOf(productId: string): number {
  return blocks.memo(productId);
}
