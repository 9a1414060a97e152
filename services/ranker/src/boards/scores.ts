import { type BoardSpec, type Calendar, resolveWindow, trendScore } from '@bestboard/ranking';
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
    return this.windows.reduce((count, { sums }) => count + sums.size, 0);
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

  /** Takes a range in. `onChange` gets each product with the higher of its old and its new score. */
  add(range: LogRange, onChange: (product: number, higherScore: number) => void): void {
    for (const window of this.windows) {
      range.sumFor(window).scanExactly((product, amount) => {
        const before = this.of(product);
        const sum = window.sums.add(product, amount);
        onChange(product, Math.max(before, this.#trend ? this.of(product) : sum));
      });
    }
  }
}
