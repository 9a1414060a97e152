import { join } from 'node:path';
import { randomSecret } from '../supervision/identity.ts';
import type { StackOptions } from '../supervision/server-spec.ts';
import { freePort, LOOPBACK } from '../system/network.ts';
import { poll } from '../system/poll.ts';
import { controlRedis, type RedisControl } from './redis.ts';

const NODES = 3;
const SLOTS = 16_384;
const FORMATION_TIMEOUT_MS = 60_000;

export interface RedisCluster {
  /** The first node's, with the password. */
  url: string;
  password: string;
  nodes: ClusterNode[];
  stop(): Promise<void>;
}

interface ClusterNode extends RedisControl {
  host: string;
  port: number;
  busPort: number;
}

/** Forms a new cluster of three primaries, in a data folder that holds none yet. */
export async function startRedisCluster({ dataDir, log }: StackOptions): Promise<RedisCluster> {
  const password = randomSecret();
  const nodes: ClusterNode[] = [];
  const stop = async () => {
    await Promise.all(nodes.map((node) => node.stop()));
  };
  const addNode = async () => {
    const busPort = await freePort();
    const settings = { 'cluster-enabled': 'yes', 'cluster-port': busPort, 'cluster-announce-ip': LOOPBACK };
    const node = await controlRedis({
      dataDir: join(dataDir, `node-${nodes.length}`),
      log,
      tcp: true,
      password,
      settings,
    });
    nodes.push({ ...node, host: LOOPBACK, port: Number(new URL(node.url).port), busPort });
    return node.url;
  };
  try {
    const url = await addNode();
    while (nodes.length < NODES) await addNode();
    await Promise.all(nodes.map((node, index) => joinCluster(node, index, nodes)));
    return { url, password, nodes, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function joinCluster(node: ClusterNode, index: number, nodes: ClusterNode[]): Promise<void> {
  const firstSlot = (position: number) => Math.floor((position * SLOTS) / NODES);
  // Loaded late, as commands that need no Redis would spend a tenth of a second on it.
  const { Redis } = await import('ioredis');
  const client = new Redis(node.url);
  try {
    await client.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
    for (const peer of nodes.slice(0, index))
      await client.call('CLUSTER', 'MEET', peer.host, peer.port, peer.busPort);
    const isFormed = async () => (await client.cluster('INFO')).includes('cluster_state:ok');
    if (!(await poll(isFormed, FORMATION_TIMEOUT_MS)))
      throw new Error('The Redis nodes did not form a cluster.');
  } finally {
    client.disconnect();
  }
}
