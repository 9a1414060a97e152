import { readKafkaSettings } from '@bestboard/cli';
import { createKafkaClient, kafkajs } from '@bestboard/ingest';
import { defer } from './cleanup.ts';

/** No real shop reads a topic of such a name by accident. */
export const TOPIC_PREFIX = 'load-test';

/** Of `environment` only the TLS and SASL variables count: its brokers and topics may be a real shop's. */
export async function connectKafka(brokers: string, topic: string, environment = {}) {
  if (!topic.startsWith(TOPIC_PREFIX)) {
    throw new Error(`the topic's name must start with ${TOPIC_PREFIX}, so that it cannot be a real shop's`);
  }
  const settings = readKafkaSettings({ ...environment, KAFKA_BROKERS: brokers, KAFKA_TOPICS: topic });
  if (!settings) throw new Error('name at least one broker');
  const kafka = createKafkaClient(settings);
  const admin = kafka.admin();
  // Enough retries to outlast the making of the topic.
  const retry = { retries: 8 };
  const producer = kafka.producer({ createPartitioner: kafkajs().Partitioners.DefaultPartitioner, retry });
  for (const client of [admin, producer]) {
    await client.connect();
    defer(() => client.disconnect());
  }
  const send = (events: object[]) =>
    producer.send({ topic, messages: events.map((event) => ({ value: JSON.stringify(event) })) });
  return { admin, send };
}
