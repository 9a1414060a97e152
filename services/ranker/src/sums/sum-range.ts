import type { SetRecord } from '@bestboard/boards';
import type { NumberedSlice } from '@bestboard/ledger';
import {
  addAmount,
  factorAt,
  getOrAdd,
  groupBy,
  isExact,
  type Slice,
  type Sums,
  times,
  type Weights,
} from '@bestboard/ranking';

interface PlacedSlice extends Slice {
  /** Where its products' numbers start in the range's one list of them. */
  offset: number;
}

/** The slices of one slot, and how many times a set counts them. */
interface CoveredSlot {
  startMs: number;
  slices: PlacedSlice[];
  factor: number;
}

/** What a range adds to each of `keys`. `products` are indexes into the range's `productIds`, ascending. */
export interface Sum {
  keys: string[];
  products: Int32Array;
  amounts: Float64Array;
}

/**
 * A stretch of the log, ready to be summed for any lane. Summing first is what makes the ranker
 * faster the further behind it is: a product costs Redis one update however many events it had.
 */
export class LogRange {
  /**
   * In the order of ties, so that every ranker numbers a range's products alike. It also halves Redis' work: most products
   * tie with many others, and going through those in turn keeps the skip list in the CPU's cache.
   */
  readonly productIds: string[];
  readonly #slices: PlacedSlice[];
  /** Indexes into `productIds`, one for each amount. Late events make many tiny slices, so they share it. */
  readonly #products: Int32Array;
  readonly #scratch: Float64Array;

  constructor(stored: readonly NumberedSlice[], ids: readonly string[]) {
    const slices = stored.map((slice) => ({
      ...slice,
      amounts: Array.from(slice.amounts, (value, at) => (at % 2 ? value : (ids[value] as string))),
    }));
    const numbers = new Map<string, number>();
    const products = new Int32Array(slices.reduce((count, slice) => count + slice.amounts.length / 2, 0));
    let filled = 0;
    this.#slices = slices.map(({ signal, startMs, cell, amounts }) => {
      const offset = filled;
      for (let at = 0; at < amounts.length; at += 2)
        products[filled++] = getOrAdd(numbers, amounts[at] as string, () => numbers.size);
      return { signal, startMs, cell, amounts, offset };
    });
    this.productIds = [...numbers.keys()].sort().reverse();
    const sortedNumbers = new Int32Array(numbers.size);
    for (const [sorted, productId] of this.productIds.entries())
      sortedNumbers[numbers.get(productId) as number] = sorted;
    this.#products = products.map((number) => sortedNumbers[number] as number);
    this.#scratch = new Float64Array(numbers.size);
  }

  /** Columns that the range changes alike, such as one algorithm's four periods, share one sum. */
  sumFor(cells: readonly number[], sets: Iterable<SetRecord>): Sum[] {
    const bySlot = [
      ...groupBy(
        this.#slices.filter((slice) => cells.includes(slice.cell)),
        (slice) => slice.startMs,
      ),
    ];
    const sums = new Map<string, Sum>();
    for (const { terms, columns } of sets) {
      const covered: CoveredSlot[] = [];
      for (const [startMs, slices] of bySlot) {
        const factor = factorAt(terms, startMs);
        if (factor !== 0) covered.push({ startMs, slices, factor });
      }
      if (covered.length === 0) continue;
      const coverage = covered.map(({ startMs, factor }) => `${startMs}*${factor}`).join();
      for (const { key, weights } of columns)
        getOrAdd(sums, JSON.stringify(weights) + coverage, () => this.#sum(covered, weights)).keys.push(key);
    }
    return [...sums.values()].filter((sum) => sum.products.length > 0);
  }

  #forEachAmount(
    covered: readonly CoveredSlot[],
    weights: Weights,
    visit: (product: number, amount: number, weight: number) => void,
  ): void {
    const numbers = this.#products;
    for (const { slices, factor } of covered) {
      for (const { signal, amounts, offset } of slices) {
        const weight = factor * (weights[signal] ?? 0);
        for (let at = 0; weight !== 0 && 2 * at < amounts.length; at++)
          visit(numbers[offset + at] as number, amounts[2 * at + 1] as number, weight);
      }
    }
  }

  #sum(covered: readonly CoveredSlot[], weights: Weights): Sum {
    const scratch = this.#scratch;
    const touched: number[] = [];
    let gross = 0;
    this.#forEachAmount(covered, weights, (product, amount, weight) => {
      const before = scratch[product] as number;
      if (before === 0) touched.push(product);
      scratch[product] = before + weight * amount;
      gross += Math.abs(weight * amount);
    });
    if (!isExact(gross)) {
      // A huge order and its cancel would leave their rounding errors behind.
      const exact: Sums<number> = new Map();
      this.#forEachAmount(covered, weights, (product, amount, weight) =>
        addAmount(exact, product, times(amount, weight)),
      );
      for (const [product, sum] of exact) scratch[product] = Number(sum);
    }
    const products = Int32Array.from(touched)
      .sort()
      .filter((product, at, all) => scratch[product] !== 0 && product !== all[at - 1]);
    const amounts = new Float64Array(products.length);
    for (let at = 0; at < products.length; at++) amounts[at] = scratch[products[at] as number] as number;
    for (const product of products) scratch[product] = 0;
    return { keys: [], products, amounts };
  }
}
