import { randomUUID } from 'node:crypto';
import { nodesOf, type RedisConnection, type RedisNode } from '@bestboard/boards';
import { PIPELINES, type Pipeline } from '@bestboard/ranking';
import { allFinished } from '@bestboard/runtime';
import { LRUCache } from 'lru-cache';
import type { Lane } from '../lane/lane.ts';
import { LEVELS, shed } from './shed.ts';

export const LOOK_EVERY_MS = 250;
/** Between two levels, so that the other pipeline has given up as much. */
export const ROUND_MS = 600;
/** A step that is refused again sooner than this shows that too little was given up. */
export const CALM_MS = 5000;

/** Redis holds a buffer for two or three seconds after a large step, which alone can keep a small one full. */
const LIVE_BOARDS_STAY_MS = 5000;

/** How far a full node's shedding has come. */
interface Strain {
  level: number;
  sinceMs: number;
  atMs: number;
  hadRefusedStep: boolean;
}

/**
 * Watches the memory of each Redis node for one pipeline. When a node is full its boards cannot follow
 * events, so more is given up each round, live boards last, until they can.
 */
export class Room {
  readonly #redis: RedisConnection;
  readonly #pipeline: Pipeline;
  readonly #openLanes: () => Lane[];
  /** By lane prefix. A full node's lanes take no steps, since one that is refused closes its lane. */
  readonly #fullLanes = new Set<string>();
  readonly #refusedStepAtMs = new Map<string, number>();
  readonly #strainByNode = new LRUCache<string, Strain>({ max: 100, ttl: CALM_MS });
  readonly #metRequests = new LRUCache<string, true>({ max: 100 });

  constructor(redis: RedisConnection, pipeline: Pipeline, openLanes: () => Lane[]) {
    this.#redis = redis;
    this.#pipeline = pipeline;
    this.#openLanes = openLanes;
  }

  isFull(lane: Lane): boolean {
    return this.#fullLanes.has(lane.store.keys.prefix);
  }

  /** A large step can be refused by a node that still takes small ones. */
  noteRefusedStep(lane: Lane): void {
    this.#fullLanes.add(lane.store.keys.prefix);
    this.#refusedStepAtMs.set(lane.store.keys.prefix, performance.now());
  }

  async nodeOf({ store }: Lane): Promise<RedisNode> {
    const nodes = await nodesOf(this.#redis, store.id.shopId);
    return nodes.find((node) => node.lanePrefixes.includes(store.keys.prefix)) as RedisNode;
  }

  /** Tells whether this pipeline had anything to give up there. */
  shedOn({ lanePrefixes }: RedisNode, level: number): Promise<boolean> {
    const lanes = this.#openLanes().filter((lane) => lanePrefixes.includes(lane.store.keys.prefix));
    return shed(lanes, level);
  }

  askOthersToShed(node: RedisNode, level: number): Promise<void> {
    return node.askForRoom(this.#pipeline, `${level} ${randomUUID()}`);
  }

  /** Frees the nodes that are full or nearly so, and does what other pipelines ask. */
  async look(): Promise<void> {
    const [lane] = this.#openLanes();
    if (!lane) return;
    const nodes = await nodesOf(this.#redis, lane.store.id.shopId);
    await allFinished(nodes.map((node) => this.#lookAt(node)));
  }

  async #lookAt(node: RedisNode): Promise<void> {
    const fullness = await node.fullness();
    const refusedAtMs = node.lanePrefixes.flatMap((prefix) => this.#refusedStepAtMs.get(prefix) ?? []);
    const isFull = fullness === 'full' || refusedAtMs.length > 0;
    for (const prefix of node.lanePrefixes) this.#fullLanes[isFull ? 'add' : 'delete'](prefix);
    // The lane that was refused is closed, and can give nothing up until it is open again.
    if (refusedAtMs.some((atMs) => performance.now() < atMs + LOOK_EVERY_MS)) return;
    if (isFull) return this.#relieve(node, refusedAtMs.length > 0, fullness === 'full');
    // A new board that is taken out again fills a node for a moment. Such moments must not add up.
    if (!this.#strainByNode.get(node.name)?.hadRefusedStep) this.#strainByNode.delete(node.name);

    const others = PIPELINES.filter((pipeline) => pipeline !== this.#pipeline);
    const requests = (await node.requestsForRoom(others)).filter((each) => !this.#metRequests.has(each));
    for (const request of requests) this.#metRequests.set(request, true);
    const levels = requests.map((request) => Number.parseInt(request, 10));
    if (fullness === 'tight') levels.push(LEVELS.olderDates);
    if (levels.length > 0) await this.shedOn(node, Math.max(...levels));
  }

  async #relieve(node: RedisNode, hadRefusedStep: boolean, othersSeeIt: boolean): Promise<void> {
    const last = this.#strainByNode.get(node.name);
    if (last && performance.now() < last.atMs + ROUND_MS) return;
    const sinceMs = last?.sinceMs ?? performance.now();
    const highest = performance.now() > sinceMs + LIVE_BOARDS_STAY_MS ? LEVELS.live : LEVELS.unread;
    const level = last ? Math.min(last.level + 1, highest) : LEVELS.olderDates;
    for (const prefix of node.lanePrefixes) this.#refusedStepAtMs.delete(prefix);
    if (!othersSeeIt) await this.askOthersToShed(node, level);
    await this.shedOn(node, level);
    this.#strainByNode.set(node.name, { level, sinceMs, atMs: performance.now(), hadRefusedStep });
  }
}
