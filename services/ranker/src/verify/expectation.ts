import type { SetRecord } from '@bestboard/boards';
import { type Ledger, readLogInPieces } from '@bestboard/ledger';
import { getOrAdd, isExact, SIGNALS } from '@bestboard/ranking';
import { loadSums, type SumsByKey } from '../sums/load-sums.ts';
import { LogRange } from '../sums/sum-range.ts';

/** What some sets should hold, by PostgreSQL. It follows the log, so it can be held against a moving lane. */
export class Expectation {
  readonly sets: readonly SetRecord[];

  readonly #ledger: Ledger;
  readonly #cells: readonly number[];
  readonly #sums: SumsByKey = new Map();
  readonly #products = new Map<string, string[]>();
  #seq: number | undefined;

  constructor(ledger: Ledger, cells: readonly number[], sets: readonly SetRecord[]) {
    this.#ledger = ledger;
    this.#cells = cells;
    this.sets = sets;
  }

  sumsOf(key: string): ReadonlyMap<string, number> {
    return this.#sums.get(key) ?? new Map();
  }

  /** Every product that has had a sum, some perhaps twice. The list only grows, until it is replaced whole. */
  productsOf(key: string): readonly string[] {
    return this.#products.get(key) ?? [];
  }

  async moveTo(seq: number): Promise<void> {
    if (this.#seq === undefined || seq < this.#seq || !(await this.#follow(this.#seq, seq)))
      await this.#load(seq);
    this.#seq = seq;
  }

  async #load(seq: number): Promise<void> {
    for (const [key, sums] of await loadSums(this.#ledger, this.#cells, this.sets, seq)) {
      for (const [productId, sum] of sums) if (sum === 0) sums.delete(productId);
      this.#sums.set(key, sums);
      this.#products.set(key, [...sums.keys()]);
    }
  }

  /** Tells whether the sums are still right: one that has come down from beyond 2^53 is not. */
  async #follow(fromSeq: number, toSeq: number): Promise<boolean> {
    let isRight = true;
    for await (const slices of readLogInPieces(this.#ledger.db, fromSeq, toSeq, SIGNALS)) {
      const range = new LogRange(slices, (await this.#ledger.productNumbers.read(this.#ledger.db)).ids);
      for (const { keys, products, amounts } of range.sumFor(this.#cells, this.sets)) {
        for (const key of keys) {
          const sums = getOrAdd(this.#sums, key, () => new Map());
          products.forEach((product, at) => {
            const productId = range.productIds[product] as string;
            if (!sums.has(productId)) this.#products.get(key)?.push(productId);
            const before = sums.get(productId) ?? 0;
            const sum = before + (amounts[at] as number);
            isRight &&= isExact(before) || !isExact(sum);
            if (sum === 0) sums.delete(productId);
            else sums.set(productId, sum);
          });
        }
      }
    }
    return isRight;
  }
}
