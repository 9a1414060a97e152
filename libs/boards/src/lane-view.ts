import { AUDIENCES, PIPELINES } from '@bestboard/ranking';
import { type LaneId, type LaneKeys, laneKeys } from './keys.ts';
import type { BoardRecord, BoardRequest, BucketRecord, LaneState } from './records.ts';
import type { RedisConnection } from './redis/connection.ts';

/** What `sample.lua` saw in one instant. */
export interface Sample<Record> {
  /** The log entry that the sorted set stands at. That is not known of boards while their lane is being taken over. */
  seq: number | undefined;
  /** No range is half applied. */
  atRest: boolean;
  record: Record | undefined;
  size: number;
  scores: number[];
}

/** Lua's `unpack` takes fewer than 8,000 values, and a product and its score are two. */
export const MAX_PRODUCTS_PER_COMMAND = 3000;

export function allLanes(shopId: string): LaneId[] {
  return PIPELINES.flatMap((pipeline) => AUDIENCES.map((audience) => ({ shopId, pipeline, audience })));
}

/** Reads one lane in Redis, changing nothing. */
export class LaneView {
  readonly id: LaneId;
  readonly keys: LaneKeys;
  protected readonly redis: RedisConnection;

  constructor(redis: RedisConnection, id: LaneId) {
    this.redis = redis;
    this.id = id;
    this.keys = laneKeys(id);
  }

  async #records<Record>(key: string): Promise<[name: string, record: Record][]> {
    const fields = await this.redis.use((client) => client.hgetall(key));
    return Object.entries(fields).map(([name, json]) => [name, JSON.parse(json)]);
  }

  async state(): Promise<LaneState | undefined> {
    const { seq, shownSeq, pendingSeq, token, generation } = await this.redis.use((client) =>
      client.hgetall(this.keys.state),
    );
    if (seq === undefined) return undefined;
    const reached = { seq: Number(pendingSeq ?? seq), token: Number(token) };
    return { reached, shownSeq: Number(shownSeq), generation: Number(generation) };
  }

  /** Whether a board is wanted of it, or a ranker has left anything in it, however damaged. */
  async isInUse(): Promise<boolean> {
    const { wanted, state, boards, owned } = this.keys;
    return (await this.redis.use((client) => client.exists(wanted, state, boards, owned))) > 0;
  }

  async buckets(): Promise<BucketRecord[]> {
    return (await this.#records<BucketRecord>(this.keys.buckets)).map(([, record]) => record);
  }

  boards(): Promise<[name: string, record: BoardRecord][]> {
    return this.#records(this.keys.boards);
  }

  wanted(): Promise<[name: string, request: BoardRequest][]> {
    return this.#records(this.keys.wanted);
  }

  /** How long ago each board was last read, by Redis' clock, which all readers share. */
  async idleSeconds(): Promise<Map<string, number>> {
    const readAt = await this.#records<number>(this.keys.readAt);
    const nowSeconds = await this.redis.run<string>('time', [this.keys.readAt]);
    return new Map(readAt.map(([name, seconds]) => [name, Math.max(0, Number(nowSeconds) - seconds)]));
  }

  ownedKeys(): Promise<string[]> {
    return this.redis.use((client) => client.smembers(this.keys.owned));
  }

  /** Reads from the sorted set `key`, which belongs to the board or bucket `name`. */
  async sample<Record>(
    kind: 'boards' | 'buckets',
    name: string,
    key: string,
    productIds: readonly string[],
  ): Promise<Sample<Record>> {
    type Text = string | null;
    const [seq, shownSeq, pendingSeq, record, size, scores] = await this.redis.run<
      [Text, Text, Text, Text, number, Text[]]
    >('sample', [this.keys.state, this.keys[kind], key], [name, ...productIds]);
    return {
      seq: seq === null || (kind === 'boards' && seq !== shownSeq) ? undefined : Number(seq),
      atRest: pendingSeq === null,
      record: record === null ? undefined : JSON.parse(record),
      size,
      scores: scores.map(Number),
    };
  }
}
