import { Counter, Gauge } from 'prom-client';
import { watchLag } from './lag.ts';
import { type KafkaIngestOptions, MISSING_TOPIC, startTopicReader } from './topic-reader.ts';

export interface KafkaIngest {
  status(): { state: 'up' | 'down'; detail?: string };
  /** Finishes the events in hand, commits their offsets and leaves the group. */
  stop(): Promise<void>;
}

/**
 * Returns at once, whether or not the brokers are there. Each topic has a consumer of its own, so that
 * neither a backlog of views nor a missing topic holds up the orders.
 */
export function startKafkaIngest(options: KafkaIngestOptions): KafkaIngest {
  const { settings, context } = options;
  const gaps = new Counter({
    name: 'bestboard_kafka_gaps_total',
    help: "Times the group's offset was no longer in Kafka, so that records may have been deleted unread",
    registers: [context.metrics],
  });
  const readers = settings.topics.map((topic) => startTopicReader(topic, options, () => gaps.inc()));
  const lag = watchLag(settings, context);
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
