import { hearBell, LaneWriter, type RedisConnection } from '@bestboard/boards';
import {
  type CatalogueMirror,
  type Head,
  Lease,
  type Ledger,
  noteBoardsMade,
  readHead,
} from '@bestboard/ledger';
import { AUDIENCES, type Audience, floorTo, type Pipeline, SLOT_MS } from '@bestboard/ranking';
import { type Context, describeError, type Loop, startLoop } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';
import { alwaysWarmBoards } from './always-warm.ts';
import { Assembly } from './lane/assembly.ts';
import { allFinished, followLog, giveWayToFlood, retireLane } from './lane/follow-log.ts';
import { isEveryone, type Lane, LaneClosedError, type LaneTools } from './lane/lane.ts';
import { openLane } from './lane/open-lane.ts';
import { Admission } from './memory/admission.ts';
import { dropAbandonedRequests, evict } from './memory/evict.ts';
import { LOOK_EVERY_MS, Room } from './memory/room.ts';
import type { RankerMetrics } from './metrics.ts';
import { createReporter, type Reporter } from './reporter.ts';
import { type WantedBucket, wantedBuckets } from './sums/buckets.ts';

export interface RankerParts {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  connectRedis(): RedisConnection;
  context: Context;
  /** For a command that ends soon: it makes only the boards that are asked for. */
  onDemandOnly?: boolean;
}

const FOLLOW_EVERY_MS = 100;
/** With no events, lanes still take a step this often: that is how a wiped or rolled-back Redis is noticed. */
const IDLE_STEP_EVERY_MS = 1000;
const TEND_EVERY_MS = 500;
const LISTEN_EVERY_MS = 100;
const EVICT_EVERY_MS = 2000;
const LEASE_EVERY_MS = 500;
/** A leader that takes no step for so long lets another process try. */
const STALLED_AFTER_MS = 15_000;
const STAND_ASIDE_MS = 2000;

/** Runs POPULARITY or SALES: a lane for each audience that is being read. One process leads; others stand by. */
export class PipelineRunner {
  readonly #pipeline: Pipeline;
  readonly #parts: RankerParts;
  readonly #metrics: RankerMetrics;
  readonly #tools: LaneTools;
  readonly #redis: RedisConnection;
  readonly #listener: RedisConnection;
  readonly #lease: Lease;
  readonly #assembly: Assembly;
  readonly #room: Room;
  readonly #admission: Admission;
  readonly #lanes = new Map<Audience, Lane>();
  readonly #loops: Record<'lease' | 'follow' | 'tend' | 'listen' | 'evict' | 'room', Loop>;
  readonly #buckets: LRUCache<number, WantedBucket[]>;
  readonly #reporter: Reporter;
  #head: Head | undefined;
  #idleStepAtMs = 0;
  #progressedAtMs = 0;
  #standAsideUntilMs = 0;
  #stopping = false;

