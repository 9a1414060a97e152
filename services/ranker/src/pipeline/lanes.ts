import { LaneWriter, type RedisConnection } from '@bestboard/boards';
import { type Head, noteBoardsMade } from '@bestboard/ledger';
import type { Audience, Pipeline } from '@bestboard/ranking';
import { isEveryone, type Lane, type LaneTools } from '../lane/lane.ts';
import { openLane } from '../lane/open-lane.ts';

/** A pipeline's open lanes: one for each audience that is being read. */
export class Lanes {
  readonly #pipeline: Pipeline;
  readonly #redis: RedisConnection;
  readonly #tools: LaneTools;
  readonly #onOpened: () => void;
  readonly #lanes = new Map<Audience, Lane>();

  constructor(pipeline: Pipeline, redis: RedisConnection, tools: LaneTools, onOpened: () => void) {
    this.#pipeline = pipeline;
    this.#redis = redis;
    this.#tools = tools;
    this.#onOpened = onOpened;
  }

  get open(): Lane[] {
    // A closed lane's scores must not stay in memory.
    for (const [audience, lane] of this.#lanes) if (lane.isClosed) this.#lanes.delete(audience);
    return [...this.#lanes.values()];
  }

  of(audience: Audience): Lane | undefined {
    const lane = this.#lanes.get(audience);
    return lane?.isClosed ? undefined : lane;
  }

  /** Opens the audience's lane, if any board is wanted of it or it is in Redis already. */
  async openIfNeeded(audience: Audience, head: Head): Promise<Lane | undefined> {
    const { ledger, alwaysWarm } = this.#tools;
    const store = new LaneWriter(this.#redis, {
      shopId: ledger.boardSpace,
      pipeline: this.#pipeline,
      audience,
    });
    const isNeeded = (isEveryone(audience) && alwaysWarm.size > 0) || (await store.isInUse());
    const lane = isNeeded ? await openLane(store, this.#tools, head) : undefined;
    if (!lane) return undefined;
    this.#lanes.set(audience, lane);
    this.#onOpened();
    if (isEveryone(audience)) await noteBoardsMade(ledger);
    return lane;
  }

  closeAll(): void {
    for (const lane of this.#lanes.values()) lane.close();
    this.#lanes.clear();
  }
}
