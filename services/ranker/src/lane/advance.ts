import { type Addition, type Command, MAX_PRODUCTS_PER_COMMAND } from '@bestboard/boards';
import type { Mark } from '@bestboard/ledger';
import { cutBoards } from '../boards/cut.ts';
import { sourcesOf } from '../boards/source.ts';
import { BoardUpdates } from '../boards/updates.ts';
import type { LogRange, Sum } from '../sums/sum-range.ts';
import type { Lane } from './lane.ts';

/** About 20 ms of Redis' time. */
const MAX_UPDATES_PER_STEP = 8000;
/** With more products relisted than this, cutting the boards afresh is less work than moving each. */
const MAX_RELISTED_ONE_BY_ONE = 200;

/** Splits sums into steps by product, from product number `from`. Each step ends before product `end`. */
function* inSteps(
  range: LogRange,
  sums: readonly Sum[],
  from: number,
): Generator<{ additions: Addition[]; end: number }> {
  const updates = new Int32Array(sums.length > 0 ? range.productIds.length : 0);
  for (const { products, keys } of sums)
    for (const product of products) updates[product] = (updates[product] as number) + keys.length;
  const positions = sums.map(({ products }) => products.findLastIndex((product) => product < from) + 1);

  for (let end = from; end < updates.length; ) {
    for (let updateCount = 0, productCount = 0; end < updates.length; end++) {
      if (updateCount >= MAX_UPDATES_PER_STEP || productCount >= MAX_PRODUCTS_PER_COMMAND) break;
      updateCount += updates[end] as number;
      productCount += Math.sign(updates[end] as number);
    }
    const additions = sums.flatMap(({ keys, products, amounts }, index) => {
      const start = positions[index] as number;
      const productIds: string[] = [];
      for (let at = start; (products[at] ?? end) < end; at++)
        productIds.push(range.productIds[products[at] as number] as string);
      positions[index] = start + productIds.length;
      return productIds.length > 0
        ? [{ keys, productIds, amounts: amounts.subarray(start, positions[index]) }]
        : [];
    });
    if (additions.length > 0) yield { additions, end };
  }
}

async function applyRange(lane: Lane, range: LogRange, to: Mark): Promise<void> {
  const sums = range.sumFor(lane.cells, [...lane.buckets.values(), ...lane.tallies.values(), ...lane.drafts]);
  if (sums.length === 0) return;
  const sources = sourcesOf(lane, (board) => !board.needsCut);
  const updates = new BoardUpdates(lane);

  for (const { additions, end } of inSteps(range, sums, lane.pending?.products ?? 0)) {
    const added = await lane.store.add(additions, {
      pendingSeq: to.seq,
      pendingProducts: end,
      token: to.token,
    });
    lane.tools.onProgress();
    for (const [key, { size }] of added) lane.sizes.set(key, size);
    const additionTo = new Map(additions.flatMap((addition) => addition.keys.map((key) => [key, addition])));
    for (const source of sources) {
      const { key } = source.tally.columns[0];
      const addition = additionTo.get(key);
      const scores = added.get(key)?.scores;
      if (source.baseline) {
        const changed = [addition, additionTo.get(source.baseline.columns[0].key)].flatMap(
          (each) => each?.productIds ?? [],
        );
        await updates.place(source, changed, false);
      } else if (addition && scores) updates.follow(source, addition, scores);
    }
    if (updates.isLarge) await updates.flush();
  }
  await updates.flush();
}

async function followCatalogue(lane: Lane): Promise<void> {
  const productIds = [...lane.relisted];
  lane.relisted.clear();
  if (productIds.length > MAX_RELISTED_ONE_BY_ONE) {
    for (const board of lane.boards.values()) board.needsCut = true;
  } else if (productIds.length > 0) {
    const updates = new BoardUpdates(lane);
    for (const source of sourcesOf(lane, (board) => !board.needsCut))
      await updates.place(source, productIds, true);
    await updates.flush();
  }
}

/** Applies the log from the lane's cursor to `to`: to buckets and tallies exactly once, then to boards. */
export function advance(
  lane: Lane,
  range: LogRange,
  to: Mark,
  head: { seq: number; generation: number },
): Promise<void> {
  return lane.exclusive(async () => {
    await followCatalogue(lane);
    await applyRange(lane, range, to);
    await cutBoards(lane);
    const { state } = lane.store.keys;
    const generation = [...lane.tallies.values(), ...lane.buckets.values()].reduce(
      (oldest, set) => Math.min(oldest, set.generation),
      head.generation,
    );
    const fields = { seq: to.seq, shownSeq: to.seq, token: to.token, generation };
    const commands: Command[] = [
      ['HSET', { key: state }, ...Object.entries(fields).flat().map(String)],
      ['HDEL', { key: state }, 'pendingSeq', 'pendingProducts'],
    ];
    if (to.seq === head.seq) commands.push(lane.markAlive());
    await lane.store.changeEvenIfFull([commands]);
    Object.assign(lane, { seq: to.seq, token: to.token, pending: undefined });
    lane.tools.onProgress();
  });
}
