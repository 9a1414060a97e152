import { setTimeout as sleep } from 'node:timers/promises';
import { controlKafkaCluster } from '@bestboard/testkit';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { during } from './support/faults.ts';
import { asMessages, eventually, kafkaState, openTopics, startReading, viewCounts } from './support/kafka.ts';
import { views } from './support/shop.ts';

let cluster = null;
beforeAll(async () => {
  cluster = await controlKafkaCluster();
}, 300_000);
afterAll(() => cluster?.stop());

const PARTITIONS = [0, 1, 2];
const PER_PARTITION = 10;

/** By a new client that gives up soon, so that only bestboard has to find its way round a fault. */
async function produce(brokers, topic, messages) {
  const kafka = new Kafka({
    brokers,
    logLevel: logLevel.NOTHING,
    requestTimeout: 2000,
    retry: { retries: 0 },
  });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  try {
    await producer.connect();
    return await producer.send({ topic, messages });
  } finally {
    await producer.disconnect();
  }
}

/** Under traffic, strikes the broker that coordinates the group and leads a partition. It stays struck. */
async function expectToReadThrough(strike) {
  const topics = await openTopics(cluster.brokers);
  const { catalogue: topic, admin } = topics;
  const replicasOf = async (name) =>
    (await admin.fetchTopicMetadata({ topics: [name] })).topics[0].partitions;
  const shop = await startReading(topics);
  await eventually(() => kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
  const [{ leader }] = await replicasOf('__consumer_offsets');
  expect(await replicasOf(topic)).toContainEqual(
    expect.objectContaining({ leader, isr: expect.objectContaining({ length: 3 }) }),
  );
  const victim = cluster.nodes.find(({ nodeId }) => nodeId === leader);
  const others = cluster.brokers.filter((address) => address !== victim.address);

  const sent = {};
  const send = async (productId) => {
    const messages = PARTITIONS.flatMap((partition) =>
      asMessages(views(productId, PER_PARTITION), { partition }),
    );
    await eventually(() => produce(others, topic, messages)).toBeDefined();
    sent[productId] = (sent[productId] ?? 0) + messages.length;
  };
  const untilEveryPartitionIsRead = async (productId) => {
    await send(productId);
    await eventually(() => viewCounts(shop)).toMatchObject({ [productId]: sent[productId] });
  };
  const fault = async () => {
    await untilEveryPartitionIsRead('before');
    await strike(victim);
    await untilEveryPartitionIsRead('after');
  };
  await during(fault(), () => send('meanwhile').then(() => sleep(100)));
  await eventually(() => viewCounts(shop)).toEqual(sent);

  const startedLate = await startReading(topics, {
    KAFKA_BROKERS: [victim.address, ...others].join(),
    KAFKA_GROUP_ID: `${topics.group}-late`,
  });
  await eventually(() => viewCounts(startedLate)).toEqual(sent);
  await eventually(() => kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
  expect(await viewCounts(shop)).toEqual(sent);
  return { victim, replicasOf };
}

test('reading goes on past a broker that is silent, and starts though it is the first address', async () => {
  const { victim, replicasOf } = await expectToReadThrough((node) => process.kill(node.pid(), 'SIGSTOP'));
  process.kill(victim.pid(), 'SIGCONT');
  await eventually(async () => (await replicasOf('__consumer_offsets'))[0].isr).toHaveLength(3);
});

test('reading goes on past a broker that is killed, and starts though it is the first address', async () => {
  await expectToReadThrough((node) => node.kill());
});
