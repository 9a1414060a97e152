import { type Command, type Entry, MAX_PRODUCTS_PER_COMMAND } from '@bestboard/boards';
import { getOrAdd, inChunks } from '@bestboard/ranking';
import type { Board, Lane } from '../lane/lane.ts';
import { announce, noteTrimmedSize, placesToKeep, putEntries, storeRecord } from './commands.ts';
import { createListers, type Source, scoresOf } from './source.ts';

/** Gathers changes to single entries of boards. They set scores rather than add, so repeating one is harmless. */
export class BoardUpdates {
  readonly #lane: Lane;
  readonly #changes = new Map<Board, { puts: Entry[]; removals: string[] }>();
  readonly #listers = new Map<Source, (productId: string) => Board[]>();

  constructor(lane: Lane) {
    this.#lane = lane;
  }

  #listersOf(source: Source): (productId: string) => Board[] {
    return getOrAdd(this.#listers, source, () => createListers(this.#lane, source.boards));
  }

  #of(board: Board) {
    return getOrAdd(this.#changes, board, () => ({ puts: [], removals: [] }));
  }

  /** Follows a tally to which `amounts` were added. A product that stays below a board's floor costs it nothing. */
  follow(source: Source, productIds: readonly string[], amounts: Float64Array, scores: Float64Array): void {
    const listersOf = this.#listersOf(source);
    const lowestFloor = source.boards.reduce(
      (lowest, board) => Math.min(lowest, board.floor),
      Number.POSITIVE_INFINITY,
    );
    for (let at = 0; at < productIds.length; at++) {
      const score = scores[at] as number;
      const before = score - (amounts[at] as number);
      if (score <= lowestFloor && before <= lowestFloor) continue;
      const productId = productIds[at] as string;
      for (const board of listersOf(productId)) {
        if (score > board.floor) this.#of(board).puts.push([productId, score]);
        else if (before > board.floor) this.#of(board).removals.push(productId);
      }
    }
  }

  /** Looks the products' scores up. `everywhere` also takes them off the boards that do not list them. */
  async place(source: Source, productIds: readonly string[], everywhere: boolean): Promise<void> {
    const listersOf = this.#listersOf(source);
    const scores = await scoresOf(this.#lane, source, productIds);
    for (const [index, productId] of productIds.entries()) {
      const score = scores[index] ?? 0;
      const listers = listersOf(productId);
      for (const board of everywhere ? source.boards : listers) {
        if (score > board.floor && listers.includes(board)) this.#of(board).puts.push([productId, score]);
        else this.#of(board).removals.push(productId);
      }
    }
  }

  async flush(): Promise<void> {
    const lane = this.#lane;
    const boards = [...this.#changes.keys()];
    if (boards.length === 0) return;
    const groups = [...this.#changes].map(([board, { puts, removals }]): Command[] => [
      ...putEntries(lane, board, board.key, puts),
      ...[...inChunks(removals, MAX_PRODUCTS_PER_COMMAND)].map(
        (chunk): Command => ['ZREM', { key: board.key }, ...chunk],
      ),
      ['ZCARD', { key: board.key }],
    ]);
    this.#changes.clear();
    const sizes = await lane.store.change([...groups, announce(lane, boards)]);
    for (const [index, board] of boards.entries()) {
      board.size = Number(sizes[index]);
      board.needsCut ||= board.floor > 0 && board.size < board.depth;
    }
    await trim(
      lane,
      boards.filter((board) => board.size > board.trimAtSize),
    );
  }
}

/** Raises boards' floors to just under the last place worth keeping. Scores are whole numbers, so ties stay. */
async function trim(lane: Lane, boards: readonly Board[]): Promise<void> {
  const lastKept = await Promise.all(
    boards.map((board) => lane.store.range(board.key, placesToKeep(board) - 1, 1)),
  );
  const sizes = await lane.store.change(
    boards.map((board, index): Command[] => {
      const score = lastKept[index]?.[0]?.[1] ?? 0;
      if (Number.isSafeInteger(score)) board.floor = Math.max(board.floor, score - 1);
      return [
        ['ZREMRANGEBYSCORE', { key: board.key }, '-inf', String(board.floor)],
        storeRecord(lane, board),
        ['ZCARD', { key: board.key }],
      ];
    }),
  );
  for (const [index, board] of boards.entries()) noteTrimmedSize(board, Number(sizes[index]));
}
