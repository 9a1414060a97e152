import { AUDIENCES, inChunks, PIPELINES } from '@bestboard/ranking';
import { type LaneId, type LaneKeys, laneKeys } from './keys.ts';
import type { BoardRecord, BoardRequest, BucketRecord, Entry, LaneState, TallyRecord } from './records.ts';
import type { RedisConnection } from './redis/connection.ts';

/** What `sample.lua` saw in one instant. */
export interface Sample {
  seq: number | undefined;
  /** No range is half applied, and the boards are level with their tallies. */
  atRest: boolean;
  setRecords: (string | null)[];
  board: BoardRecord | undefined;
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
    const { seq, shownSeq, pendingSeq, pendingProducts, token, generation } = await this.redis.use((client) =>
      client.hgetall(this.keys.state),
    );
    if (seq === undefined) return undefined;
    const state = {
      seq: Number(seq),
      shownSeq: Number(shownSeq),
      token: Number(token),
      generation: Number(generation),
    };
    return pendingSeq
      ? { ...state, pendingSeq: Number(pendingSeq), pendingProducts: Number(pendingProducts) }
      : state;
  }

  async sets(): Promise<(BucketRecord | TallyRecord)[]> {
    return (await this.#records<BucketRecord | TallyRecord>(this.keys.sets)).map(([, record]) => record);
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
    return new Map(readAt.map(([name, seconds]) => [name, Number(nowSeconds) - seconds]));
  }

  ownedKeys(): Promise<string[]> {
    return this.redis.use((client) => client.smembers(this.keys.owned));
  }

  /** Entries from the highest score down. */
  async range(key: string, start: number, count: number): Promise<Entry[]> {
    const reply = await this.redis.use((client) =>
      client.zrevrange(key, start, start + count - 1, 'WITHSCORES'),
    );
    const entries: Entry[] = [];
    for (let at = 0; at < reply.length; at += 2) entries.push([reply[at] as string, Number(reply[at + 1])]);
    return entries;
  }

  async scores(key: string, productIds: readonly string[]): Promise<number[]> {
    const scores: number[] = [];
    for (const chunk of inChunks(productIds, MAX_PRODUCTS_PER_COMMAND)) {
      scores.push(...(await this.redis.use((client) => client.zmscore(key, chunk))).map(Number));
    }
    return scores;
  }

  async sample(
    key: string,
    setNames: readonly string[],
    board: string,
    productIds: readonly string[],
  ): Promise<Sample> {
    type Text = string | null;
    const { state, sets, boards } = this.keys;
    const [seq, shownSeq, pendingSeq, setRecords, boardRecord, size, scores] = await this.redis.run<
      [Text, Text, Text, Text[], Text, number, Text[]]
    >('sample', [state, sets, boards, key], [JSON.stringify(setNames), board, ...productIds]);
    return {
      seq: seq === null ? undefined : Number(seq),
      atRest: pendingSeq === null && seq === shownSeq,
      setRecords,
      board: boardRecord === null ? undefined : JSON.parse(boardRecord),
      size,
      scores: scores.map(Number),
    };
  }
}
