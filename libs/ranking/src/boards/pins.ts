import { z } from 'zod';
import { AGE_FACETS, GENDER_FACETS } from '../audience.ts';
import { PERIODS } from '../time/periods.ts';

export const MAX_PINNED_PLACE = 1000;

/** A product holds a place, between two times, on the boards that match every facet given. */
export const pinSchema = z.strictObject({
  productId: z.string(),
  place: z.int().min(1).max(MAX_PINNED_PLACE),
  ranking: z.string().optional(),
  period: z.enum(PERIODS).optional(),
  gender: z.enum(GENDER_FACETS).optional(),
  age: z.enum(AGE_FACETS).optional(),
  category: z.string().optional(),
  startsAt: z.iso.datetime(),
  endsAt: z.iso.datetime(),
  note: z.string().optional(),
});

export type PinTerms = z.infer<typeof pinSchema>;
export type Pin = PinTerms & { id: number };

/** Where pinned products go on one board, and how far they push the others. Indexes count from 0. */
export class PinLayout {
  /** Each pinned product's index. */
  readonly pinned = new Map<string, number>();
  readonly #ownIndexes: number[];

  /**
   * `ownIndexes` are the indexes that pinned products earned, for those on the board, and `size` is the
   * board's length. Of two pins for one place the older gets it, and one beyond the end closes up.
   */
  constructor(pins: readonly Pin[], ownIndexes: readonly number[], size: number) {
    this.#ownIndexes = [...ownIndexes];
    const unpinned = size - ownIndexes.length;
    let previous = -1;
    for (const { productId, place } of pins.toSorted((a, b) => a.place - b.place || a.id - b.id)) {
      previous = Math.min(Math.max(place - 1, previous + 1), unpinned + this.pinned.size);
      this.pinned.set(productId, previous);
    }
  }

  /** The index, with pins in place, of an unpinned product that earned `ownIndex`. */
  indexOf(ownIndex: number): number {
    let index = ownIndex - this.#ownIndexes.filter((pinnedIndex) => pinnedIndex < ownIndex).length;
    for (const pinnedIndex of this.pinned.values()) if (pinnedIndex <= index) index++;
    return index;
  }
}
