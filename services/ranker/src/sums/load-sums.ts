import { setImmediate } from 'node:timers/promises';
import type { SetRecord } from '@bestboard/boards';
import { type Ledger, readSignals } from '@bestboard/ledger';
import {
  addAmount,
  factorAt,
  forEachAmount,
  getOrAdd,
  type Signal,
  type Span,
  type Sums,
  signalsOf,
  times,
} from '@bestboard/ranking';

/** Product → score, by Redis key. */
export type SumsByKey = Map<string, Map<string, number>>;

/** Signals from the times that every set weighs alike. They are summed once, then weighed for each set. */
interface Pool {
  factors: number[];
  sums: Map<Signal, Sums>;
}

const MAX_POOLED_AMOUNTS = 5_000_000;

/** The time that any of the sets covers, cut wherever one of their terms starts or ends. */
function spansOf(sets: readonly SetRecord[]): Span[] {
  const terms = sets.flatMap((set) => set.terms);
  const edges = [...new Set(terms.flatMap(({ fromMs, toMs }) => [fromMs, toMs]))].sort((a, b) => a - b);
  return edges
    .slice(1)
    .map((toMs, index) => ({ fromMs: edges[index] as number, toMs }))
    .filter(({ fromMs }) => factorAt(terms, fromMs) !== 0);
}

function drain({ factors, sums }: Pool, sets: readonly SetRecord[], into: Map<string, Sums>): void {
  for (const [index, { columns }] of sets.entries()) {
    for (const { key, weights } of columns) {
      const total = getOrAdd(into, key, () => new Map());
      for (const [signal, amounts] of sums) {
        const weight = (factors[index] ?? 0) * (weights[signal] ?? 0);
        if (weight === 0) continue;
        for (const [productId, amount] of amounts) addAmount(total, productId, times(amount, weight));
      }
    }
  }
  sums.clear();
}

/**
 * What PostgreSQL says these sets hold after log entry `atSeq`, in one pass however much they overlap.
 * `onProgress` may throw to end the loading.
 */
export async function loadSums(
  ledger: Ledger,
  cells: readonly number[],
  sets: readonly SetRecord[],
  atSeq: number,
  onProgress?: (amountCount: number) => void,
): Promise<SumsByKey> {
  const columns = sets.flatMap((set) => set.columns);
  const sumsByKey = new Map<string, Sums>(columns.map((column) => [column.key, new Map()]));
  const signals = [...new Set(columns.flatMap((column) => signalsOf(column.weights)))];
  const pools = new Map<string, Pool>();
  const poolAt = new Map<number, Pool>();
  let amountCount = 0;
  let drainedAtCount = 0;

  await readSignals(
    ledger,
    { spans: spansOf(sets), signals, cells, atSeq },
    ({ signal, startMs, amounts }, sign) => {
      amountCount += amounts.length / 2;
      onProgress?.(amountCount);
      const pool = getOrAdd(poolAt, startMs, () => {
        const factors = sets.map(({ terms }) => factorAt(terms, startMs));
        return getOrAdd(pools, factors.join(), () => ({ factors, sums: new Map() }));
      });
      const sums = getOrAdd(pool.sums, signal, () => new Map());
      forEachAmount(amounts, (productId, amount) => addAmount(sums, productId, sign * amount));
      if (amountCount - drainedAtCount < MAX_POOLED_AMOUNTS) return;
      // With decay each bucket is a pool of its own, and together they would outgrow the sets many times over.
      for (const other of pools.values()) if (other !== pool) drain(other, sets, sumsByKey);
      drainedAtCount = amountCount;
    },
  );
  for (const pool of pools.values()) {
    drain(pool, sets, sumsByKey);
    await setImmediate();
  }
  // Redis keeps doubles, so a sum that is too large for one is rounded, but only now.
  for (const sums of sumsByKey.values())
    for (const [productId, sum] of sums) if (typeof sum === 'bigint') sums.set(productId, Number(sum));
  return sumsByKey as SumsByKey;
}
