import { isDeepStrictEqual } from 'node:util';
import { type Context, describeError, startLoop } from '@bestboard/runtime';
import type { Admin } from 'kafkajs';
import { Gauge } from 'prom-client';
import { createClient, type KafkaSettings } from './client.ts';

export interface LagWatch {
  /** Why the brokers could not be asked last time, if so. */
  problem(): string | undefined;
  /** Whether the group has, at some time, committed all that the topic held at the first look. */
  hasCaughtUp(topic: string): boolean;
  stop(): Promise<void>;
}

const POLL_MS = 2000;

async function readLags(admin: Admin, { topics, groupId }: KafkaSettings) {
  const existing = (await admin.listTopics()).filter((topic) => topics.includes(topic));
  const lags = [];
  for (const topic of existing) {
    const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
    const offsets = new Map(
      committed?.partitions.map(({ partition, offset }) => [partition, Number(offset)]),
    );
    for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
      const nextOffset = Math.max(offsets.get(partition) ?? 0, Number(low));
      lags.push({ labels: { topic, partition }, nextOffset, lag: Math.max(0, Number(high) - nextOffset) });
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
  let admin: Admin | undefined;
  let problem: string | undefined;
  let backlog: Awaited<ReturnType<typeof readLags>> | undefined;

  const loop = startLoop('measuring Kafka lag', POLL_MS, log, async () => {
    admin ??= createClient(settings).admin();
    try {
      await admin.connect();
      const lags = await readLags(admin, settings);
      gauge.reset();
      for (const { labels, lag } of lags) gauge.set(labels, lag);
      backlog = (backlog ?? lags).filter((first) =>
        lags.some(
          ({ labels, nextOffset }) =>
            isDeepStrictEqual(labels, first.labels) && nextOffset < first.nextOffset + first.lag,
        ),
      );
      problem = undefined;
    } catch (error) {
      gauge.reset();
      problem = describeError(error);
      const spent = admin;
      admin = undefined;
      await spent.disconnect();
      throw error;
    }
  });
  return {
    problem: () => problem,
    hasCaughtUp: (topic) => backlog?.every(({ labels }) => labels.topic !== topic) ?? false,
    stop: () => loop.stop().then(() => admin?.disconnect()),
  };
}
