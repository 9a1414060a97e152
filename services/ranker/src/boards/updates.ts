import {
  type Addition,
  type Command,
  type Entry,
  isAboveFloor,
  MAX_PRODUCTS_PER_COMMAND,
} from '@bestboard/boards';
import { getOrAdd, inChunks, type Listing } from '@bestboard/ranking';
import type { Board, Lane } from '../lane/lane.ts';
import { announce, needsTrim, placesToKeep, putEntries, storeRecord } from './commands.ts';
import { createListers, type Source, scoresOf } from './source.ts';

/** Writing fewer costs more per change; holding more delays the trims that spare the next changes. */
const CHANGES_PER_FLUSH = 6000;

interface BoardChanges {
  board: Board;
  spec: Board['spec'];
  puts: Entry[];
  removals: string[];
}

/**
 * Gathers changes to single entries of boards. They set scores rather than add, so repeating one is harmless.
 * Between flushes, a product's score must be the same each time it is given for a board.
 */
export class BoardUpdates {
  readonly #lane: Lane;
  readonly #bySource = new Map<
    Source,
    { all: BoardChanges[]; listersOf(listing: Listing): BoardChanges[] }
  >();
  readonly #listings = new WeakMap<Addition, Listing[]>();
  #changeCount = 0;

  constructor(lane: Lane) {
    this.#lane = lane;
  }

  get isLarge(): boolean {
    return this.#changeCount >= CHANGES_PER_FLUSH;
  }

  #changesOf(source: Source) {
    return getOrAdd(this.#bySource, source, () => {
      const all = source.boards.map(
        (board): BoardChanges => ({ board, spec: board.spec, puts: [], removals: [] }),
      );
      return { all, listersOf: createListers(all) };
    });
  }

  #note(changes: BoardChanges, productId: string, score: number | undefined): void {
    if (score === undefined) changes.removals.push(productId);
    else changes.puts.push([productId, score]);
    this.#changeCount++;
  }

  /** Follows a tally that has taken in `addition`. A product that stays below a board's floor costs it nothing. */
  follow(source: Source, addition: Addition, scores: Float64Array): void {
    const { productIds, amounts } = addition;
    const { listersOf } = this.#changesOf(source);
    // Several tallies share an addition, and the lookups in a large catalogue are the slow part.
    const listings =
      this.#listings.get(addition) ?? productIds.map((id) => this.#lane.tools.catalogue.listingOf(id));
    this.#listings.set(addition, listings);
    for (let at = 0; at < productIds.length; at++) {
      const productId = productIds[at] as string;
      const score = scores[at] as number;
      for (const changes of listersOf(listings[at] as Listing)) {
        const { floor } = changes.board;
        if (isAboveFloor(productId, score, floor)) this.#note(changes, productId, score);
        else if (isAboveFloor(productId, score - (amounts[at] as number), floor))
          this.#note(changes, productId, undefined);
      }
    }
  }

  /** Looks the products' scores up. `everywhere` also takes them off the boards that do not list them. */
  async place(source: Source, productIds: readonly string[], everywhere: boolean): Promise<void> {
    const { all, listersOf } = this.#changesOf(source);
    const scores = await scoresOf(this.#lane, source, productIds);
    for (const [index, productId] of productIds.entries()) {
      const score = scores[index] ?? 0;
      const listers = listersOf(this.#lane.tools.catalogue.listingOf(productId));
      for (const changes of everywhere ? all : listers) {
        const belongs = isAboveFloor(productId, score, changes.board.floor) && listers.includes(changes);
        this.#note(changes, productId, belongs ? score : undefined);
      }
    }
  }

  async flush(): Promise<void> {
    if (this.#changeCount === 0) return;
    this.#changeCount = 0;
    const lane = this.#lane;
    const changed = [...this.#bySource.values()]
      .flatMap(({ all }) => all)
      .filter(({ puts, removals }) => puts.length + removals.length > 0);
    const boards = changed.map(({ board }) => board);
    const groups = changed.map(({ board, puts, removals }): Command[] => [
      ...putEntries(lane, board, board.key, puts.splice(0)),
      ...[...inChunks(removals.splice(0), MAX_PRODUCTS_PER_COMMAND)].map(
        (chunk): Command => ['ZREM', { key: board.key }, ...chunk],
      ),
      ['ZCARD', { key: board.key }],
    ]);
    const sizes = await lane.store.change([...groups, announce(lane, boards)]);
    for (const [index, board] of boards.entries()) {
      board.size = Number(sizes[index]);
      board.needsCut ||= board.floor !== undefined && board.size < board.depth;
    }
    await trim(lane, boards.filter(needsTrim));
  }
}

/** Drops boards' tails. The best entry that goes becomes the floor. */
async function trim(lane: Lane, boards: readonly Board[]): Promise<void> {
  const firstDropped = await Promise.all(
    boards.map((board) => lane.store.range(board.key, placesToKeep(board), 1)),
  );
  await lane.store.change(
    boards.map((board, index): Command[] => {
      board.floor = firstDropped[index]?.[0] ?? board.floor;
      board.size = placesToKeep(board);
      return [
        ['ZREMRANGEBYRANK', { key: board.key }, '0', String(-board.size - 1)],
        storeRecord(lane, board),
      ];
    }),
  );
}
