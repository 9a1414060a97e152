import type { SetRecord } from '@bestboard/boards';
import { factorAt, getOrAdd, groupBy, type Slice } from '@bestboard/ranking';

interface NumberedSlice extends Slice {
  /** Indexes into the range's `productIds`, one for each amount. */
  products: Int32Array;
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
  readonly #slices: NumberedSlice[];
  readonly #scratch: Float64Array;

  constructor(slices: readonly Slice[]) {
    const numbers = new Map<string, number>();
    this.#slices = slices.map((slice) => {
      const products = new Int32Array(slice.amounts.length / 2);
      for (let at = 0; at < products.length; at++) {
        products[at] = getOrAdd(numbers, slice.amounts[2 * at] as string, () => numbers.size);
      }
      return { ...slice, products };
    });
    this.productIds = [...numbers.keys()].sort().reverse();
    const sortedNumbers = new Int32Array(numbers.size);
    for (const [sorted, productId] of this.productIds.entries())
      sortedNumbers[numbers.get(productId) as number] = sorted;
    for (const { products } of this.#slices) {
      for (let at = 0; at < products.length; at++)
        products[at] = sortedNumbers[products[at] as number] as number;
    }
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
      const covered = bySlot
        .map(([startMs, slices]) => ({ startMs, slices, factor: factorAt(terms, startMs) }))
        .filter(({ factor }) => factor !== 0);
      if (covered.length === 0) continue;
      const coverage = covered.map(({ startMs, factor }) => `${startMs}*${factor}`).join();
      for (const { key, weights } of columns) {
        const weigh = () =>
          this.#sum(
            covered.flatMap(({ slices, factor }) =>
              slices.map((slice) => [slice, factor * (weights[slice.signal] ?? 0)] as const),
            ),
          );
        getOrAdd(sums, JSON.stringify(weights) + coverage, weigh).keys.push(key);
      }
    }
    return [...sums.values()].filter((sum) => sum.products.length > 0);
  }

  #sum(weighted: (readonly [NumberedSlice, number])[]): Sum {
    const scratch = this.#scratch;
    const touched: number[] = [];
    for (const [{ products, amounts }, weight] of weighted) {
      if (weight === 0) continue;
      for (let at = 0; at < products.length; at++) {
        const product = products[at] as number;
        const before = scratch[product] as number;
        if (before === 0) touched.push(product);
        scratch[product] = before + weight * (amounts[2 * at + 1] as number);
      }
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
