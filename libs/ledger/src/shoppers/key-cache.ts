import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Write } from '../log/write.ts';

const MAX_IDS_OF_A_KIND = 100_000;

/** A row of `shopper_keys`, with its id taken apart. */
export interface StandIn {
  kind: 'user' | 'session';
  id: string;
  key: number;
  firstSeenMs: number | null;
  seenDay: number | null;
}

export type RecentStandIns = Record<StandIn['kind'], LRUCache<string, Readonly<StandIn>>>;

/**
 * Committed rows of `shopper_keys` that this process has used lately. They are good for as long as the ledger's head
 * has the same `keys_token`. Others may since have made a row's first sight earlier or its life longer, but no more.
 */
export class KeyCache {
  #known: (RecentStandIns & { token: string }) | undefined;

  at({ keys_token: token }: Write['head']): RecentStandIns {
    if (this.#known?.token !== token) {
      const options = { max: MAX_IDS_OF_A_KIND };
      this.#known = { token, user: new LRUCache(options), session: new LRUCache(options) };
    }
    return this.#known;
  }
}

/** Call after deleting rows of `shopper_keys`. */
export function announceLostKeys({ head }: Write): void {
  head.keys_token = randomUUID();
}
