import { type Addition, MAX_PRODUCTS_PER_COMMAND, type SetRecord } from '@bestboard/boards';
import { inChunks } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';
import { loadSums, type SumsByKey } from './load-sums.ts';
import { fillByUnion } from './union.ts';

export class TooLargeError extends Error {
  override name = 'TooLargeError';
}

/** Steps of a few thousand products each. Small columns share a step. */
function* inSteps(sumsByKey: SumsByKey): Generator<Addition[]> {
  let step: Addition[] = [];
  let productCount = 0;
  for (const [key, sums] of sumsByKey) {
    // In order of score, Redis inserts along one path of its skip list, which stays in the CPU's cache.
    const entries = [...sums].sort((a, b) => b[1] - a[1]);
    for (const chunk of inChunks(entries, MAX_PRODUCTS_PER_COMMAND)) {
      step.push({
        keys: [key],
        productIds: chunk.map(([id]) => id),
        amounts: Float64Array.from(chunk, ([, sum]) => sum),
      });
      productCount += chunk.length;
      if (productCount < MAX_PRODUCTS_PER_COMMAND) continue;
      yield step;
      step = [];
      productCount = 0;
    }
  }
  if (step.length > 0) yield step;
}

/**
 * Fills new sets while events go on. Each takes in changes from the moment it is drafted, and gets its
 * past up to that moment from buckets or from PostgreSQL; additions commute, so the order is of no matter.
 * `install` then runs alone on the lane. The sets must not overlap in time.
 */
export async function fill(
  lane: Lane,
  sets: readonly SetRecord[],
  install: () => Promise<void>,
  maxAmounts = Number.POSITIVE_INFINITY,
): Promise<void> {
  const unfilled: SetRecord[] = [];
  const draftedAtSeq = await lane.exclusive(async () => {
    await lane.store.change(sets.map((set) => lane.unlink(set)));
    for (const set of sets) {
      lane.drafts.add(set);
      if (!(await fillByUnion(lane, set))) unfilled.push(set);
    }
    return lane.seq;
  });

  const endIfFutile = (amountCount: number) => {
    lane.assertOpen();
    if (amountCount > maxAmounts) throw new TooLargeError();
  };
  let filled = false;
  try {
    const sums =
      unfilled.length > 0
        ? await loadSums(lane.tools.ledger, lane.cells, unfilled, draftedAtSeq, endIfFutile)
        : new Map();
    for (const additions of inSteps(sums)) {
      await lane.exclusive(async () => {
        for (const [key, { size }] of await lane.store.add(additions)) lane.sizes.set(key, size);
      });
    }
    filled = true;
  } finally {
    await lane.exclusive(async () => {
      for (const set of sets) lane.drafts.delete(set);
      await (filled ? install() : lane.store.change(sets.map((set) => lane.unlink(set))));
    });
  }
}
