import { join } from 'node:path';
import { randomSecret } from '../supervision/identity.ts';
import { freePort, LOOPBACK } from '../system/network.ts';
import { poll } from '../system/poll.ts';
import { controlRedis, type RedisControl, type RedisOptions } from './redis.ts';

const PRIMARIES = 3;
const SLOTS = 16_384;
const FORMATION_TIMEOUT_MS = 60_000;

export interface RedisClusterOptions extends RedisOptions {
  withReplicas?: boolean;
}

export interface RedisCluster {
  /** The first node's, with the password. */
  url: string;
  password: string;
  /** Those that start as primaries. */
  nodes: ClusterNode[];
  /** One for each of `nodes`, if they were asked for. */
  replicas: ClusterNode[];
  stop(): Promise<void>;
}

interface ClusterNode extends RedisControl {
  host: string;
  port: number;
  busPort: number;
}

/** Forms a new cluster of three primaries, in a data folder that holds none yet. */
export async function startRedisCluster(options: RedisClusterOptions): Promise<RedisCluster> {
  const password = randomSecret();
  const all: ClusterNode[] = [];
  const stop = async () => {
    await Promise.all(all.map((node) => node.stop()));
  };
  const addNode = async () => {
    const busPort = await freePort();
    const node = await controlRedis({
      ...options,
      dataDir: join(options.dataDir, `node-${all.length}`),
      tcp: true,
      password,
      settings: {
        'cluster-enabled': 'yes',
        'cluster-port': busPort,
        'cluster-announce-ip': LOOPBACK,
        masterauth: password,
        ...options.settings,
      },
    });
    all.push({ ...node, host: LOOPBACK, port: Number(new URL(node.url).port), busPort });
    return node.url;
  };
  try {
    const url = await addNode();
    while (all.length < PRIMARIES * (options.withReplicas ? 2 : 1)) await addNode();
    await Promise.all(all.map((node, index) => joinCluster(node, index, all)));
    const [nodes, replicas] = [all.slice(0, PRIMARIES), all.slice(PRIMARIES)];
    if (options.withReplicas) await Promise.all(nodes.map((node, index) => replicate(node, index, all)));
    return { url, password, nodes, replicas, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Waits until the node's reply to a command holds `text`. */
async function untilItSays(node: ClusterNode, command: [string, ...string[]], text: string): Promise<void> {
  if (!(await poll(async () => String(await node.command(...command)).includes(text), FORMATION_TIMEOUT_MS)))
    throw new Error('The Redis nodes did not form a cluster.');
}

async function joinCluster(node: ClusterNode, index: number, all: ClusterNode[]): Promise<void> {
  const firstSlot = (position: number) => Math.floor((position * SLOTS) / PRIMARIES);
  if (index < PRIMARIES)
    await node.command('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
  for (const peer of all.slice(0, index))
    await node.command('CLUSTER', 'MEET', peer.host, peer.port, peer.busPort);
  await untilItSays(node, ['CLUSTER', 'INFO'], 'cluster_state:ok');
}

async function replicate(primary: ClusterNode, index: number, all: ClusterNode[]): Promise<void> {
  const replica = all[PRIMARIES + index] as ClusterNode;
  const id = String(await primary.command('CLUSTER', 'MYID'));
  await replica.command('CLUSTER', 'REPLICATE', id);
  await untilItSays(replica, ['INFO', 'replication'], 'master_link_status:up');
  // A node votes only for a replica that it knows as one.
  for (const node of all) await untilItSays(node, ['CLUSTER', 'NODES'], `slave ${id}`);
}
