import { randomBytes } from 'node:crypto';
import { LaneView } from './lane-view.ts';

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

/**
 * Changes one lane, a fenced step at a time. After any error the outcome is unknown, so the writer is
 * dropped, and a new one claims the lane and reads where it stands.
 */
export class LaneWriter extends LaneView {
  readonly #writerId = randomBytes(6).toString('hex');
  #count = 0;
  #step = '';

  /** A name that no writer has used before. */
  uniqueName(): string {
    return `${this.#writerId}.${this.#count++}`;
  }

  /** Tells whether the lane was whole. */
  async claim(): Promise<boolean> {
    this.#step = this.uniqueName();
    return (await this.redis.run('claim', [this.keys.state], [this.#step])) === 1;
  }

  #fenced<Reply>(
    script: 'change' | 'addBuffer',
    keys: Iterable<string>,
    args: (string | Buffer)[],
  ): Promise<Reply> {
    const previous = this.#step;
    this.#step = this.uniqueName();
    return this.redis.run(
      script,
      [this.keys.state, this.keys.owned, ...keys],
      [previous, this.#step, ...args],
    );
  }

  #runStep(commands: readonly Command[]): Promise<unknown[]> {
    const numbers = new Map<string, number>();
    const numberOf = (key: string) => numbers.get(key) ?? numbers.set(key, numbers.size + 3).size + 2;
    const numbered = commands.map((command) =>
      command.map((part) => (typeof part === 'string' ? part : numberOf(part.key))),
    );
    return this.#fenced('change', numbers.keys(), [JSON.stringify(numbered)]);
  }

  /** Runs groups of commands in order, each group atomically. Gives each group's last reply. */
  async change(groups: readonly Command[][]): Promise<unknown[]> {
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
      const replies = await this.#runStep(commands);
      for (const end of ends) lastReplies.push(replies[end]);
    }
    return lastReplies;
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
