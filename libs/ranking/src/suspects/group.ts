import type { Span } from '../time/calendar.ts';
import type { Profile } from './crowd.ts';
import type { Ratio } from './surprise.ts';
import { TRAIT } from './traits.ts';

/** How many of the sorted times lie before `ms`. */
function countBefore(timesMs: Float64Array, ms: number): number {
  let [low, high] = [0, timesMs.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((timesMs[middle] as number) < ms) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What some shoppers are like. */
export interface Habits {
  size: number;
  /** Those with any bit of the trait. */
  withTrait(trait: number): Ratio;
  withManner(manner: number): number;
  newcomersIn(span: Span): Ratio;
}

/** Some shoppers, counted by their manners and by when the new ones came. */
export class Group implements Habits {
  readonly size: number;
  readonly newcomerTimesMs: Float64Array;
  readonly #manners = new Map<number, number>();

  constructor(shoppers: readonly Profile[]) {
    const timesMs: number[] = [];
    for (const { manner, arrivedAtMs } of shoppers) {
      this.#manners.set(manner, this.withManner(manner) + 1);
      if (manner & TRAIT.new) timesMs.push(arrivedAtMs);
    }
    this.size = shoppers.length;
    this.newcomerTimesMs = Float64Array.from(timesMs).sort();
  }

  withTrait(trait: number): Ratio {
    let hits = 0;
    for (const [manner, count] of this.#manners) if (manner & trait) hits += count;
    return { hits, of: this.size };
  }

  withManner(manner: number): number {
    return this.#manners.get(manner) ?? 0;
  }

  newcomersIn({ fromMs, toMs }: Span): Ratio {
    const timesMs = this.newcomerTimesMs;
    return { hits: countBefore(timesMs, toMs) - countBefore(timesMs, fromMs), of: this.size };
  }

  /** The habits of the others, when `part` is among these. */
  without(part: Group): Habits {
    const less = (all: Ratio, own: Ratio) => ({ hits: all.hits - own.hits, of: all.of - own.of });
    return {
      size: this.size - part.size,
      withTrait: (trait) => less(this.withTrait(trait), part.withTrait(trait)),
      withManner: (manner) => this.withManner(manner) - part.withManner(manner),
      newcomersIn: (span) => less(this.newcomersIn(span), part.newcomersIn(span)),
    };
  }
}
