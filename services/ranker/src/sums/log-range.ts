import type { NumberedSlice } from '@bestboard/ledger';
import {
  factorAt,
  getOrAdd,
  groupBy,
  ProductSums,
  SLOT_MS,
  type Span,
  type SumList,
} from '@bestboard/ranking';
import type { WindowSums } from './window.ts';

const NOTHING = new ProductSums().toList();

/**
 * One audience's part of a stretch of the log. Summing it first is what makes the ranker
 * faster the further behind it is: a product costs a window one update however many events it had.
 */
export class LogRange {
  /** No slice lies in or after this time. */
  readonly endMs: number = Number.NEGATIVE_INFINITY;
  readonly #slots: [startMs: number, slices: NumberedSlice[]][];
  readonly #sums = new Map<string, SumList>();

  constructor(slices: readonly NumberedSlice[], cells: readonly number[]) {
    const own = slices.filter((slice) => cells.includes(slice.cell));
    this.#slots = [...groupBy(own, (slice) => slice.startMs)];
    for (const [startMs] of this.#slots) this.endMs = Math.max(this.endMs, startMs + SLOT_MS);
  }

  get isEmpty(): boolean {
    return this.#slots.length === 0;
  }

  touches({ fromMs, toMs }: Span): boolean {
    return this.#slots.some(([startMs]) => fromMs <= startMs && startMs < toMs);
  }

  /** What it adds to a window. Those that it changes alike, such as one algorithm's four periods, share the work. */
  sumFor({ terms, weights }: Omit<WindowSums, 'sums'>): SumList {
    const factors = this.#slots.map(([startMs]) => factorAt(terms, startMs));
    if (factors.every((factor) => factor === 0)) return NOTHING;
    return getOrAdd(this.#sums, JSON.stringify([weights, factors]), () => {
      const sums = new ProductSums();
      for (const [index, [, slices]] of this.#slots.entries()) {
        for (const { signal, amounts } of slices) {
          const weight = (factors[index] as number) * (weights[signal] ?? 0);
          if (weight !== 0) sums.addAmounts(amounts, weight);
        }
      }
      return sums.toList();
    });
  }

  addTo(window: WindowSums): void {
    window.sums.addList(this.sumFor(window));
  }
}
