import {
  type Addition,
  bytesFor,
  type Entry,
  MAX_PRODUCTS_PER_COMMAND,
  type SetRecord,
  type Warmth,
} from '@bestboard/boards';
import { getOrAdd, groupBy } from '@bestboard/ranking';
import type { Lane } from '../lane/lane.ts';
import { loadSums, type SumsByKey } from './load-sums.ts';
import { fillByUnion } from './union.ts';

export class TooLargeError extends Error {
  override name = 'TooLargeError';
}

/** Products in a sorted set's own order, so that Redis inserts along one path, which stays in the CPU's cache. */
function* inOrder(sums: Map<string, number>): Generator<Entry> {
  const tied = groupBy(sums.keys(), (productId) => sums.get(productId) ?? 0);
  tied.delete(0);
  for (const score of Float64Array.from(tied.keys()).sort().reverse()) {
    for (const productId of tied.get(score)?.sort().reverse() ?? []) yield [productId, score];
  }
}

/** Steps of a few thousand products each. Small columns share a step. */
function* inSteps(sumsByKey: SumsByKey): Generator<Addition[]> {
  let step = new Map<string, Entry[]>();
  let productCount = 0;
  const additions = () =>
    [...step].map(([key, entries]) => ({
      keys: [key],
      productIds: entries.map(([productId]) => productId),
      amounts: Float64Array.from(entries, ([, score]) => score),
    }));
  for (const [key, sums] of sumsByKey) {
    for (const entry of inOrder(sums)) {
      getOrAdd(step, key, () => []).push(entry);
      if (++productCount % MAX_PRODUCTS_PER_COMMAND !== 0) continue;
      yield additions();
      step = new Map();
    }
  }
  if (step.size > 0) yield additions();
}

/**
 * Fills new sets while events go on. Each takes in changes from the moment it is drafted, and gets its
 * past up to that moment from buckets or from PostgreSQL; additions commute, so the order is of no matter.
 * `install` then runs for each, alone on the lane, with events let in between.
 * Tells whether Redis had room for them. If not, none is installed.
 */
export async function fill<Filled extends SetRecord>(
  lane: Lane,
  sets: readonly Filled[],
  warmth: Warmth,
  install: (set: Filled) => Promise<void>,
  maxAmounts = Number.POSITIVE_INFINITY,
): Promise<boolean> {
  if (!(await lane.store.hasRoom(warmth))) return false;
  const unfilled: SetRecord[] = [];
  const draftedAtSeq = await lane.exclusive(async () => {
    await lane.store.changeEvenIfFull(sets.map((set) => lane.unlink(set)));
    for (const set of sets) {
      lane.drafts.add(set);
      if (!(await fillByUnion(lane, set, warmth))) unfilled.push(set);
    }
    return lane.seq;
  });

  const endIfFutile = (amountCount: number) => {
    lane.assertOpen();
    if (amountCount > maxAmounts) throw new TooLargeError();
  };

  const abandon = () =>
    lane.store.changeEvenIfFull(sets.filter((set) => lane.drafts.delete(set)).map((set) => lane.unlink(set)));

  try {
    const sums: SumsByKey =
      unfilled.length > 0
        ? await loadSums(lane.tools.ledger, lane.cells, unfilled, draftedAtSeq, endIfFutile)
        : new Map();
    let entriesLeft = [...sums.values()].reduce((count, { size }) => count + size, 0);
    for (const additions of inSteps(sums)) {
      const bytesLeft = bytesFor(entriesLeft, additions[0]?.productIds.at(-1));
      const goesOn = await lane.exclusive(async () => {
        const fits = await lane.store.ifRoom(warmth, bytesLeft, async () => {
          for (const [key, { size }] of await lane.store.add(additions)) lane.sizes.set(key, size);
        });
        // Before the lane is let go, so that its next events find the room again.
        if (!fits) await abandon();
        return fits;
      });
      if (!goesOn) return false;
      entriesLeft -= MAX_PRODUCTS_PER_COMMAND;
    }
    for (const set of sets) {
      await lane.exclusive(() => {
        lane.drafts.delete(set);
        return install(set);
      });
    }
    return true;
  } catch (error) {
    if (!lane.closed) await lane.exclusive(abandon);
    throw error;
  }
}
