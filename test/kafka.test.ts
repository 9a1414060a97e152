import { openShop, startDemo } from '@bestboard/cli';
import { produceWithJava, startKafka } from '@bestboard/testkit';
import {
  AclOperationTypes,
  AclPermissionTypes,
  AclResourceTypes,
  CompressionTypes,
  ResourcePatternTypes,
} from 'kafkajs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { queryOn } from './support/faults.ts';
import {
  asMessages,
  eventually,
  kafkaState,
  openTopics,
  rejectsOf,
  startReading,
  viewCounts,
} from './support/kafka.ts';
import { metricOf } from './support/metric.ts';
import { event, shopEnvironment, views } from './support/shop.ts';

let broker = null;
beforeAll(async () => {
  broker = await startKafka({ secure: true });
}, 300_000);
afterAll(() => broker?.stop());

test('records of every shape count once, and bad ones are listed by offset', async () => {
  const topics = await openTopics(broker.brokers);
  const { catalogue, orders, produce } = topics;
  const overHttp = event('view', 'both');
  const values = [
    JSON.stringify(overHttp),
    JSON.stringify([...views('array', 2), { type: 'view' }]),
    views('lines', 2)
      .map((view) => JSON.stringify(view))
      .join('\n'),
    null,
    '{"card": 4111111111111111',
    Buffer.from([0, 255, 254]),
    `{"eventId":"deep","productId":"p","type":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
    JSON.stringify(event('STOCK_ADJUSTED', 'p')),
  ];
  await produce(catalogue, [
    ...values.map((value) => ({ value, partition: 1 })),
    ...asMessages([{ eventId: 1, productId: 'old' }], {
      partition: 1,
      headers: { eventType: 'PRODUCT_VIEWED' },
      timestamp: String(Date.parse('2026-01-05T12:00:00+09:00')),
    }),
  ]);
  await produce(orders, asMessages([event('ORDER_CREATED', 'sold', { quantity: 2, price: 500 })]));
  const shop = await startReading(topics);
  await shop.send(overHttp);

  await eventually(() => topics.committed(catalogue)).toBe(9);
  expect(await rejectsOf(shop)).toEqual([
    [`${catalogue}/1@1 index 2`, expect.stringContaining('eventId')],
    [`${catalogue}/1@4`, expect.stringMatching(/^the record is not valid JSON( at position \d+)?$/)],
    [`${catalogue}/1@5`, 'the record is not valid JSON'],
    [`${catalogue}/1@6`, expect.stringContaining('type')],
  ]);
  await eventually(() => shop.scores({ ranking: 'SALES' })).toEqual([['sold', 1000]]);
  expect(await viewCounts(shop)).toEqual({ both: 1, array: 2, lines: 2, sold: 0 });
  expect(await viewCounts(shop, { date: '2026-01-05' })).toEqual({ old: 1 });
  expect(await metricOf(shop, 'bestboard_events_total', 'source="kafka",outcome="rejected"')).toBe(4);
  await eventually(() => metricOf(shop, 'bestboard_kafka_lag_records')).toBe(0);
  expect(await kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
});

test("every compression of Kafka's own producer is read", async () => {
  const topics = await openTopics(broker.brokers);
  const shop = await startReading(topics);
  await Promise.all(
    ['gzip', 'snappy', 'lz4', 'zstd'].map((compression) => {
      // The long record takes several snappy and lz4 blocks.
      const events = [
        ...views(compression, 499),
        event('view', compression, { note: '가방'.repeat(50_000) }),
      ];
      const messages = events.map((view) => JSON.stringify(view));
      return produceWithJava({ brokers: broker.brokers, topic: topics.catalogue, messages, compression });
    }),
  );
  await eventually(() => viewCounts(shop)).toEqual({ gzip: 500, snappy: 500, lz4: 500, zstd: 500 });
});

test('aborted records never count, even where transactions overlap or a key looks like a marker', async () => {
  const topics = await openTopics(broker.brokers);
  const begin = async (name) => {
    const producer = await topics.newProducer({
      transactionalId: name + topics.group,
      idempotent: true,
      maxInFlightRequests: 1,
    });
    return producer.transaction();
  };
  const write = (transaction, productId) =>
    transaction.send({
      topic: topics.catalogue,
      messages: asMessages(views(productId, 2), { partition: 0, key: Buffer.alloc(4) }),
    });
  const [outer, inner, kept] = [await begin('outer'), await begin('inner'), await begin('kept')];
  await write(outer, 'aborted');
  await write(kept, 'kept');
  await write(inner, 'aborted');
  await inner.abort();
  await write(outer, 'aborted');
  await kept.commit();
  await outer.abort();

  const shop = await startReading(topics);
  await eventually(() => topics.committed(topics.catalogue)).toBe(8 + 3);
  expect(await viewCounts(shop)).toEqual({ kept: 2 });
  expect(await rejectsOf(shop)).toEqual([]);
});

test('a missing topic holds up no other, and is read once it is made and when it grows', async () => {
  const topics = await openTopics(broker.brokers, { create: false });
  await topics.createTopic(topics.orders);
  const shop = await startReading(topics);
  await topics.produce(topics.orders, asMessages(views('early', 1)));
  await eventually(() => viewCounts(shop)).toEqual({ early: 1 });
  await eventually(() => kafkaState(shop)).toMatchObject({
    state: 'up',
    detail: `${topics.catalogue}: the topic does not exist yet`,
  });

  await topics.produce(topics.catalogue, asMessages(views('late', 1)));
  await eventually(() => viewCounts(shop)).toEqual({ early: 1, late: 1 });

  await topics.admin.createPartitions({ topicPartitions: [{ topic: topics.catalogue, count: 4 }] });
  await eventually(() => topics.admin.fetchTopicOffsets(topics.catalogue)).toHaveLength(4);
  const producer = await topics.newProducer();
  await producer.send({ topic: topics.catalogue, messages: asMessages(views('grown', 1), { partition: 3 }) });
  await eventually(() => viewCounts(shop)).toEqual({ early: 1, late: 1, grown: 1 });
});

test('huge records and batches are passed, and so is an event that PostgreSQL refuses', async () => {
  const topics = await openTopics(broker.brokers);
  const gzip = { compression: CompressionTypes.GZIP };
  const first = { partition: 0 };
  await topics.produce(topics.catalogue, [{ value: ' '.repeat(11 * 2 ** 20), ...first }], gzip);
  await topics.produce(topics.catalogue, [{ value: Buffer.alloc(129 * 2 ** 20), ...first }], gzip);
  const shop = await startReading(topics);
  await queryOn(shop, "alter table order_lines add check (sku <> 'refused')");
  const orders = ['a', 'refused', 'b'].map((productId) => event('order', productId, { unitPrice: 1 }));
  await topics.produce(topics.catalogue, asMessages(orders, first));

  await eventually(() => topics.committed(topics.catalogue)).toBe(5);
  expect((await shop.scores({ ranking: 'SALES' })).flat()).toEqual(['b', 1, 'a', 1]);
  expect(await rejectsOf(shop)).toEqual([
    [`${topics.catalogue}/0@0`, expect.stringContaining('larger than the limit')],
    [`${topics.catalogue}/0@1`, expect.stringContaining('once decompressed')],
    [`${topics.catalogue}/0@3`, expect.stringContaining('PostgreSQL refused')],
  ]);
});

test('records that Kafka deleted unread are reported', async () => {
  const topics = await openTopics(broker.brokers);
  const { catalogue: topic, admin } = topics;
  await topics.produce(topic, asMessages([...views('gone', 3), ...views('kept', 2)], { partition: 0 }));
  await admin.setOffsets({ groupId: topics.group, topic, partitions: [{ partition: 0, offset: '1' }] });
  await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '3' }] });
  const shop = await startReading(topics);
  await eventually(() => viewCounts(shop)).toEqual({ kept: 2 });
  expect(await metricOf(shop, 'bestboard_kafka_gaps_total')).toBe(1);
  expect(await rejectsOf(shop)).toEqual([[`${topic}/0`, expect.stringContaining('deleted unread')]]);
});

test("the demo sends its traffic through topics of its own on the shop's brokers", async () => {
  const topics = await openTopics(broker.brokers);
  const shop = await openShop({
    environment: shopEnvironment({ environment: topics.environment }),
    demo: true,
  });
  onTestFinished(() => shop.close());
  const demo = await startDemo(shop, new AbortController().signal);
  await eventually(() =>
    metricOf(demo, 'bestboard_events_total', 'source="kafka",outcome="accepted"'),
  ).toBeGreaterThan(0);
  expect(await metricOf(demo, 'bestboard_kafka_reading', 'bestboard-demo-catalog-events')).toBe(1);
  expect((await topics.admin.fetchTopicOffsets(topics.catalogue)).map(({ high }) => high)).toEqual([
    '0',
    '0',
    '0',
  ]);
  expect((await topics.admin.listGroups()).groups.map(({ groupId }) => groupId)).not.toContain(topics.group);
});

const trusting = () => ({ KAFKA_TLS_CA_FILE: broker.security.certificateFile });
const login = (mechanism, password = broker.security.password) => ({
  KAFKA_SASL_MECHANISM: mechanism,
  KAFKA_SASL_USERNAME: broker.security.username,
  KAFKA_SASL_PASSWORD: password,
});
const certified = () => ({
  KAFKA_TLS_CERT_FILE: broker.security.certificateFile,
  KAFKA_TLS_KEY_FILE: broker.security.keyFile,
});

async function startSecured(listener, variables) {
  const topics = await openTopics(broker.brokers);
  await topics.produce(topics.catalogue, asMessages(views('p', 1)));
  return startReading(topics, {
    KAFKA_TOPICS: topics.catalogue,
    KAFKA_BROKERS: broker.security[listener].join(),
    ...variables,
  });
}

test.each([
  ['TLS', 'tlsBrokers', trusting],
  ['a client certificate', 'mutualTlsBrokers', () => ({ ...trusting(), ...certified() })],
  ['PLAIN', 'saslBrokers', () => login('PLAIN')],
  ['SCRAM-SHA-256', 'saslBrokers', () => login('scram-sha-256')],
  ['SCRAM-SHA-512 over TLS', 'saslTlsBrokers', () => ({ ...trusting(), ...login('SCRAM-SHA-512') })],
])('it connects with %s', async (_, listener, variables) => {
  const shop = await startSecured(listener, variables());
  await eventually(() => viewCounts(shop)).toEqual({ p: 1 });
});

test.each([
  ['an untrusted broker', 'tlsBrokers', () => ({ KAFKA_TLS: 'true' }), /self.signed certificate/],
  ['a wrong password', 'saslBrokers', () => login('plain', 'wrong'), /Invalid username or password/],
])('%s is named in the status', async (_, listener, variables, cause) => {
  const shop = await startSecured(listener, variables());
  await eventually(() => kafkaState(shop)).toMatchObject({
    state: 'down',
    detail: expect.stringMatching(cause),
  });
});

test('Read on its topics and on its group is all that it needs, and a missing one is named', async () => {
  const topics = await openTopics(broker.brokers);
  const { catalogue, group, admin } = topics;
  const allowRead = (user, resourceType, resourceName) =>
    admin.createAcls({
      acl: [
        {
          resourceType,
          resourceName,
          resourcePatternType: ResourcePatternTypes.LITERAL,
          principal: `User:${user}`,
          host: '*',
          operation: AclOperationTypes.READ,
          permissionType: AclPermissionTypes.ALLOW,
        },
      ],
    });
  // This broker is open to all where there is no ACL.
  await allowRead('other', AclResourceTypes.CLUSTER, 'kafka-cluster');
  await allowRead('other', AclResourceTypes.TOPIC, catalogue);
  await allowRead('other', AclResourceTypes.GROUP, group);
  await topics.produce(catalogue, asMessages(views('p', 1)));
  const shop = await startReading(topics, {
    KAFKA_TOPICS: catalogue,
    KAFKA_BROKERS: broker.security.saslBrokers.join(),
    ...login('plain'),
  });
  const untilDown = (cause) =>
    eventually(() => kafkaState(shop)).toMatchObject({ state: 'down', detail: expect.stringMatching(cause) });

  await untilDown(/Topic authorization failed/);
  await allowRead(broker.security.username, AclResourceTypes.TOPIC, catalogue);
  await untilDown(/Group authorization failed/);
  await allowRead(broker.security.username, AclResourceTypes.GROUP, group);
  await eventually(() => topics.committed(catalogue)).toBe(1);
  await eventually(() => kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
  await eventually(() => metricOf(shop, 'bestboard_kafka_lag_records')).toBe(0);
});