  constructor(pipeline: Pipeline, parts: RankerParts, metrics: RankerMetrics) {
    const { ledger, catalogue, context } = parts;
    this.#pipeline = pipeline;
    this.#parts = parts;
    this.#metrics = metrics;
    this.#reporter = createReporter(pipeline, metrics, context.log);
    this.#redis = parts.connectRedis();
    this.#listener = parts.connectRedis();
    this.#lease = new Lease(ledger, pipeline);
    const alwaysWarm = parts.onDemandOnly
      ? new Map()
      : alwaysWarmBoards(pipeline, ledger.config, ledger.calendar);
    this.#buckets = new LRUCache({ max: 1, memoMethod: (slotMs) => wantedBuckets(ledger.calendar, slotMs) });
    this.#room = new Room(this.#redis, pipeline, () => this.#openLanes());
    this.#admission = new Admission(this.#room);
    this.#assembly = new Assembly(
      this.#admission,
      (error) => {
        if (!(error instanceof LaneClosedError))
          this.#reporter.warn('could not assemble a board; retrying', describeError(error));
      },
      () => this.#loops.tend.wake(),
    );
    this.#tools = {
      ledger,
      catalogue,
      alwaysWarm,
      ...this.#reporter,
      onProgress: () => {
        this.#progressedAtMs = performance.now();
      },
      onFull: (lane) => this.#room.noteRefusedStep(lane),
    };
    const loop = (job: string, everyMs: number, step: () => Promise<void>) =>
      startLoop(`${pipeline} ${job}`, everyMs, context.log, step);
    this.#loops = {
      lease: loop('lease', LEASE_EVERY_MS, () => this.#renewLease()),
      follow: loop('log reader', FOLLOW_EVERY_MS, () => this.#follow()),
      tend: loop('assembly', TEND_EVERY_MS, () => this.#tend()),
      listen: loop('wait for readers', LISTEN_EVERY_MS, () => this.#listen()),
      room: loop('memory check', LOOK_EVERY_MS, () => this.#room.look()),
      evict: loop('eviction', EVICT_EVERY_MS, () => this.#evict()),
    };
  }

  get leading(): boolean {
    return this.#lease.held;
  }

  #openLanes(): Lane[] {
    return [...this.#lanes.values()].filter((lane) => !lane.closed);
  }

  async #renewLease(): Promise<void> {
    const wasLeading = this.leading;
    // While it does not lead, or PostgreSQL is away, it has no step to take.
    if (!this.#lease.isCertain) this.#tools.onProgress();
    if (performance.now() - this.#progressedAtMs > STALLED_AFTER_MS) {
      this.#reporter.warn('giving up the lead', `boards have not moved for ${STALLED_AFTER_MS / 1000} s`);
      await this.#lease.release();
      this.#standAsideUntilMs = performance.now() + STAND_ASIDE_MS;
    }
    if (performance.now() >= this.#standAsideUntilMs) await this.#lease.renew();
    this.#metrics.leading.set({ pipeline: this.#pipeline }, Number(this.leading));
    if (this.leading && !wasLeading) this.#loops.follow.wake();
    if (this.leading) return;
    this.#head = undefined;
    for (const lane of this.#openLanes()) lane.close();
  }

  async #follow(): Promise<void> {
    if (!this.leading) return;
    const { ledger, catalogue } = this.#parts;
    const head = await readHead(ledger.db);
    await catalogue.sync(head.catalogueSeq);
    if (!this.#head) this.#loops.tend.wake();
    this.#head = head;

    const idleStepIsDue = performance.now() >= this.#idleStepAtMs;
    if (idleStepIsDue) this.#idleStepAtMs = performance.now() + IDLE_STEP_EVERY_MS;
    const lanes = this.#openLanes().filter(
      (lane) => (idleStepIsDue || lane.seq !== head.seq) && !this.#room.isFull(lane),
    );
    const startedMs = performance.now();
    try {
      await followLog(ledger, this.#pipeline, lanes, head);
      await giveWayToFlood(
        ledger,
        head,
        performance.now() - startedMs,
        () => lanes.some((lane) => lane.closed) || this.#stopping,
      );
    } finally {
      if (lanes.some((lane) => lane.closed)) this.#loops.tend.wake();
    }
  }

  async #listen(): Promise<void> {
    if (!this.#head) return;
    const id = { shopId: this.#parts.ledger.boardSpace, pipeline: this.#pipeline };
    if (await hearBell(this.#listener, id)) this.#loops.tend.wake();
    this.#loops.listen.wake();
  }

  async #tend(): Promise<void> {
    const head = this.#head;
    if (!head) return;
    await allFinished(AUDIENCES.map((audience) => this.#tendLane(audience, head)));
    if (this.#openLanes().length === 0 && this.#tools.alwaysWarm.size === 0) this.#tools.onProgress();
  }

  async #tendLane(audience: Audience, head: Head): Promise<void> {
    const { ledger } = this.#parts;
    const pipeline = this.#pipeline;
    let lane = this.#lanes.get(audience);
    const store =
      lane && !lane.closed
        ? lane.store
        : new LaneWriter(this.#redis, { shopId: ledger.boardSpace, pipeline, audience });
    const readWanted = async () => [
      ...(await store.wanted()),
      ...(isEveryone(audience) ? this.#tools.alwaysWarm : []),
    ];
    let wanted = await readWanted();
    if (lane?.store !== store) {
      if (!this.#lease.isCertain || (wanted.length === 0 && !(await store.state()))) return;
      lane = await openLane(store, this.#tools, head);
      this.#lanes.set(audience, lane);
      await dropAbandonedRequests(lane);
      wanted = await readWanted();
      this.#metrics.lanesOpened.inc({ pipeline });
      // So that a lane taken over is marked alive at once.
      this.#idleStepAtMs = 0;
      this.#loops.follow.wake();
      if (isEveryone(audience)) await noteBoardsMade(ledger);
    }
    if (lane.pending) return;
    for (const [name, request] of wanted)
      if (!this.#admission.isRefused(lane, name)) lane.addBoard(name, request);
    if (lane.boards.size === 0 && !isEveryone(audience)) return retireLane(lane);
    const buckets = this.#buckets.memo(floorTo(ledger.clock(), SLOT_MS));
    this.#assembly.plan(lane, buckets, head.generation, this.#room.isFull(lane));
  }

  async #evict(): Promise<void> {
    const lanes = this.#openLanes().filter((lane) => !lane.pending);
    await evict(lanes, this.#parts.ledger.config);
    this.#metrics.warmBoards.set(
      { pipeline: this.#pipeline },
      lanes.reduce((count, lane) => count + lane.boards.size, 0),
    );
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    const stopped = Object.values(this.#loops).map((loop) => loop.stop());
    this.#listener.close();
    await Promise.all(stopped);
    for (const lane of this.#openLanes()) lane.close();
    await this.#assembly.drain();
    await this.#lease.release();
    this.#redis.close();
  }
}
