import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { getOrAdd } from '@bestboard/ranking';
import type { LaneKeys } from './keys.ts';
import type { Cursor } from './records.ts';
import type { RedisConnection } from './redis/connection.ts';
import { isOutOfMemory } from './redis/errors.ts';
import type { Script } from './redis/scripts.ts';
import { fullnessAt, type Warmth } from './room.ts';

/** A script must be told all the keys that it touches, so its JSON names them by their place in that list. */
export type PlaceOf = (key: string) => number;

/** Redis is often full for only a moment, until the new set that filled it is taken out again. */
const FULL_PATIENCE_MS = 500;
const FULL_RETRY_MS = 50;

/**
 * Runs a lane's scripts one after another, each only if the lane is as the last one left it. After an error the
 * outcome is unknown, so a new fence must claim the lane. Only a full Redis is known to have done nothing.
 */
export class Fence {
  /** While it is set, each step marks the lane as on its way to this entry. */
  destination: Cursor | undefined;
  readonly #redis: RedisConnection;
  readonly #keys: LaneKeys;
  readonly #writerId = randomBytes(6).toString('hex');
  #stepCount = 0;
  #lastStep = '';
  #isOptional = false;

  constructor(redis: RedisConnection, keys: LaneKeys) {
    this.#redis = redis;
    this.#keys = keys;
  }

  #nameStep(): string {
    return `${this.#writerId}.${this.#stepCount++}`;
  }

  /** Tells whether the lane was whole. */
  async claim(): Promise<boolean> {
    this.#lastStep = this.#nameStep();
    return (await this.#redis.run('claim', [this.#keys.state], [this.#lastStep])) === 1;
  }

  async step<Reply>(script: Script, describe: (placeOf: PlaceOf) => unknown): Promise<Reply> {
    const places = new Map<string, number>();
    const json = JSON.stringify(describe((key) => getOrAdd(places, key, () => places.size)));
    const { state, owned, wanted, readAt, alive, buckets, boards, revisions } = this.#keys;
    const keys = [state, owned, wanted, readAt, alive, buckets, boards, revisions, ...places.keys()];
    const step = this.#nameStep();
    const args = [this.#lastStep, step, this.destination?.seq ?? '', this.destination?.token ?? '', json];
    const giveUpAtMs = performance.now() + FULL_PATIENCE_MS;
    for (;;) {
      try {
        const reply = await this.#redis.run<Reply>(script, keys, args);
        this.#lastStep = step;
        return reply;
      } catch (error) {
        if (!isOutOfMemory(error) || this.#isOptional || performance.now() > giveUpAtMs) throw error;
        await delay(FULL_RETRY_MS);
      }
    }
  }

  /** Whether Redis can take so much more. Without INFO that is only known once it is full. */
  async #hasRoom(warmth: Warmth, bytes = 0): Promise<boolean> {
    return (await fullnessAt(this.#redis, this.#keys.state, warmth, bytes)) === 'free';
  }

  /**
   * Runs steps that the lane can do without, and tells whether they fitted.
   * If not, some may have been made, and the caller must take those out again at once.
   */
  async ifRoom(warmth: Warmth, bytes: number, steps: () => Promise<unknown>): Promise<boolean> {
    if (!(await this.#hasRoom(warmth, bytes))) return false;
    this.#isOptional = true;
    try {
      await steps();
    } catch (error) {
      if (isOutOfMemory(error)) return false;
      throw error;
    } finally {
      this.#isOptional = false;
    }
    return this.#hasRoom(warmth);
  }
}
