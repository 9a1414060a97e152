import assert from 'node:assert';
import { type BoardRequest, type FlatEntries, type LaneWriter, tallyName } from '@bestboard/boards';
import type { Ledger } from '@bestboard/ledger';
import { getOrAdd, isExact } from '@bestboard/ranking';
import { inTurn, mapInTurns } from '@bestboard/runtime';
import type { Products } from '../sums/products.ts';
import { Board } from './board.ts';
import { cutBoards } from './cut.ts';
import { follow, type News } from './follow.ts';
import { publishCuts, publishUpdates } from './publish.ts';
import { Tally } from './tally.ts';
import { warmthOf } from './warmth.ts';

export interface BoardTools {
  ledger: Ledger;
  products: Products;
  onInexactScore(boardName: string): void;
  /** Following the log has kept this thread for so long. */
  onWork(ms: number): void;
}

/** A lane's boards and their tallies. Whoever calls a method that writes to Redis has the lane to itself. */
export class LaneBoards {
  readonly #store: LaneWriter;
  readonly #tools: BoardTools;
  readonly #boards = new Map<string, { board: Board; tally: Tally }>();
  readonly #tallies = new Map<string, Tally>();

  constructor(store: LaneWriter, tools: BoardTools) {
    this.#store = store;
    this.#tools = tools;
  }

  get count(): number {
    return this.#boards.size;
  }

  get names(): string[] {
    return [...this.#boards.keys()];
  }

  get tallies(): Tally[] {
    return [...this.#tallies.values()];
  }

  find(name: string): { board: Board; tally: Tally } | undefined {
    return this.#boards.get(name);
  }

  where(isChosen: (board: Board, tally: Tally) => boolean): Board[] {
    const chosen: Board[] = [];
    for (const { board, tally } of this.#boards.values()) if (isChosen(board, tally)) chosen.push(board);
    return chosen;
  }

  add(name: string, request: BoardRequest, state: 'wanted' | 'inherited'): void {
    if (this.#boards.has(name)) return;
    const board = new Board(name, request, state);
    const ofTally = tallyName(request.spec);
    const tally = getOrAdd(this.#tallies, ofTally, () => new Tally(ofTally, request.spec));
    tally.add(board);
    this.#boards.set(name, { board, tally });
  }

  /** Also drops requests and times of reading under these names. A tally goes with its last board. */
  async drop(names: readonly string[]): Promise<void> {
    await this.#store.drop({ boards: names, requests: names });
    for (const name of names) {
      const found = this.#boards.get(name);
      if (found?.tally.remove(found.board)) this.#tallies.delete(found.tally.name);
      this.#boards.delete(name);
    }
  }

  #reportInexact(name: string, entries: FlatEntries): void {
    for (let at = 0; at < entries.length; at += 2)
      if (!isExact(entries[at] as number)) this.#tools.onInexactScore(name);
  }

  #timed<Result>(work: () => Result): Result {
    const startedMs = performance.now();
    const result = work();
    this.#tools.onWork(performance.now() - startedMs);
    return result;
  }

  async follow(news: News): Promise<void> {
    const { products } = this.#tools;
    const updatesOf = ({ boards, scores }: Tally) =>
      scores ? this.#timed(() => follow(boards, scores, products, news)) : [];
    const updates = (await mapInTurns(this.tallies, updatesOf)).flat();
    for (const { name, entries } of updates) this.#reportInexact(name, entries);
    await publishUpdates(this.#store, updates, (name) => {
      const { board, tally } = this.find(name) ?? {};
      assert(board && tally?.scores, 'no board is dropped while the lane is taken');
      return { board, anchorMs: tally.scores.anchorMs };
    });
  }

  /** Cuts the chosen boards afresh, if their tallies have scores. */
  async cut(isChosen = (board: Board) => board.needsCut): Promise<void> {
    const { ledger, products } = this.#tools;
    for (const { boards: all, scores, spec } of this.tallies) {
      const boards = all.filter(isChosen);
      if (!scores || boards.length === 0) continue;
      const cuts = await inTurn(() => cutBoards(boards, scores, products));
      for (const { board, entries } of cuts) this.#reportInexact(board.name, entries);
      await publishCuts(this.#store, cuts, scores.anchorMs, warmthOf(spec.tally, ledger));
    }
  }
}
