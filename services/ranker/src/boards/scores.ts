import { type BoardSpec, type Calendar, resolveWindow, sumOf, trendScore } from '@bestboard/ranking';
import type { LogRange } from '../sums/log-range.ts';
import { emptyWindow, type WindowSums } from '../sums/window.ts';

/** Every product's score on a board's window as it stood at `anchorMs`, whatever the board lists. */
export class Scores {
  readonly anchorMs: number;
  /** Its own, then a trend's baseline. */
  readonly windows: readonly WindowSums[];
  readonly #own: WindowSums;
  readonly #trend: { baseline: WindowSums; unit: number } | undefined;

  constructor({ tally, trend }: BoardSpec, calendar: Calendar, anchorMs: number) {
    const { terms, divisor } = resolveWindow(tally.window, calendar, anchorMs);
    this.anchorMs = anchorMs;
    this.#own = emptyWindow(terms, tally.weights);
    this.#trend = trend && {
      baseline: emptyWindow(
        resolveWindow(trend.baseline.window, calendar, anchorMs).terms,
        trend.baseline.weights,
      ),
      unit: trend.pointValue / divisor,
    };
    this.windows = this.#trend ? [this.#own, this.#trend.baseline] : [this.#own];
  }

  get entryCount(): number {
    return sumOf(this.windows, ({ sums }) => sums.size);
  }

  of(product: number): number {
    const sum = this.#own.sums.get(product);
    const trend = this.#trend;
    return trend ? trendScore(sum * trend.unit, trend.baseline.sums.get(product) * trend.unit) : sum;
  }

  /** Visits the products whose score is `lowest` or more, which must be above zero. */
  scan(lowest: number, visit: (product: number, score: number) => void): void {
    const visitTrend = (product: number) => {
      const score = this.of(product);
      if (score >= lowest) visit(product, score);
    };
    if (this.#trend) this.#own.sums.scan(visitTrend);
    else this.#own.sums.scan(visit, lowest);
  }

  isChangedBy(range: LogRange): boolean {
    return this.windows.some(({ terms }) => terms.some((term) => range.touches(term)));
  }

  #ofEach(products: Int32Array): Float64Array {
    return this.#trend
      ? Float64Array.from(products, (product) => this.of(product))
      : this.#own.sums.getEach(products);
  }

  /** Takes a range in. `onChange` gets the higher of a product's old and new score, if that is `lowest` or more. */
  add(range: LogRange, lowest: number, onChange: (product: number, higherScore: number) => void): void {
    for (const window of this.windows) {
      const change = range.sumFor(window);
      const { products } = change;
      const before = this.#ofEach(products);
      window.sums.addList(change);
      const after = this.#ofEach(products);
      for (let at = 0; at < products.length; at++) {
        const higherScore = Math.max(before[at] as number, after[at] as number);
        if (higherScore >= lowest) onChange(products[at] as number, higherScore);
      }
    }
  }
}
