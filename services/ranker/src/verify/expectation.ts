import { type Ledger, readLogInPieces } from '@bestboard/ledger';
import { ProductSums, SIGNALS } from '@bestboard/ranking';
import { LogRange } from '../sums/log-range.ts';
import type { Products } from '../sums/products.ts';
import { addTotals, type WindowSums } from '../sums/window.ts';

/** What some windows should hold, by PostgreSQL. It follows the log, so it can be held against a moving lane. */
export class Expectation {
  readonly #ledger: Ledger;
  readonly #products: Products;
  readonly #cells: readonly number[];
  readonly #windows: readonly WindowSums[];
  #seq: number | undefined;

  constructor(ledger: Ledger, products: Products, cells: readonly number[], windows: readonly WindowSums[]) {
    this.#ledger = ledger;
    this.#products = products;
    this.#cells = cells;
    this.#windows = windows;
  }

  async moveTo(seq: number): Promise<void> {
    if (seq === this.#seq) return;
    if (this.#seq === undefined || seq < this.#seq) {
      for (const window of this.#windows) window.sums = new ProductSums();
      await addTotals(this.#ledger, this.#cells, this.#windows, seq);
    } else {
      for await (const slices of readLogInPieces(this.#ledger.db, this.#seq, seq, SIGNALS)) {
        const range = new LogRange(slices, this.#cells);
        for (const window of this.#windows) range.addTo(window);
      }
    }
    await this.#products.catchUp();
    this.#seq = seq;
  }
}
