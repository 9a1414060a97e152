import { setTimeout as delay } from 'node:timers/promises';
import { ApiError } from '@bestboard/api';
import {
  type Answer,
  BoardHandle,
  type BoardRequest,
  type Excerpt,
  type LaneKeys,
  type LaneWatch,
  type Reading,
  type RedisConnection,
  requestFor,
  watchLane,
} from '@bestboard/boards';
import type { Ledger } from '@bestboard/ledger';
import { type BoardSpec, MINUTE_MS, windowAnchorMs } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';

/** What a reply was made from. While each board's revision stands, so does the reply. */
export interface Basis {
  boards: (Pick<Reading, 'revision' | 'anchorMs'> & {
    handle: BoardHandle;
    seenIn?: LaneWatch['boardRevisions'];
  })[];
  stale: boolean;
}

export interface Demands {
  /** Wait for the board to hold the log up to this entry, and for its window to be the present one. */
  exactAtSeq?: number;
  patienceMs?: number;
  /** A board that will be read next. If this one is cold, the two are made together. */
  next?: BoardRequest | undefined;
}

const PATIENCE_MS = 15_000;
/** Long enough for the ranker to give up all that is cold. */
const FULL_PATIENCE_MS = 4000;
const LONGEST_POLL_MS = 100;
/** A request stands until it is met. Asking again tells of a refusal, and that someone is still waiting. */
const ASK_EVERY_MS = 400;
const MAX_WAITING_READS = 5000;
const WATCH_TTL_MS = 150;
/** A large shop's windows take a while to move. Meanwhile the old one serves, live but a bucket too long. */
const MOVE_GRACE_MS = 2 * MINUTE_MS;

/** Reads boards from Redis, asking the ranker for those that are cold and waiting until they are there. */
export class BoardReader {
  readonly #redis: RedisConnection;
  readonly #ledger: Ledger;
  readonly #watches: LRUCache<string, LaneWatch, LaneKeys>;
  #waitingCount = 0;

  constructor(redis: RedisConnection, ledger: Ledger) {
    this.#redis = redis;
    this.#ledger = ledger;
    this.#watches = new LRUCache({
      max: 100,
      ttl: WATCH_TTL_MS,
      fetchMethod: (_prefix, known, { context: lane }) => watchLane(redis, lane, known),
    });
  }

  #hasWindowOf({ request }: BoardHandle, anchorMs: number, graceMs: number): boolean {
    return (
      anchorMs >=
      windowAnchorMs(request.spec.tally.window, this.#ledger.calendar, this.#ledger.clock() - graceMs)
    );
  }

  async #want(handle: BoardHandle, next: BoardRequest | undefined): Promise<Answer> {
    const [answer] = await Promise.all([
      handle.want(),
      next && new BoardHandle(this.#redis, this.#ledger.boardSpace, next).want(),
    ]);
    return answer;
  }

  /** Reads from a board that is exact through its first `places`, and notes it in `basis`. */
  async read(
    spec: BoardSpec,
    places: number,
    excerpt: Excerpt,
    basis: Basis,
    demands: Demands = {},
  ): Promise<Reading> {
    const { exactAtSeq, patienceMs = PATIENCE_MS } = demands;
    const handle = new BoardHandle(this.#redis, this.#ledger.boardSpace, requestFor(spec, places));
    const giveUpAtMs = performance.now() + patienceMs;
    let fullSinceMs: number | undefined;
    let askAtMs = 0;
    for (let pollMs = 5; ; pollMs = Math.min(pollMs * 1.25, LONGEST_POLL_MS)) {
      const reading = await handle.read(excerpt);
      const outOfTime = performance.now() > giveUpAtMs;
      if (reading && (reading.complete || reading.size >= places)) {
        const isCurrent =
          exactAtSeq === undefined
            ? this.#hasWindowOf(handle, reading.anchorMs, MOVE_GRACE_MS)
            : this.#hasWindowOf(handle, reading.anchorMs, 0) && reading.shownSeq >= exactAtSeq;
        if (isCurrent || outOfTime || (!reading.alive && exactAtSeq === undefined)) {
          basis.boards.push({ handle, revision: reading.revision, anchorMs: reading.anchorMs });
          basis.stale ||= !isCurrent || (!reading.alive && exactAtSeq === undefined);
          return reading;
        }
      }
      if (outOfTime)
        throw new ApiError(
          'UNAVAILABLE',
          'this board is not ready; it is still being made, or no ranker is running',
        );
      const isCrowded = this.#waitingCount >= MAX_WAITING_READS;
      const asks = !reading && !isCrowded && (fullSinceMs !== undefined || performance.now() >= askAtMs);
      if (asks) askAtMs = performance.now() + ASK_EVERY_MS;
      const answer = asks ? await this.#want(handle, demands.next) : undefined;
      if (isCrowded || answer === 'queueFull')
        throw new ApiError('UNAVAILABLE', 'too many boards are being made at once; try again');
      fullSinceMs = answer === 'redisFull' ? (fullSinceMs ?? performance.now()) : undefined;
      if (answer === 'noRoom' || (fullSinceMs && performance.now() > fullSinceMs + FULL_PATIENCE_MS))
        throw new ApiError('UNAVAILABLE', 'Redis has no room for this board within its maxmemory');
      this.#waitingCount++;
      await delay(pollMs);
      this.#waitingCount--;
    }
  }

  /** Whether reading these boards again would give the same, if that can be told without asking Redis. */
  surelyHolds({ boards, stale }: Basis): boolean {
    return (
      !stale &&
      boards.every((board) => {
        const { handle, revision, anchorMs } = board;
        const watch = this.#watches.peek(handle.lane.prefix);
        if (!watch?.alive) return false;
        if (board.seenIn !== watch.boardRevisions && watch.boardRevisions.get(handle.name) !== revision)
          return false;
        board.seenIn = watch.boardRevisions;
        return this.#hasWindowOf(handle, anchorMs, MOVE_GRACE_MS);
      })
    );
  }

  /** The same after a fresh look, which costs Redis one command per lane, not per board. */
  async stillHolds(basis: Basis): Promise<boolean> {
    await Promise.all(
      basis.boards.map(({ handle: { lane } }) => this.#watches.fetch(lane.prefix, { context: lane })),
    );
    return this.surelyHolds(basis);
  }
}
