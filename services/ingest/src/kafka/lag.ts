import { type Context, startLoop } from '@bestboard/runtime';
import type { Cluster } from 'kafkajs';
import { Gauge } from 'prom-client';
import { findCoordinator, isAnswer, type KafkaSettings } from './client.ts';
import { type Connections, connect, describeFailure } from './connect.ts';
import { readGroupOffsets } from './offsets/group-offsets.ts';
import { findOffsets, partitionsOf } from './partitions.ts';
import { unlessAborted } from './waits.ts';

export interface PartitionLag {
  topic: string;
  partition: number;
  startOffset: number;
  groupOffset: number;
  endOffset: number;
}

export interface LagWatch {
  /** Why the brokers could not be asked last time, if so. */
  problem(): string | undefined;
  /** What they said when they last could. */
  latest(): PartitionLag[] | undefined;
  stop(): Promise<void>;
}

const POLL_MS = 2000;

/** The topic's own reader reports a topic that is missing or forbidden. */
const isReadable = (cluster: Cluster, topic: string) =>
  cluster.addTargetTopic(topic).then(
    () => true,
    (error) =>
      isAnswer(error, 'UNKNOWN_TOPIC_OR_PARTITION', 'TOPIC_AUTHORIZATION_FAILED')
        ? false
        : Promise.reject(error),
  );

async function readLags(cluster: Cluster, { topics, groupId }: KafkaSettings): Promise<PartitionLag[]> {
  const readable = [];
  for (const topic of topics) if (await isReadable(cluster, topic)) readable.push(topic);
  if (readable.length === 0) return [];
  await cluster.refreshMetadata();
  const coordinator = await findCoordinator(cluster, groupId);
  const lags = [];
  for (const topic of readable) {
    const partitions = partitionsOf(cluster, topic);
    const committed = await readGroupOffsets(coordinator, groupId, topic, partitions);
    const ends = await findOffsets(cluster, topic, partitions, 'end');
    for (const [partition, startOffset] of await findOffsets(cluster, topic, partitions, 'start')) {
      const groupOffset = Math.max(committed.get(partition)?.offset ?? 0, startOffset);
      lags.push({ topic, partition, startOffset, groupOffset, endOffset: ends.get(partition) as number });
    }
  }
  return lags;
}

/** Asks the brokers rather than the consumers, so that the figure keeps rising while those are stuck. */
export function watchLag(settings: KafkaSettings, { log, metrics }: Context): LagWatch {
  const gauge = new Gauge({
    name: 'bestboard_kafka_lag_records',
    help: 'Records that the whole group has not committed yet; absent if the brokers cannot be asked',
    labelNames: ['topic', 'partition'],
    registers: [metrics],
  });
  const stopping = new AbortController();
  let connections: Connections | undefined;
  let problem: string | undefined;
  let latest: PartitionLag[] | undefined;

  const loop = startLoop('measuring Kafka lag', POLL_MS, log, async () => {
    try {
      connections ??= await connect(settings, stopping.signal);
      latest = await unlessAborted(readLags(connections.cluster, settings), stopping.signal);
      gauge.reset();
      for (const { topic, partition, groupOffset, endOffset } of latest)
        gauge.set({ topic, partition }, Math.max(0, endOffset - groupOffset));
      problem = undefined;
    } catch (error) {
      gauge.reset();
      problem = describeFailure(error);
      connections?.close();
      connections = undefined;
      throw error;
    }
  });
  return {
    problem: () => problem,
    latest: () => latest,
    async stop() {
      stopping.abort();
      await loop.stop();
      connections?.close();
    },
  };
}
