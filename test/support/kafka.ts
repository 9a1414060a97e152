import { randomBytes } from 'node:crypto';
import { sumOf } from '@bestboard/ranking';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { expect, onTestFinished } from 'vitest';
import { startShop } from './shop.ts';

export const startReading = ({ environment }, variables = {}, config = undefined) =>
  startShop({ now: null, config, environment: { ...environment, ...variables } });

export const rejectsOf = async (shop) =>
  (await shop.admin('GET', '/rejects')).rejects.map(({ place, reason }) => [place, reason]).reverse();

export const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 100 });

export const asMessages = (events, fields = {}) =>
  events.map((event) => ({ value: JSON.stringify(event), ...fields }));

export const kafkaState = async (shop) =>
  (await shop.admin('GET', '/status')).dependencies.find(({ name }) => name === 'Kafka');

/** Two topics and a group for this test alone, and clients that are closed when it ends. */
export async function openTopics(brokers, { create = true } = {}) {
  const group = randomBytes(4).toString('hex');
  const [catalogue, orders] = [`catalog-${group}`, `orders-${group}`];
  const kafka = new Kafka({
    brokers,
    logLevel: logLevel.NOTHING,
    retry: { retries: 30, initialRetryTime: 50, maxRetryTime: 500 },
  });
  const connected = async (client) => {
    await client.connect();
    onTestFinished(() => client.disconnect());
    return client;
  };
  const admin = await connected(kafka.admin());
  const createTopic = async (topic) => {
    await admin.createTopics({ topics: [{ topic, numPartitions: 3 }], waitForLeaders: false });
    // Until every partition has its leader, a producer's retries write to the others twice.
    await eventually(() => admin.fetchTopicOffsets(topic)).toHaveLength(3);
  };
  if (create) await Promise.all([catalogue, orders].map(createTopic));
  const newProducer = (options = {}) =>
    connected(kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner, ...options }));
  const producer = await newProducer();
  return {
    catalogue,
    orders,
    group,
    admin,
    createTopic,
    newProducer,
    environment: {
      KAFKA_BROKERS: brokers.join(),
      KAFKA_TOPICS: `${catalogue},${orders}`,
      KAFKA_GROUP_ID: group,
    },
    produce: (topic, messages, options = {}) => producer.send({ topic, messages, ...options }),
    /** The sum of the group's committed offsets. */
    async committed(topic) {
      const [{ partitions }] = await admin.fetchOffsets({ groupId: group, topics: [topic] });
      return partitions.reduce((sum, { offset }) => sum + Math.max(0, Number(offset)), 0);
    },
  };
}

/** Each product's views today. */
export async function viewCounts(shop, query = {}) {
  const { list } = await shop.scored(query);
  return Object.fromEntries(list.map(({ productId, signals }) => [productId, signals.views]));
}

/** How many events PostgreSQL has accepted, or nothing while it is away. */
export const countedIn = ({ ledger }) =>
  ledger.db
    .selectFrom('log')
    .select('event_count')
    .execute()
    .then(
      (entries) => sumOf(entries, ({ event_count }) => event_count),
      () => undefined,
    );
