import type { Ledger } from '@bestboard/ledger';
import type { Context } from '@bestboard/runtime';
import { Counter, Gauge } from 'prom-client';
import type { Intake } from '../intake.ts';
import type { KafkaSettings } from './client.ts';
import { watchLag } from './lag.ts';
import { eventSink, productSink } from './sinks.ts';
import { MISSING_TOPIC, startTopicReader } from './topic-reader.ts';
import { createSchemaRegistry } from './values/schema-registry.ts';

export interface KafkaIngestOptions {
  settings: KafkaSettings;
  ledger: Ledger;
  intake: Intake;
  context: Context;
}

/** Orders with no price need the catalogue, but one that cannot be read must not stop them for good. */
const CATALOGUE_HEAD_START_MS = 60_000;

export interface KafkaIngest {
  status(): { state: 'up' | 'down'; detail?: string };
  /** Finishes the events in hand, commits their offsets and leaves the group. */
  stop(): Promise<void>;
}

/**
 * Returns at once, whether or not the brokers are there. Each topic has a consumer of its own, so that
 * neither a backlog of views nor a missing topic holds up the orders.
 */
export function startKafkaIngest({ settings, ledger, intake, context }: KafkaIngestOptions): KafkaIngest {
  const { topics, productTopics = [] } = settings;
  const gaps = new Counter({
    name: 'bestboard_kafka_gaps_total',
    help: "Times the group's offset was no longer in Kafka, so that records may have been deleted unread",
    registers: [context.metrics],
  });
  const lag = watchLag({ ...settings, topics: [...topics, ...productTopics] }, context);
  const registry = createSchemaRegistry(settings.registry);
  const parts = { settings, ledger, context, onOffsetGone: () => gaps.inc() };
  const headStartEndsMs = performance.now() + CATALOGUE_HEAD_START_MS;
  const obstacle = () =>
    performance.now() > headStartEndsMs || productTopics.every(lag.hasCaughtUp)
      ? undefined
      : 'waiting for the catalogue to be read first';
  const readers = [
    ...topics.map((topic) =>
      startTopicReader(topic, { ...parts, obstacle, sink: eventSink(intake, registry) }),
    ),
    ...productTopics.map((topic) =>
      startTopicReader(topic, { ...parts, sink: productSink(ledger, registry) }),
    ),
  ];
  new Gauge({
    name: 'bestboard_kafka_reading',
    help: '1 if this process is reading the topic and can store its events',
    labelNames: ['topic'],
    registers: [context.metrics],
    collect() {
      for (const { topic, problem } of readers) this.set({ topic }, Number(!problem()));
    },
  });

  return {
    status() {
      const unreachable = lag.problem();
      if (unreachable) return { state: 'down', detail: unreachable };
      const troubled = readers.filter(({ problem }) => problem());
      if (troubled.length === 0) return { state: 'up' };
      return {
        // A topic that nobody has written to yet is no outage.
        state: troubled.every(({ problem }) => problem() === MISSING_TOPIC) ? 'up' : 'down',
        detail: troubled.map(({ topic, problem }) => `${topic}: ${problem()}`).join('; '),
      };
    },
    async stop() {
      await Promise.all([...readers, lag].map((part) => part.stop()));
    },
  };
}
