import {
  type BoardRecord,
  type BoardRequest,
  type BucketRecord,
  type Command,
  isOutOfMemory,
  type LaneWriter,
  type SetRecord,
  type TallyRecord,
  talliesOf,
  tallyName,
} from '@bestboard/boards';
import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import { type Audience, cellsOf, MINUTE_MS } from '@bestboard/ranking';
import pLimit from 'p-limit';

/** A warm board, as its ranker tracks it. */
export interface Board extends BoardRecord {
  name: string;
  key: string;
  tallyNames: string[];
  /** Not in Redis yet, or no longer to be trusted there. */
  needsCut: boolean;
  /** Never cut yet, so readers lose nothing if it does not fit. */
  isNew: boolean;
  /** Its first cut did not fit, and waits for room to be made. */
  lacksRoom: boolean;
  size: number;
}

/** What all lanes work with. */
export interface LaneTools {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  /** By name. They belong to the lane of everyone. */
  alwaysWarm: ReadonlyMap<string, BoardRequest>;
  onInexactScore(boardName: string): void;
  /** Called at each step along the log, or towards room for the next. */
  onProgress(): void;
  /** A step failed because Redis is full. */
  onFull(lane: Lane): void;
  onShed(boardCount: number): void;
  onRefused(): void;
}

/** Readers mark a lane's boards stale when it has not been level with the log for this long. */
const ALIVE_MS = 5000;
const BUCKET_PAUSE_MS = 10 * MINUTE_MS;

export const isEveryone = ({ gender, age }: Audience) => gender === 'ALL' && age === 'ALL';

export class LaneClosedError extends Error {
  override name = 'LaneClosedError';
}

/** One pipeline's work for one audience: what the ranker knows of it between steps. */
export class Lane {
  readonly store: LaneWriter;
  readonly tools: LaneTools;
  readonly cells: number[];
  readonly buckets = new Map<string, BucketRecord>();
  readonly tallies = new Map<string, TallyRecord>();
  /** Sets being filled. They take in new changes already, and nothing reads them yet. */
  readonly drafts = new Set<SetRecord>();
  readonly boards = new Map<string, Board>();
  /** The sizes of buckets' and tallies' keys. */
  readonly sizes = new Map<string, number>();
  /** Buckets too large to be of use, which are not made again. */
  readonly skippedBuckets = new Set<string>();
  /** Products whose listing has changed since boards last followed. */
  readonly relisted = new Set<string>();
  /** Boards that room is being made for, so they are not given up for it. */
  readonly seekingRoom = new Set<Board>();
  /** Jobs queued or running, by name. */
  readonly jobs = new Set<string>();
  seq = 0;
  /** Of the furthest entry that it has taken anything from. */
  token = 0;
  /** A range that an earlier ranker left half applied. Nothing else may happen until it is finished. */
  pending: { seq: number; products: number } | undefined;
  closed = false;
  #bucketsPausedUntilMs = 0;
  readonly #lock = pLimit(1);
  readonly #stopListening: () => void;

  constructor(store: LaneWriter, tools: LaneTools) {
    this.store = store;
    this.tools = tools;
    this.cells = cellsOf(store.id.audience);
    this.#stopListening = tools.catalogue.onRelisting((productId) => this.relisted.add(productId));
  }

  /** Runs `work` alone on the lane. If it fails, Redis may differ from what is known here, so the lane closes. */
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

  get isBusy(): boolean {
    return this.#lock.activeCount > 0;
  }

  isAlwaysWarm(boardName: string): boolean {
    return isEveryone(this.store.id.audience) && this.tools.alwaysWarm.has(boardName);
  }

  /** When memory is short, no bucket is made for a while, and windows come from PostgreSQL. */
  pauseBuckets(): void {
    this.#bucketsPausedUntilMs = performance.now() + BUCKET_PAUSE_MS;
  }

  get makesBuckets(): boolean {
    return performance.now() >= this.#bucketsPausedUntilMs;
  }

  assertOpen(): void {
    if (this.closed) throw new LaneClosedError('the lane was closed');
  }

  close(): void {
    this.closed = true;
    this.#stopListening();
  }

  addBoard(name: string, { spec, depth }: BoardRequest, isNew = true): void {
    if (this.boards.has(name)) return;
    const key = this.store.keys.prefix + name;
    const tallyNames = talliesOf(spec).map(tallyName);
    this.boards.set(name, {
      name,
      key,
      spec,
      depth,
      tallyNames,
      needsCut: true,
      isNew,
      lacksRoom: false,
      anchorMs: 0,
      size: 0,
    });
  }

  sizeOf(set: SetRecord): number {
    return set.columns.reduce((sum, column) => sum + (this.sizes.get(column.key) ?? 0), 0);
  }

  markAlive(): Command {
    return ['SET', { key: this.store.keys.alive }, '1', 'PX', String(ALIVE_MS)];
  }

  register(set: SetRecord): Command[] {
    return [['HSET', { key: this.store.keys.sets }, set.name, JSON.stringify(set)]];
  }

  /** Deletes a set's keys, but not its record, which may by now be its successor's. */
  unlink(set: SetRecord): Command[] {
    for (const { key } of set.columns) this.sizes.delete(key);
    return [['UNLINK', ...set.columns.map(({ key }) => ({ key }))]];
  }

  drop(set: SetRecord): Command[] {
    this.buckets.delete(set.name);
    this.tallies.delete(set.name);
    return [...this.unlink(set), ['HDEL', { key: this.store.keys.sets }, set.name]];
  }
}
