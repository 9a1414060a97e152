import type { SetRecord } from '@bestboard/boards';
import { type Ledger, readSignals } from '@bestboard/ledger';
import { addAmount, factorAt, forEachAmount, getOrAdd, signalsOf } from '@bestboard/ranking';

/** Product → score, by Redis key. */
export type SumsByKey = Map<string, Map<string, number>>;

/**
 * What PostgreSQL says these sets hold after log entry `atSeq`. Their terms must not overlap.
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
  const sumsByKey: SumsByKey = new Map(columns.map((column) => [column.key, new Map()]));
  const signals = [...new Set(columns.flatMap((column) => signalsOf(column.weights)))];
  const setAt = new Map<number, SetRecord | undefined>();
  let amountCount = 0;

  await readSignals(
    ledger,
    { spans: sets.flatMap((set) => set.terms), signals, cells, atSeq },
    (slice, sign) => {
      amountCount += slice.amounts.length / 2;
      onProgress?.(amountCount);
      const set = getOrAdd(setAt, slice.startMs, () =>
        sets.find(({ terms }) => factorAt(terms, slice.startMs) !== 0),
      );
      for (const { key, weights } of set?.columns ?? []) {
        const weight = sign * factorAt(set?.terms ?? [], slice.startMs) * (weights[slice.signal] ?? 0);
        const sums = sumsByKey.get(key);
        if (sums && weight !== 0)
          forEachAmount(slice.amounts, (productId, amount) => addAmount(sums, productId, weight * amount));
      }
    },
  );
  return sumsByKey;
}
