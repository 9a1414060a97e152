import type { SentEvent } from '@bestboard/testkit';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { patiently, waitUntil } from './patience.ts';
import type { OnEnd } from './stack.ts';

export const TOPIC = 'shop-events';
export const GROUP_ID = 'bestboard';
const PARTITIONS = 4;

/** The shop's side of Kafka. */
export async function connectBroker(brokers: string[], onEnd: OnEnd) {
  const kafka = new Kafka({ brokers, logLevel: logLevel.NOTHING, retry: { retries: 1 } });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  const admin = kafka.admin();
  onEnd(() => Promise.all([producer.disconnect(), admin.disconnect()]));
  await patiently(async () => {
    await admin.connect();
    await admin.createTopics({ topics: [{ topic: TOPIC, numPartitions: PARTITIONS }] });
    await producer.connect();
  });

  return {
    /** Resolves once the broker has acknowledged the events. */
    produce(events: SentEvent[]) {
      const messages = events.map((event) => ({ value: JSON.stringify(event) }));
      return patiently(() => producer.send({ topic: TOPIC, messages }));
    },
    drained: () =>
      waitUntil('every Kafka offset is committed', async () => {
        const ends = await admin.fetchTopicOffsets(TOPIC);
        const [committed] = await admin.fetchOffsets({ groupId: GROUP_ID, topics: [TOPIC] });
        return ends.every(
          ({ partition, high }) =>
            high === '0' ||
            committed?.partitions.some((each) => each.partition === partition && each.offset === high),
        );
      }),
  };
}
