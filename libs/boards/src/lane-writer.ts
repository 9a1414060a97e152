import { inChunks, PIPELINE_SIGNALS } from '@bestboard/ranking';
import { Fence, type PlaceOf } from './fence.ts';
import { bucketKey, type LaneId } from './keys.ts';
import { LaneView, MAX_PRODUCTS_PER_COMMAND } from './lane-view.ts';
import type { BoardRecord, BucketRecord, Cursor, Entry } from './records.ts';
import type { RedisConnection } from './redis/connection.ts';
import type { Warmth } from './room.ts';

/** Scores and product ids in turn, as `ZADD` takes them. */
export type FlatEntries = (number | string)[];

export interface BoardUpdate {
  name: string;
  entries: FlatEntries;
  removals: string[];
  /** For a board with a depth: when it is to be trimmed, and to what. */
  lengths: { mostPlaces: number; places: number } | undefined;
}

export interface UpdatedBoard {
  size: number;
  /** If it is too long: the best entry that trimming would drop. */
  nextFloor: Entry | undefined;
}

export interface Union {
  key: string;
  sources: { key: string; weight: number }[];
}

/** Keeps one script at about 10 ms, so that readers never wait long behind it. */
const MAX_VALUES_PER_STEP = 16_000;
const MAX_VALUES_PER_COMMAND = 2 * MAX_PRODUCTS_PER_COMMAND;
/** What touching a key costs a script, in values. */
const VALUES_PER_KEY = 20;
/** Readers mark a lane's boards stale when it has not been level with the log for this long. */
const ALIVE_MS = 5000;

function* inSteps<Item>(items: readonly Item[], valuesOf: (item: Item) => number): Generator<Item[]> {
  for (let from = 0, to = 0; from < items.length; from = to) {
    for (let values = 0; to < items.length && values < MAX_VALUES_PER_STEP; to++)
      values += VALUES_PER_KEY + valuesOf(items[to] as Item);
    yield items.slice(from, to);
  }
}

const piecesOf = <Value>(values: Value[]) =>
  values.length <= MAX_VALUES_PER_COMMAND ? [values] : [...inChunks(values, MAX_VALUES_PER_COMMAND)];

/** Whether a board is too long to replace in one step, so that it needs its room twice for a moment. */
export const needsDraft = (entries: FlatEntries) => entries.length > MAX_VALUES_PER_COMMAND;

const placed = ({ key, sources }: Union, placeOf: PlaceOf) => ({
  set: placeOf(key),
  sources: sources.map((source) => ({ set: placeOf(source.key), weight: source.weight })),
});

/** The changes that a ranker can make to a lane. Each is a script in `lua/lane`, run in as many steps as it takes. */
export class LaneWriter extends LaneView {
  readonly #fence: Fence;

  constructor(redis: RedisConnection, id: LaneId) {
    super(redis, id);
    this.#fence = new Fence(redis, this.keys);
  }

  /** Becomes the lane's only writer. Tells whether the lane was whole. */
  claim(): Promise<boolean> {
    return this.#fence.claim();
  }

  /** See `Fence.ifRoom`. */
  ifRoom(warmth: Warmth, bytes: number, steps: () => Promise<unknown>): Promise<boolean> {
    return this.#fence.ifRoom(warmth, bytes, steps);
  }

  /** From now until `moveCursor`, the lane may hold a part of the log up to `destination`. */
  setOutFor(destination: Cursor): void {
    this.#fence.destination = destination;
  }

  /** Give `shown` if every board stands at the cursor too. */
  async moveCursor({ seq, token }: Cursor, shown?: { generation: number; isAtHead: boolean }): Promise<void> {
    this.#fence.destination = undefined;
    const aliveMs = shown?.isAtHead ? ALIVE_MS : undefined;
    await this.#fence.step('moveCursor', () => ({ seq, token, generation: shown?.generation, aliveMs }));
  }

