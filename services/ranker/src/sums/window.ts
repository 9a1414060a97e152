import { type Ledger, readNumberedSignals } from '@bestboard/ledger';
import {
  factorAt,
  getOrAdd,
  ProductSums,
  type Span,
  signalsOf,
  type Term,
  type Weights,
} from '@bestboard/ranking';

/** Each product's Σ weight × factor × signal over some time. */
export interface WindowSums {
  terms: readonly Term[];
  weights: Weights;
  sums: ProductSums;
}

export const emptyWindow = (terms: readonly Term[], weights: Weights): WindowSums => ({
  terms,
  weights,
  sums: new ProductSums(),
});

/** The time that any of the windows covers, cut wherever one of their terms starts or ends. */
function spansOf(windows: readonly WindowSums[]): Span[] {
  const terms = windows.flatMap((window) => window.terms);
  const edges = [...new Set(terms.flatMap(({ fromMs, toMs }) => [fromMs, toMs]))].sort((a, b) => a - b);
  return edges
    .slice(1)
    .map((toMs, index) => ({ fromMs: edges[index] as number, toMs }))
    .filter(({ fromMs }) => factorAt(terms, fromMs) !== 0);
}

/**
 * Adds what PostgreSQL has for these windows after log entry `atSeq`, in one pass however much they overlap.
 * `onProgress` may throw to end the loading.
 */
export async function addTotals(
  ledger: Ledger,
  cells: readonly number[],
  windows: readonly WindowSums[],
  atSeq: number,
  onProgress?: () => void,
): Promise<void> {
  const signals = [...new Set(windows.flatMap(({ weights }) => signalsOf(weights)))];
  const covering = new Map<number, { window: WindowSums; factor: number }[]>();
  const windowsAt = (ms: number) =>
    windows.map((window) => ({ window, factor: factorAt(window.terms, ms) })).filter(({ factor }) => factor);

  const query = { spans: spansOf(windows), signals, cells, atSeq };
  await readNumberedSignals(ledger, query, ({ signal, startMs, amounts }, sign) => {
    for (const { window, factor } of getOrAdd(covering, startMs, () => windowsAt(startMs))) {
      const weight = window.weights[signal];
      if (weight) window.sums.addAmounts(amounts, sign * factor * weight);
    }
    onProgress?.();
  });
}
