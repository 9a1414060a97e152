import { LRUCache } from 'lru-cache';
import { IANAZone } from 'luxon';
import { InputError } from '../input-error.ts';
import { quote } from '../validation.ts';

export const MINUTE_MS = 60_000;
export const SLOT_MS = 5 * MINUTE_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
export const WEEK_MS = 7 * DAY_MS;

/** The sizes of time buckets. A slot is five minutes; the others follow the shop's clock. */
export type Grain = 'slot' | 'hour' | 'day' | 'week';

/** From `fromMs` up to, but not including, `toMs`. */
export interface Span {
  fromMs: number;
  toMs: number;
}

/** The end of a span that takes in whatever comes later. */
export const OPEN_END_MS = 8e15;

const FIRST_MONDAY_MS = 4 * DAY_MS;

export function floorTo(ms: number, stepMs: number): number {
  return Math.floor(ms / stepMs) * stepMs;
}

export function mondayOf(wallMs: number): number {
  return floorTo(wallMs - FIRST_MONDAY_MS, WEEK_MS) + FIRST_MONDAY_MS;
}

/** Hours, days and weeks in the shop's zone. A "wall" time is what its clocks show, written as if in UTC. */
export class Calendar {
  readonly timeZone: string;
  readonly #offsetsMs: LRUCache<number, number>;
  /** Times come in runs that share a slot. */
  #lastSlot = Number.NaN;
  #lastOffsetMs = 0;

  constructor(timeZone: string) {
    if (!IANAZone.isValidZone(timeZone)) {
      throw new InputError(`unknown time zone ${quote(timeZone)}; use an IANA name such as Asia/Seoul`);
    }
    this.timeZone = timeZone;
    const zone = IANAZone.create(timeZone);
    this.#offsetsMs = new LRUCache({
      max: 20_000,
      // Every zone in use today is a whole number of slots from UTC; older ones are rounded to that.
      memoMethod: (slot) => Math.round((zone.offset(slot * SLOT_MS) * MINUTE_MS) / SLOT_MS) * SLOT_MS,
    });
  }

  #offsetMs(ms: number): number {
    const slot = Math.floor(ms / SLOT_MS);
    if (slot !== this.#lastSlot) {
      this.#lastOffsetMs = this.#offsetsMs.memo(slot);
      this.#lastSlot = slot;
    }
    return this.#lastOffsetMs;
  }

  toWall(ms: number): number {
    return ms + this.#offsetMs(ms);
  }

  /** The local day that holds `ms`, as the number of days since 1970-01-01. */
  dayOf(ms: number): number {
    return Math.floor(this.toWall(ms) / DAY_MS);
  }

  /** A repeated wall time means its first turn, and a skipped one moves forward with the clocks. */
  fromWall(wallMs: number): number {
    const dayMs = floorTo(wallMs, DAY_MS);
    const byEarlierOffset = wallMs - this.#offsetMs(dayMs - DAY_MS);
    const byLaterOffset = wallMs - this.#offsetMs(dayMs + 2 * DAY_MS);
    if (byEarlierOffset === byLaterOffset || this.toWall(byEarlierOffset) === wallMs) return byEarlierOffset;
    return this.toWall(byLaterOffset) === wallMs ? byLaterOffset : byEarlierOffset;
  }

  startOf(grain: Grain, ms: number): number {
    if (grain === 'slot') return floorTo(ms, SLOT_MS);
    const wallMs = this.toWall(ms);
    if (grain === 'day') return this.fromWall(floorTo(wallMs, DAY_MS));
    if (grain === 'week') return this.fromWall(mondayOf(wallMs));
    let startMs = ms - (wallMs - floorTo(wallMs, HOUR_MS));
    // Where clocks change in mid-hour, the change starts a new hour.
    while (this.#offsetMs(startMs) !== wallMs - ms) startMs += SLOT_MS;
    return startMs;
  }

  /** The bucket that holds `ms`. */
  bucketAt(grain: Grain, ms: number): Span {
    const fromMs = this.startOf(grain, ms);
    if (grain === 'slot') return { fromMs, toMs: fromMs + SLOT_MS };
    if (grain !== 'hour') {
      // Half a day more lands inside the next bucket, however long daylight saving made this one.
      return {
        fromMs,
        toMs: this.startOf(grain, fromMs + (grain === 'day' ? DAY_MS : WEEK_MS) + DAY_MS / 2),
      };
    }
    let toMs = fromMs + HOUR_MS;
    while (this.startOf(grain, toMs - 1) !== fromMs) toMs -= SLOT_MS;
    return { fromMs, toMs };
  }

  /** The bucket that holds `ms` and those before it, `count` in all, oldest first. */
  bucketsUpTo(grain: Grain, ms: number, count: number): Span[] {
    const buckets: Span[] = [];
    for (let atMs = ms; buckets.length < count; ) {
      const bucket = this.bucketAt(grain, atMs);
      buckets.unshift(bucket);
      atMs = bucket.fromMs - 1;
    }
    return buckets;
  }

  /** The buckets that begin before the span's end, from the one that holds its start. */
  bucketsIn(grain: Grain, { fromMs, toMs }: Span): Span[] {
    const buckets: Span[] = [];
    for (let atMs = fromMs; atMs < toMs; ) {
      const bucket = this.bucketAt(grain, atMs);
      buckets.push(bucket);
      atMs = bucket.toMs;
    }
    return buckets;
  }
}