  /** Gives the outcome by name. */
  async updateBoards(updates: readonly BoardUpdate[]): Promise<Map<string, UpdatedBoard>> {
    const pieces = updates.flatMap(({ name, entries, removals, lengths }) => {
      const [entryPieces, removalPieces] = [piecesOf(entries), piecesOf(removals)];
      return Array.from({ length: Math.max(entryPieces.length, removalPieces.length) }, (_, at) => ({
        name,
        entries: entryPieces[at] ?? [],
        removals: removalPieces[at] ?? [],
        ...lengths,
      }));
    });
    const updated = new Map<string, UpdatedBoard>();
    for (const step of inSteps(pieces, ({ entries, removals }) => entries.length + removals.length)) {
      const replies = await this.#fence.step<[number, string?, string?][]>('updateBoards', (placeOf) =>
        step.map((piece) => ({ set: placeOf(this.keys.prefix + piece.name), ...piece })),
      );
      for (const [at, { name }] of step.entries()) {
        const [size = 0, productId, score] = replies[at] ?? [];
        updated.set(name, {
          size,
          nextFloor: productId === undefined ? undefined : [productId, Number(score)],
        });
      }
    }
    return updated;
  }

  async trimBoards(boards: readonly { name: string; places: number; record: BoardRecord }[]): Promise<void> {
    for (const step of inSteps(boards, ({ places }) => places))
      await this.#fence.step('trimBoards', (placeOf) =>
        step.map(({ name, places, record }) => ({
          set: placeOf(this.keys.prefix + name),
          name,
          places,
          record: JSON.stringify(record),
        })),
      );
  }

  async replaceBoards(
    boards: readonly { name: string; record: BoardRecord; entries: FlatEntries }[],
  ): Promise<void> {
    const { prefix, draft } = this.keys;
    const replace = (step: typeof boards, isDrafted = false) =>
      this.#fence.step('replaceBoards', (placeOf) =>
        step.map(({ name, record, entries }) => ({
          set: placeOf(prefix + name),
          name,
          record: JSON.stringify(record),
          ...(isDrafted ? { draft: placeOf(draft), entries: [] } : { entries }),
        })),
      );
    const short = boards.filter(({ entries }) => !needsDraft(entries));
    for (const step of inSteps(short, ({ entries }) => entries.length)) await replace(step);
    for (const board of boards.filter(({ entries }) => needsDraft(entries))) {
      await this.drop({ keys: [draft] });
      for (const entries of inChunks(board.entries, MAX_VALUES_PER_COMMAND))
        await this.#fence.step('fillDraft', (placeOf) => ({ set: placeOf(draft), entries }));
      await replace([board], true);
    }
  }

  /** Gives the sorted sets' new sizes, by key. */
  async addToBuckets(
    additions: readonly { key: string; increments: FlatEntries }[],
  ): Promise<Map<string, number>> {
    const pieces = additions.flatMap(({ key, increments }) =>
      [...inChunks(increments, MAX_VALUES_PER_COMMAND)].map((piece) => ({ key, piece })),
    );
    const sizes = new Map<string, number>();
    for (const step of inSteps(pieces, ({ piece }) => piece.length)) {
      const replies = await this.#fence.step<number[]>('addToBuckets', (placeOf) =>
        step.map(({ key, piece }) => ({ set: placeOf(key), increments: piece })),
      );
      for (const [at, { key }] of step.entries()) sizes.set(key, replies[at] as number);
    }
    return sizes;
  }

  async listBuckets(buckets: readonly BucketRecord[]): Promise<void> {
    await this.#fence.step('listBuckets', () =>
      buckets.map((bucket) => ({ name: bucket.name, record: JSON.stringify(bucket) })),
    );
  }

  /** Gives the sizes of the sorted sets that it made. */
  rollUp(unions: readonly Union[]): Promise<number[]> {
    return this.#fence.step('rollUp', (placeOf) => unions.map((union) => placed(union, placeOf)));
  }

  async assembleWindow(sources: Union['sources']): Promise<Entry[]> {
    const union = { key: this.keys.window, sources };
    const lines = (
      await this.#fence.step<string>('assembleWindow', (placeOf) => placed(union, placeOf))
    ).split('\n');
    const entries: Entry[] = [];
    for (let at = 1; at < lines.length; at += 2) entries.push([lines[at - 1] as string, Number(lines[at])]);
    return entries;
  }

  /** It also works when Redis is full. A board's key goes with its name, while a bucket's are among `keys`. */
  async drop(
    dropped: Partial<Record<'keys' | 'boards' | 'buckets' | 'requests', readonly string[]>>,
  ): Promise<void> {
    const { keys = [], boards = [], buckets = [], requests = [] } = dropped;
    const perStep = MAX_VALUES_PER_STEP / VALUES_PER_KEY;
    const longest = Math.max(keys.length, boards.length, buckets.length, requests.length);
    for (let from = 0; from < longest; from += perStep) {
      const part = (names: readonly string[]) => names.slice(from, from + perStep);
      await this.#fence.step('drop', (placeOf) => ({
        sets: [...part(keys), ...part(boards).map((name) => this.keys.prefix + name)].map(placeOf),
        boards: part(boards),
        buckets: part(buckets),
        requests: part(requests),
      }));
    }
  }

  /** Deletes what rankers have made in the lane, except these boards. */
  async dropAllBut(boards: readonly string[]): Promise<void> {
    const { prefix, state, wanted, readAt, alive, boards: records, revisions, buckets } = this.keys;
    const kept = new Set([
      state,
      wanted,
      readAt,
      alive,
      records,
      revisions,
      ...boards.map((name) => prefix + name),
    ]);
    const keys = (await this.ownedKeys()).filter((key) => !kept.has(key) && key !== buckets);
    // Their list goes first, so that it never names a bucket that is gone.
    await this.drop({ keys: [buckets, ...keys] });
  }

  /** Deletes all that rankers have made in the lane. Readers lose their boards first, so none sees a part of one. */
  async empty(): Promise<void> {
    // Any one of the lists may be what was lost or damaged, so the keys of all of them go.
    const [boards, buckets] = await Promise.all([
      this.boards().catch(() => []),
      this.buckets().catch(() => []),
    ]);
    const signals = PIPELINE_SIGNALS[this.id.pipeline];
    await this.#fence.step('forget', () => null);
    await this.drop({
      boards: boards.map(([name]) => name),
      keys: buckets.flatMap(({ name }) => signals.map((signal) => bucketKey(this.keys, name, signal))),
    });
    await this.dropAllBut([]);
  }

  /** Deletes an emptied lane's last keys. */
  async vanish(): Promise<void> {
    await this.redis.use((client) => client.unlink(this.keys.state, this.keys.owned));
  }
}
