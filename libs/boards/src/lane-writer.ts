import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LaneView } from './lane-view.ts';
import type { Entry } from './records.ts';
import { isOutOfMemory } from './redis/errors.ts';
import { fullnessAt, type Warmth } from './room.ts';

/** A Redis command. Keys are wrapped, because a script must be told all the keys that it touches. */
export type Command = [name: string, ...args: (string | { key: string })[]];

/** The same amounts for each of several sorted sets. At most `MAX_PRODUCTS_PER_COMMAND` products. */
export interface Addition {
  keys: readonly string[];
  productIds: readonly string[];
  amounts: Float64Array;
}

export interface Added {
  size: number;
  scores: Float64Array;
}

/** Keeps one script at about 20 ms, so that readers never wait long behind it. */
const MAX_ARGUMENTS_PER_STEP = 16_000;
/** Redis is often full for only a moment, until the new set that filled it is taken out again. */
const FULL_PATIENCE_MS = 500;
const FULL_RETRY_MS = 50;

/**
 * Changes one lane, a fenced step at a time. After an error the outcome is unknown, so the writer is
 * dropped, and a new one claims the lane and reads where it stands. Only a full Redis is known to have done nothing.
 */
export class LaneWriter extends LaneView {
  readonly #writerId = randomBytes(6).toString('hex');
  #count = 0;
  #step = '';
  #isOptional = false;
  /** What is written may follow from these, so the next step's fence checks that they were not evicted. */
  readonly #keysRead = new Set<string>();

  /** A name that no writer has used before. */
  uniqueName(): string {
    return `${this.#writerId}.${this.#count++}`;
  }

  /** Tells whether the lane was whole. */
  async claim(): Promise<boolean> {
    this.#step = this.uniqueName();
    return (await this.redis.run('claim', [this.keys.state], [this.#step])) === 1;
  }

  override range(key: string, start: number, count: number): Promise<Entry[]> {
    this.#keysRead.add(key);
    return super.range(key, start, count);
  }

  override scores(key: string, productIds: readonly string[]): Promise<number[]> {
    this.#keysRead.add(key);
    return super.scores(key, productIds);
  }

  async #fenced<Reply>(
    script: 'change' | 'free' | 'addBuffer',
    keys: Iterable<string>,
    args: (string | Buffer)[],
  ): Promise<Reply> {
    const { state, owned, sets, boards, revisions } = this.keys;
    const allKeys = [state, owned, ...keys, ...this.#keysRead, sets, boards, revisions];
    const step = this.uniqueName();
    const giveUpAtMs = performance.now() + FULL_PATIENCE_MS;
    for (;;) {
      try {
        const reply = await this.redis.run<Reply>(script, allKeys, [this.#step, step, ...args]);
        this.#step = step;
        this.#keysRead.clear();
        return reply;
      } catch (error) {
        if (!isOutOfMemory(error) || this.#isOptional || performance.now() > giveUpAtMs) throw error;
        await delay(FULL_RETRY_MS);
      }
    }
  }

  #runStep(script: 'change' | 'free', commands: readonly Command[]): Promise<unknown[]> {
    const numbers = new Map<string, number>();
    const numberOf = (key: string) => numbers.get(key) ?? numbers.set(key, numbers.size + 3).size + 2;
    const numbered = commands.map((command) =>
      command.map((part) => (typeof part === 'string' ? part : numberOf(part.key))),
    );
    return this.#fenced(script, numbers.keys(), [JSON.stringify(numbered)]);
  }

  async #runGroups(script: 'change' | 'free', groups: readonly Command[][]): Promise<unknown[]> {
    const lastReplies: unknown[] = [];
    for (let from = 0; from < groups.length; ) {
      const commands: Command[] = [];
      const ends: number[] = [];
      for (let argumentCount = 0; from < groups.length && argumentCount < MAX_ARGUMENTS_PER_STEP; from++) {
        for (const command of groups[from] ?? []) {
          commands.push(command);
          argumentCount += command.length;
        }
        ends.push(commands.length - 1);
      }
      const replies = await this.#runStep(script, commands);
      for (const end of ends) lastReplies.push(replies[end]);
    }
    return lastReplies;
  }

  /** Runs groups of commands in order, each group atomically. Gives each group's last reply. */
  change(groups: readonly Command[][]): Promise<unknown[]> {
    return this.#runGroups('change', groups);
  }

  /** The same for commands that delete, or take next to no memory. They also run when Redis is full. */
  changeEvenIfFull(groups: readonly Command[][]): Promise<unknown[]> {
    return this.#runGroups('free', groups);
  }

  /** Whether Redis can take so much more. Without INFO that is only known once it is full. */
  async hasRoom(warmth: Warmth, bytes = 0): Promise<boolean> {
    return (await fullnessAt(this.redis, this.keys.state, warmth, bytes)) === 'free';
  }

  /**
   * Runs steps that the lane can do without, and tells whether they fitted.
   * If not, some may have been made, and the caller must take those out again at once.
   */
  async ifRoom(warmth: Warmth, bytes: number, steps: () => Promise<unknown>): Promise<boolean> {
    if (!(await this.hasRoom(warmth, bytes))) return false;
    this.#isOptional = true;
    try {
      await steps();
    } catch (error) {
      if (isOutOfMemory(error)) return false;
      throw error;
    } finally {
      this.#isOptional = false;
    }
    return this.hasRoom(warmth);
  }

  /** Adds the amounts and stores `progress` in the lane's state, in one step. Gives the outcome by key. */
  async add(
    additions: readonly Addition[],
    progress: Record<string, number> = {},
  ): Promise<Map<string, Added>> {
    const keys = additions.flatMap((addition) => addition.keys);
    const args = additions.flatMap(({ keys: { length: keyCount }, productIds, amounts }) => [
      JSON.stringify({ keyCount, productIds }),
      Buffer.from(amounts.buffer, amounts.byteOffset, amounts.byteLength),
    ]);
    const fields = JSON.stringify(Object.entries(progress).flat().map(String));
    const replies = await this.#fenced<(number | Buffer)[]>('addBuffer', keys, [fields, ...args]);
    return new Map(
      keys.map((key, index) => {
        // Copied, because doubles must start at a multiple of eight bytes.
        const scores = new Float64Array(new Uint8Array(replies[2 * index + 1] as Buffer).buffer);
        return [key, { size: replies[2 * index] as number, scores }];
      }),
    );
  }

  /** Deletes an emptied lane's last keys. */
  async vanish(): Promise<void> {
    await this.redis.use((client) => client.unlink(this.keys.state, this.keys.owned));
  }
}
