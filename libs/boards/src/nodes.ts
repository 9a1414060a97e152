import { groupBy, type Pipeline } from '@bestboard/ranking';
import { type LaneKeys, laneKeys, refusalKey } from './keys.ts';
import { allLanes } from './lane-view.ts';
import type { RedisConnection } from './redis/connection.ts';
import { isRefusal } from './redis/errors.ts';
import { type Fullness, fullnessAt } from './room.ts';

const REQUEST_LIFE_MS = 2000;

/** One Redis, or one primary of a cluster. Each has its own memory, and can refuse writes by itself. */
export class RedisNode {
  /** The prefix of its first lane, which every process finds alike. Notes about the node are kept under it. */
  readonly name: string;
  readonly lanePrefixes: readonly string[];
  readonly #redis: RedisConnection;

  constructor(redis: RedisConnection, lanePrefixes: readonly string[]) {
    this.name = lanePrefixes[0] as string;
    this.lanePrefixes = lanePrefixes;
    this.#redis = redis;
  }

  fullness(): Promise<Fullness> {
    return fullnessAt(this.#redis, `${this.name}state`, 'cold');
  }

  /** Leaves a request for room to the other pipelines, which may run in other processes. */
  async askForRoom(from: Pipeline, request: string): Promise<void> {
    await this.#redis.run('note', [`${this.name}needsRoom:${from}`], [request, REQUEST_LIFE_MS]);
  }

  async requestsForRoom(from: readonly Pipeline[]): Promise<string[]> {
    const keys = from.map((pipeline) => `${this.name}needsRoom:${pipeline}`);
    return (await this.#redis.use((client) => client.mget(keys))).filter((request) => request !== null);
  }

  /** For so long, readers are told that a board does not fit. */
  async refuse(lane: LaneKeys, board: string, ms: number): Promise<void> {
    await this.#redis.run('note', [refusalKey(lane, board)], ['', ms]);
  }

  /** For so long, the status says that the default boards do not fit. */
  async noteTooSmall(ms: number): Promise<void> {
    await this.#redis.run('note', [`${this.name}tooSmall`], ['', ms]);
  }

  /** Why boards cannot be written here, if they cannot. Throws if the node does not answer. */
  async obstacle(): Promise<string | undefined> {
    try {
      const keys = [`${this.name}probe`, `${this.name}tooSmall`];
      const [denied, isTooSmall] = await this.#redis.run<[string[], number]>('probe', keys);
      if (denied.length > 0) return `this Redis user may not run ${denied.join(', ')}`;
      return isTooSmall ? 'its maxmemory leaves no room for the default boards' : undefined;
    } catch (error) {
      if (isRefusal(error)) return error.message;
      throw error;
    }
  }
}

/** The nodes that hold a shop's lanes now. */
export async function nodesOf(redis: RedisConnection, shopId: string): Promise<RedisNode[]> {
  const prefixes = allLanes(shopId).map((lane) => laneKeys(lane).prefix);
  const byAddress = await redis.use(async () => groupBy(prefixes, (prefix) => redis.addressOf(prefix)));
  return [...byAddress.values()].map((lanePrefixes) => new RedisNode(redis, lanePrefixes));
}

/** Throws the cause if any node is not there, or cannot be written. */
export async function probeRedis(redis: RedisConnection, shopId: string): Promise<void> {
  const probe = async (node: RedisNode) => {
    const obstacle = await node.obstacle();
    const address = redis.addressOf(node.name);
    if (obstacle) throw new Error(`cannot be written: ${obstacle}${address && ` (node ${address})`}`);
  };
  await Promise.all((await nodesOf(redis, shopId)).map(probe));
}
