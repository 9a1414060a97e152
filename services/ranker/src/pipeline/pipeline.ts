import { type BucketRecord, hearBell, type RedisConnection } from '@bestboard/boards';
import { type CatalogueMirror, type Head, LEASE_EVERY_MS, type Ledger } from '@bestboard/ledger';
import { AUDIENCES, type Audience, floorTo, type Pipeline, SLOT_MS } from '@bestboard/ranking';
import { allFinished, type Context, describeError, type Loop, startLoop } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';
import { wantedBuckets } from '../buckets/wanted.ts';
import { isEveryone, LaneClosedError, type LaneTools } from '../lane/lane.ts';
import { Admission } from '../memory/admission.ts';
import { evict } from '../memory/evict.ts';
import { LOOK_EVERY_MS, Room } from '../memory/room.ts';
import type { RankerMetrics } from '../metrics.ts';
import { Products } from '../sums/products.ts';
import { alwaysWarmBoards } from './always-warm.ts';
import { Assembly } from './assembly.ts';
import { Follower } from './follower.ts';
import { Lanes } from './lanes.ts';
import { Leadership } from './leadership.ts';
import { createReporter } from './reporter.ts';

export interface RankerParts {
  ledger: Ledger;
  catalogue: CatalogueMirror;
  connectRedis(): RedisConnection;
  context: Context;
  /** For a command that ends soon: it makes only the boards that are asked for. */
  onDemandOnly?: boolean;
}

const TEND_EVERY_MS = 500;
const LISTEN_EVERY_MS = 100;
const EVICT_EVERY_MS = 2000;

/** Runs POPULARITY or SALES, while this process leads it. This file only ties the parts to their loops. */
export function startPipeline(
  pipeline: Pipeline,
  { ledger, catalogue, context, connectRedis, onDemandOnly }: RankerParts,
  metrics: RankerMetrics,
): { stop(): Promise<void> } {
  const [redis, listener] = [connectRedis(), connectRedis()];
  const reporter = createReporter(pipeline, metrics, context.log);
  const leadership = new Leadership(ledger, pipeline, reporter);
  const products = new Products(ledger, catalogue);
  const follower = new Follower(pipeline, ledger, catalogue, products);
  const tools: LaneTools = {
    ...reporter,
    ledger,
    products,
    alwaysWarm: onDemandOnly ? new Map() : alwaysWarmBoards(pipeline, ledger.config, ledger.calendar),
    onProgress: () => leadership.noteProgress(),
    onWork: (ms) => follower.noteWork(ms),
    onFull: (lane) => room.noteRefusedStep(lane),
  };
  const lanes = new Lanes(pipeline, redis, tools, reporter.onLaneOpened);
  const room = new Room(redis, pipeline, () => lanes.open);
  const admission = new Admission(room);
  const assembly = new Assembly(
    admission,
    (error) => {
      if (!(error instanceof LaneClosedError))
        reporter.warn('could not assemble a board; retrying', describeError(error));
    },
    (lane) => tendSoon([lane.store.id.audience]),
  );
  const buckets = new LRUCache<number, BucketRecord[]>({
    max: 1,
    memoMethod: (slotMs) => wantedBuckets(ledger.calendar, slotMs),
  });
  const untended = new Set<Audience>();
  let tendAllAtMs = 0;

  function tendSoon(audiences: readonly Audience[]): void {
    for (const audience of audiences) untended.add(audience);
    loops.tend.wake();
  }

  async function lead(): Promise<void> {
    const wasLeading = leadership.isHeld;
    await leadership.renew();
    if (leadership.isHeld && !wasLeading) loops.follow.wake();
    if (leadership.isHeld) return;
    follower.forgetHead();
    lanes.closeAll();
  }

  async function follow(): Promise<void> {
    if (!leadership.isHeld) return;
    const isFirst = !follower.head;
    const head = await follower.readHead(() => lanes.open);
    if (isFirst) tendSoon(AUDIENCES);
    const moving = lanes.open.filter((lane) => !room.isFull(lane));
    await follower.advance(moving, head).finally(() => {
      for (const lane of moving) if (lane.isClosed) tendSoon([lane.store.id.audience]);
    });
  }

  async function tendLane(audience: Audience, head: Head): Promise<void> {
    const lane = lanes.of(audience) ?? (leadership.isCertain && (await lanes.openIfNeeded(audience, head)));
    if (!lane) return;
    for (const [name, request] of [
      ...(await lane.store.wanted()),
      ...(isEveryone(audience) ? tools.alwaysWarm : []),
    ])
      if (!admission.isRefused(lane, name)) lane.boards.add(name, request, 'wanted');
    if (lane.boards.count === 0 && !isEveryone(audience)) return lane.retire();
    assembly.planBoards(lane, head.generation, room.isFull(lane));
  }

  async function tend(): Promise<void> {
    const { head } = follower;
    if (!head) return;
    const isTimeForAll = performance.now() >= tendAllAtMs;
    if (isTimeForAll) tendAllAtMs = performance.now() + TEND_EVERY_MS;
    const audiences = isTimeForAll ? AUDIENCES : [...untended];
    untended.clear();
    await allFinished(audiences.map((audience) => tendLane(audience, head)));
    if (!isTimeForAll) return;
    const wanted = buckets.memo(floorTo(ledger.clock(), SLOT_MS));
    for (const lane of lanes.open)
      if (!room.isFull(lane)) assembly.planBuckets(lane, wanted, head.generation);
    if (lanes.open.length === 0 && tools.alwaysWarm.size === 0) leadership.noteProgress();
  }

  async function listen(): Promise<void> {
    if (!follower.head) return;
    const audience = await hearBell(listener, { shopId: ledger.boardSpace, pipeline });
    if (audience) tendSoon([audience]);
    loops.listen.wake();
  }

  const loop = (job: string, pauseMs: number | (() => number), step: () => Promise<void>) =>
    startLoop(`${pipeline} ${job}`, pauseMs, context.log, step);
  const loops: Record<'lead' | 'follow' | 'tend' | 'listen' | 'room' | 'evict', Loop> = {
    lead: loop('lease', LEASE_EVERY_MS, lead),
    follow: loop('log reader', () => follower.pauseMs, follow),
    tend: loop('assembly', () => Math.max(LISTEN_EVERY_MS, tendAllAtMs - performance.now() + 1), tend),
    listen: loop('wait for readers', LISTEN_EVERY_MS, listen),
    room: loop('memory check', LOOK_EVERY_MS, () => room.look()),
    evict: loop('eviction', EVICT_EVERY_MS, async () =>
      reporter.onWarm(await evict(lanes.open, ledger.config)),
    ),
  };

  return {
    async stop() {
      const stopped = Object.values(loops).map((each) => each.stop());
      listener.close();
      await Promise.all(stopped);
      lanes.closeAll();
      await assembly.drain();
      await leadership.release();
      products.close();
      redis.close();
    },
  };
}
