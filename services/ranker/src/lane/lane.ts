import assert from 'node:assert';
import { type BoardRequest, type Cursor, isOutOfMemory, type LaneWriter } from '@bestboard/boards';
import type { Head, NumberedSlice } from '@bestboard/ledger';
import { type Audience, cellsOf } from '@bestboard/ranking';
import pLimit from 'p-limit';
import { MAX_RELISTED_ONE_BY_ONE } from '../boards/follow.ts';
import { type BoardTools, LaneBoards } from '../boards/lane-boards.ts';
import { LaneBuckets } from '../buckets/lane-buckets.ts';
import { LogRange } from '../sums/log-range.ts';
import type { Relisting } from '../sums/products.ts';
import type { WindowSums } from '../sums/window.ts';

/** What all lanes work with. */
export interface LaneTools extends BoardTools {
  /** By name. They belong to the lane of everyone. */
  alwaysWarm: ReadonlyMap<string, BoardRequest>;
  /** Called at each step along the log, or towards room for the next. */
  onProgress(): void;
  onWindowMade(route: 'union' | 'totals'): void;
  /** A step failed because Redis is full. */
  onFull(lane: Lane): void;
  onShed(boardCount: number): void;
  onRefused(): void;
}

export const isEveryone = ({ gender, age }: Audience) => gender === 'ALL' && age === 'ALL';

export class LaneClosedError extends Error {
  override name = 'LaneClosedError';
}

/** For work on several lanes. One that was retired meanwhile, or whose failure is known already, must not end it. */
export function ignoreClosedLane(error: unknown): void {
  if (!(error instanceof LaneClosedError)) throw error;
}

/**
 * One pipeline's work for one audience. Whenever nobody has the lane to itself:
 *
 * 1. Its tallies and buckets hold exactly the log up to its cursor, and its drafts the log since they were begun.
 * 2. Each live board in Redis is the head of its tally.
 * 3. Redis' `shownSeq` is an entry that every board there holds.
 *
 * After any failure that cannot be known of Redis, so the lane closes for good, and a new one takes its boards over.
 */
export class Lane {
  readonly store: LaneWriter;
  readonly tools: LaneTools;
  readonly cells: readonly number[];
  readonly boards: LaneBoards;
  readonly buckets: LaneBuckets;
  readonly #drafts = new Set<WindowSums>();
  readonly #lock = pLimit(1);
  #relisted: Relisting[] = [];
  #cursor: Cursor;
  #head: Head;
  #isClosed = false;

  constructor(store: LaneWriter, tools: LaneTools, head: Head) {
    this.store = store;
    this.tools = tools;
    this.cells = cellsOf(store.id.audience);
    this.boards = new LaneBoards(store, tools);
    this.buckets = new LaneBuckets(store, tools.products, head.generation);
    this.#cursor = head;
    this.#head = head;
  }

  get cursor(): Cursor {
    return this.#cursor;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  isAlwaysWarm(boardName: string): boolean {
    return isEveryone(this.store.id.audience) && this.tools.alwaysWarm.has(boardName);
  }

  assertOpen(): void {
    if (this.#isClosed) throw new LaneClosedError('the lane was closed');
  }

  close(): void {
    this.#isClosed = true;
  }

  /** Runs `work` alone on the lane. */
  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#lock(async () => {
      this.assertOpen();
      try {
        return await work();
      } catch (error) {
        this.close();
        if (isOutOfMemory(error)) this.tools.onFull(this);
        throw error;
      }
    });
  }

  /** Has empty windows take in the log from the cursor on. Gives that entry, up to which the caller adds the past. */
  beginDrafts(windows: readonly WindowSums[]): number {
    this.#assertAlone();
    for (const window of windows) this.#drafts.add(window);
    return this.#cursor.seq;
  }

  endDrafts(windows: readonly WindowSums[]): void {
    for (const window of windows) this.#drafts.delete(window);
  }

  /** Boards follow these at the next step. */
  noteRelisted(relisted: readonly Relisting[]): void {
    if (this.#relisted.length <= MAX_RELISTED_ONE_BY_ONE) this.#relisted = this.#relisted.concat(relisted);
  }

  #assertAlone(): void {
    assert(this.#lock.activeCount === 1, 'the caller has the lane to itself');
  }

  get hasInheritedBoards(): boolean {
    return this.boards.where(({ state }) => state === 'inherited').length > 0;
  }

  /** Tells readers where the lane stands. */
  async announceCursor(): Promise<void> {
    this.#assertAlone();
    const generation = this.boards.tallies.reduce(
      (oldest, tally) => (tally.scores ? Math.min(oldest, tally.generation) : oldest),
      this.buckets.generation,
    );
    const isAtHead = this.#cursor.seq >= this.#head.seq;
    await this.store.moveCursor(this.#cursor, this.hasInheritedBoards ? undefined : { generation, isAtHead });
  }

  /** Applies `slices`, which are the log from the cursor to `to`. */
  advance(slices: readonly NumberedSlice[], from: Cursor, to: Cursor, head: Head): Promise<void> {
    return this.exclusive(async () => {
      assert(from.seq === this.#cursor.seq && to.seq >= from.seq, 'a range starts at the cursor');
      const range = new LogRange(slices, this.cells);
      const relisted = this.#relisted;
      this.#relisted = [];
      this.store.setOutFor(to);
      for (const draft of this.#drafts) range.addTo(draft);
      if (!range.isEmpty || relisted.length > 0) await this.boards.follow({ range, relisted });
      await this.buckets.follow(range);
      await this.boards.cut();
      this.#cursor = to;
      this.#head = head;
      await this.announceCursor();
      this.tools.onProgress();
    });
  }

  /** Takes the lane out of Redis. */
  retire(): Promise<void> {
    return this.exclusive(async () => {
      await this.store.empty();
      await this.store.vanish();
      this.close();
    });
  }
}
