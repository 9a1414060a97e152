import { ringBell } from './bell.ts';
import { boardName, type LaneKeys, laneKeys, refusalKey } from './keys.ts';
import type { BoardRecord, BoardRequest } from './records.ts';
import type { RedisConnection } from './redis/connection.ts';
import { isOutOfMemory } from './redis/errors.ts';

/** Which part of a board to read. */
export interface Excerpt {
  start: number;
  count: number;
  withScores?: boolean;
  /** Products whose indexes are wanted. */
  locate?: readonly string[];
}

/** Part of a board at one instant. */
export interface Reading {
  productIds: string[];
  /** In the tally's whole numbers. Empty unless asked for. */
  scores: number[];
  /** For each product to locate, its index, or -1. */
  indexes: number[];
  size: number;
  /** Whether the board holds every listed product, or only its head. */
  complete: boolean;
  anchorMs: number;
  revision: string;
  shownSeq: number;
  /** Whether a ranker keeps it up to date. */
  alive: boolean;
}

/** What came of asking for a board. `noRoom` is the ranker's last word, while a full Redis may soon be freed. */
export type Answer = 'asked' | 'askedBefore' | 'queueFull' | 'noRoom' | 'redisFull';

// Anyone may ask for any past date, and those requests must not crowd out today's boards.
const MAX_WAITING = { dated: 200, rolling: 3000 };

/** One board in Redis, as a reader sees it. */
export class BoardHandle {
  readonly name: string;
  readonly lane: LaneKeys;
  readonly request: BoardRequest;
  readonly #redis: RedisConnection;
  readonly #shopId: string;

  constructor(redis: RedisConnection, shopId: string, request: BoardRequest) {
    this.#redis = redis;
    this.#shopId = shopId;
    this.request = request;
    this.name = boardName(request.spec, request.depth);
    this.lane = laneKeys({ shopId, ...request.spec });
  }

  /** Gives nothing if the board is not warm. */
  async read({ start, count, withScores, locate = [] }: Excerpt): Promise<Reading | undefined> {
    const { state, boards, revisions, readAt, prefix, alive, owned } = this.lane;
    const reply = await this.#redis.run<[string, string, string, number, string, number[], number] | null>(
      'read',
      [state, boards, revisions, readAt, prefix + this.name, alive, owned],
      [this.name, start, start + count - 1, withScores ? 1 : 0, ...locate],
    );
    if (!reply) return undefined;
    const [record, revision, shownSeq, size, text, indexes, isAlive] = reply;
    const { floor, anchorMs }: BoardRecord = JSON.parse(record);
    const lines = text ? text.split('\n') : [];
    const productIds = withScores ? lines.filter((_, index) => index % 2 === 0) : lines;
    const scores = withScores ? lines.filter((_, index) => index % 2 === 1).map(Number) : [];
    return {
      productIds,
      scores,
      indexes,
      size,
      complete: !floor,
      anchorMs,
      revision,
      shownSeq: Number(shownSeq),
      alive: isAlive === 1,
    };
  }

  /** Asks the ranker to make the board. */
  async want(): Promise<Answer> {
    const { pipeline, audience, tally } = this.request.spec;
    const { wanted, readAt, boards } = this.lane;
    const maxWaiting = MAX_WAITING[tally.window.startWallMs === undefined ? 'rolling' : 'dated'];
    try {
      const answer = await this.#redis.run<Answer>(
        'want',
        [wanted, readAt, boards, refusalKey(this.lane, this.name)],
        [this.name, JSON.stringify(this.request), maxWaiting],
      );
      if (answer === 'asked') ringBell(this.#redis, { shopId: this.#shopId, pipeline, audience });
      return answer;
    } catch (error) {
      if (isOutOfMemory(error)) return 'redisFull';
      throw error;
    }
  }
}
