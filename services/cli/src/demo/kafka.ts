import { createKafkaClient, type KafkaSettings, kafkajs } from '@bestboard/ingest';
import { DAY_MS } from '@bestboard/ranking';
import type { Producer } from 'kafkajs';
import pRetry from 'p-retry';
import type { Environment } from '../shop/settings.ts';
import type { Shop } from '../shop/shop.ts';
import { asSent, type Send } from './senders.ts';

const CATALOGUE_TOPIC = 'bestboard-demo-catalog-events';
const ORDER_TOPIC = 'bestboard-demo-order-events';
const RETENTION = ['retention.ms', 'segment.ms'].map((name) => ({ name, value: String(DAY_MS) }));

/** The private broker if there is one, or else the shop's own; on either, topics and a group of the demo's own. */
export function demoEnvironment({ environment, ledger }: Shop, privateBrokers?: string[]): Environment {
  const kept = Object.entries(environment).filter(([name]) => !(privateBrokers && name.startsWith('KAFKA_')));
  return {
    ...Object.fromEntries(kept),
    ...(privateBrokers && { KAFKA_BROKERS: privateBrokers.join() }),
    KAFKA_TOPICS: [CATALOGUE_TOPIC, ORDER_TOPIC].join(),
    KAFKA_PRODUCT_TOPICS: '',
    KAFKA_SKIP_UNREADABLE: '',
    KAFKA_GROUP_ID: `bestboard-demo-${ledger.shopId}`,
  };
}

/** Makes the demo's topics, and resolves once a consumer could join without a hitch. */
export async function prepareBroker(settings: KafkaSettings): Promise<void> {
  const admin = createKafkaClient(settings).admin();
  try {
    await admin.connect();
    const existing = await admin.listTopics();
    const missing = settings.topics.filter((topic) => !existing.includes(topic));
    // Not left to the broker, so that they keep no more than a day or two.
    const topics = missing.map((topic) => ({ topic, configEntries: RETENTION }));
    if (topics.length > 0) await admin.createTopics({ topics, waitForLeaders: false });
    // A broker that has just started takes a moment to load its groups.
    const { groupId, topics: ownTopics } = settings;
    await pRetry(() => admin.fetchOffsets({ groupId, topics: ownTopics }), {
      retries: 20,
      minTimeout: 250,
      factor: 1,
    });
  } finally {
    await admin.disconnect();
  }
}

async function connect(settings: KafkaSettings): Promise<Producer> {
  await prepareBroker(settings);
  const producer = createKafkaClient(settings).producer({
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs().Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  return producer;
}

/** Connects when it is first used, and again after a failure. */
export function kafkaSender(shop: Shop, settings: KafkaSettings): Send {
  let connecting: Promise<Producer> | undefined;
  const disconnect = async () => {
    const spent = connecting;
    connecting = undefined;
    await spent?.then((producer) => producer.disconnect()).catch(() => {});
  };
  shop.onClose(disconnect);

  return async (events) => {
    if (events.length === 0) return;
    const topicMessages = events.map((event) => ({
      topic: 'items' in event ? ORDER_TOPIC : CATALOGUE_TOPIC,
      messages: [{ value: JSON.stringify(asSent(event)) }],
    }));
    try {
      connecting ??= connect(settings);
      await (await connecting).sendBatch({ topicMessages });
    } catch (error) {
      await disconnect();
      throw error;
    }
  };
}
