import { join } from 'node:path';
import { randomSecret } from '../supervision/identity.ts';
import type { StackOptions } from '../supervision/server-spec.ts';
import { controlServer, type ServerControl } from '../supervision/supervise.ts';
import { describeKafka } from './kafka.ts';

const NODE_IDS = [1, 2, 3];

export interface KafkaCluster {
  /** Topics get three replicas, of which two must have a record before it is acknowledged. */
  brokers: string[];
  nodes: KafkaNode[];
  /** Kills them: the last nodes of a cluster wait in vain for the others to approve a clean stop. */
  stop(): Promise<void>;
}

interface KafkaNode extends ServerControl {
  nodeId: number;
  address: string;
}

/** Forms a new cluster of three brokers, which stay down once killed, in a data folder that holds none yet. */
export async function controlKafkaCluster({ dataDir, log }: StackOptions): Promise<KafkaCluster> {
  const clusterId = randomSecret();
  // Filled in before any of them starts.
  const controllerPorts: number[] = [];
  const described = [];
  for (const nodeId of NODE_IDS) {
    const options = { dataDir: join(dataDir, `node-${nodeId}`), log };
    const node = await describeKafka(options, { clusterId, nodeId, controllerPorts });
    controllerPorts.push(node.controllerPort);
    described.push({ ...node, nodeId });
  }
  // None is ready until a majority runs.
  const nodes = await Promise.all(
    described.map(async ({ spec, brokers, nodeId }) => ({
      ...(await controlServer(spec)),
      nodeId,
      address: brokers.join(),
    })),
  );
  return {
    brokers: nodes.map(({ address }) => address),
    nodes,
    async stop() {
      await Promise.all(nodes.map((node) => node.kill().then(node.stop)));
    },
  };
}
