import { randomUUID } from 'node:crypto';
import type { Write } from '../log/write.ts';
import { HASH_SEED, mixText } from '../quick-hash.ts';

/** 10 MB, and as many ids. */
const SLOTS = 2 ** 18;
const FIELD = { hash: 0, key: 1, firstSeenMs: 2, seenDay: 3 };
const FIELDS_PER_SLOT = 4;

/** A row of `shopper_keys`, with its id taken apart. */
export interface StandIn {
  kind: 'user' | 'session';
  id: string;
  key: number;
  firstSeenMs: number | null;
  seenDay: number | null;
}

/** The lowest bit is the kind, so a user and a session never share a slot. */
const hashOf = ({ kind, id }: StandIn) => (mixText(HASH_SEED, id) << 1) | Number(kind === 'user');

const orNull = (stored: number | undefined) => (Number.isNaN(stored) ? null : (stored as number));

/**
 * Committed rows of `shopper_keys`. Others may since have made a row's first sight earlier or its life longer.
 * An id has one slot, and puts out whichever was there: an LRU cache would cost about as much as asking PostgreSQL.
 */
export class RecentStandIns {
  readonly #ids = new Array<string>(SLOTS);
  readonly #fields = new Float64Array(SLOTS * FIELDS_PER_SLOT);

  /** Completes a stand-in from its id, and tells whether it could. Keys above `lastKey` are passed over. */
  fillIn(standIn: StandIn, lastKey: number): boolean {
    const hash = hashOf(standIn);
    const slot = hash & (SLOTS - 1);
    const at = slot * FIELDS_PER_SLOT;
    const key = this.#fields[at + FIELD.key] as number;
    if (this.#fields[at + FIELD.hash] !== hash || this.#ids[slot] !== standIn.id || key > lastKey)
      return false;
    standIn.key = key;
    standIn.firstSeenMs = orNull(this.#fields[at + FIELD.firstSeenMs]);
    standIn.seenDay = orNull(this.#fields[at + FIELD.seenDay]);
    return true;
  }

  put(standIn: StandIn): void {
    const hash = hashOf(standIn);
    const slot = hash & (SLOTS - 1);
    const at = slot * FIELDS_PER_SLOT;
    this.#ids[slot] = standIn.id;
    this.#fields[at + FIELD.hash] = hash;
    this.#fields[at + FIELD.key] = standIn.key;
    this.#fields[at + FIELD.firstSeenMs] = standIn.firstSeenMs ?? Number.NaN;
    this.#fields[at + FIELD.seenDay] = standIn.seenDay ?? Number.NaN;
  }
}

/** This process's recent stand-ins. They are good for as long as the ledger's head has the same `keys_token`. */
export class KeyCache {
  #known: { token: string; recent: RecentStandIns } | undefined;

  at({ keys_token: token }: Write['head']): RecentStandIns {
    if (this.#known?.token !== token) this.#known = { token, recent: new RecentStandIns() };
    return this.#known.recent;
  }
}

/** Call after deleting rows of `shopper_keys`. */
export function announceLostKeys({ head }: Write): void {
  head.keys_token = randomUUID();
}
