import { type Ledger, recordRejects } from '@bestboard/ledger';
import type { Context } from '@bestboard/runtime';
import { Counter, Gauge } from 'prom-client';
import type { Intake } from '../intake.ts';
import type { KafkaSettings } from './client.ts';
import { giveCatalogueHeadStart } from './head-start.ts';
import { watchLag } from './lag.ts';
import { eventSink, productSink, SOURCE } from './sinks.ts';
import { MISSING_TOPIC, startTopicReader } from './topic-reader.ts';
import { createSchemaRegistry } from './values/schema-registry.ts';

export interface KafkaIngestOptions {
  settings: KafkaSettings;
  ledger: Ledger;
  intake: Intake;
  context: Context;
}

const GAP =
  "the group's offset is no longer in Kafka, so records may have been deleted unread; reading on from the earliest";

export interface KafkaIngest {
  status(): { state: 'up' | 'down'; detail?: string };
  /** Finishes the events in hand, commits their offsets and leaves the group. It takes 6 s at most. */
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
  const headStart = giveCatalogueHeadStart(settings, ledger, lag, context);
  const { obstacle, renew: onRewind } = headStart;
  const onGap = (topic: string, partition: number) => {
    gaps.inc();
    context.log.error({ topic, partition }, GAP);
    // It is in the log and the metrics, should PostgreSQL be down as well.
    recordRejects(ledger, [{ source: SOURCE, place: `${topic}/${partition}`, reason: GAP }]).catch(() => {});
  };
  const parts = { settings, ledger, context, onGap, onRewind };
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
      await Promise.all([...readers, lag, headStart].map((part) => part.stop()));
    },
  };
}
