import assert from 'node:assert';
import type { BoardRequest, Entry } from '@bestboard/boards';
import type { BoardSpec } from '@bestboard/ranking';

/**
 * - `wanted`: asked for, and not in Redis yet.
 * - `lacksRoom`: it did not fit, is not in Redis, and waits for room to be made.
 * - `inherited`: in Redis as an earlier ranker left it.
 * - `live`: Redis holds exactly the listed products above its floor, as of the lane's cursor.
 * - `outdated`: it was live, and is cut again before the lane is let go.
 */
export type BoardState = 'wanted' | 'lacksRoom' | 'inherited' | 'live' | 'outdated';

/** Room for cancels and hidden products, so that a board seldom has to be cut again for being short. */
const SPARE_PLACES = 16;
const LONGEST_PER_DEPTH = 1.25;

/** A warm board, as its ranker tracks it. */
export class Board {
  readonly name: string;
  readonly spec: BoardSpec;
  readonly depth: number;
  #state: BoardState;
  #floor: Entry | undefined;
  #size = 0;

  constructor(name: string, { spec, depth }: BoardRequest, state: 'wanted' | 'inherited') {
    this.name = name;
    this.spec = spec;
    this.depth = depth;
    this.#state = state;
  }

  get state(): BoardState {
    return this.#state;
  }

  get isInRedis(): boolean {
    return this.#state !== 'wanted' && this.#state !== 'lacksRoom';
  }

  get needsCut(): boolean {
    return this.#state !== 'live' && this.#state !== 'lacksRoom';
  }

  get size(): number {
    return this.#size;
  }

  /** The best entry that it leaves out. With none, it holds every listed product. */
  get floor(): Entry | undefined {
    return this.#floor;
  }

  /** No product with less is on it. */
  get lowestScore(): number {
    return this.#floor ? this.#floor[1] : Number.MIN_VALUE;
  }

  /** How many places a cut or a trim leaves it. */
  get placesToCut(): number {
    return this.depth ? this.depth + SPARE_PLACES : Number.POSITIVE_INFINITY;
  }

  /** With more than this, it is trimmed. */
  get mostPlaces(): number {
    return this.depth ? this.depth * LONGEST_PER_DEPTH : Number.POSITIVE_INFINITY;
  }

  noteCut(size: number, floor: Entry | undefined): void {
    assert(!floor || size >= this.depth, 'a board with a floor fills its depth');
    this.#state = 'live';
    this.#size = size;
    this.#floor = floor;
  }

  noteUpdated(size: number): void {
    assert(this.#state === 'live', 'only a live board is updated');
    this.#size = size;
    if (this.#floor && size < this.depth) this.outdate();
  }

  noteNoRoom(): void {
    this.#state = 'lacksRoom';
    this.#size = 0;
    this.#floor = undefined;
  }

  outdate(): void {
    if (this.#state === 'live') this.#state = 'outdated';
  }
}
