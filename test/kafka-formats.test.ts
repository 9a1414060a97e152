import { startKafka } from '@bestboard/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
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
import { asAvro, framed, startRegistry } from './support/schema-registry.ts';
import { event, views } from './support/shop.ts';

let broker = null;
beforeAll(async () => {
  broker = await startKafka();
}, 300_000);
afterAll(() => broker?.stop());

const FIRST = { partition: 0 };
const inOrder = (...messages) => messages.map((message) => ({ ...message, ...FIRST }));
const json = (value, more = {}) => ({ value: JSON.stringify(value), ...more });
const revenueOf = async (shop, query = {}) =>
  Object.fromEntries(await shop.scores({ ranking: 'SALES', ...query }));
const record = (name, fields) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});
const struct = (fields) => ({
  type: 'struct',
  fields: Object.entries(fields).map(([field, schema]) => ({ ...Object(schema), field })),
});
const CENTS = { type: 'bytes', name: 'org.apache.kafka.connect.data.Decimal', parameters: { scale: '2' } };
const VIEWED = record('shop.ProductViewed', { eventId: 'string', productId: 'string' });
const avroView = (eventId, productId) => asAvro(VIEWED, { eventId, productId });

test("framing, envelopes, headers, nested names and Java's times are read", async () => {
  const topics = await openTopics(broker.brokers);
  const DAY = { date: '2026-01-05' };
  const late = (productId, occurredAt: unknown = '2026-01-05T23:30') =>
    event('view', productId, { occurredAt });
  const sentLate = { timestamp: String(Date.parse('2026-01-05T23:30+09:00')) };
  await topics.produce(
    topics.catalogue,
    inOrder(
      { value: framed(7, JSON.stringify(late('framed'))) },
      json({ schema: struct({}), payload: late('connect') }),
      json({ eventType: 'PRODUCT_VIEWED', payload: { ...late('envelope'), type: undefined } }),
      json(late('zoned', '2026-01-05T23:30:00+09:00[Asia/Seoul]')),
      json(late('list', [2026, 1, 5, 23, 30, 5])),
      json({ ...late(undefined), product: { id: 'nested' } }),
      json(JSON.stringify(late('twice'))),
      json(
        { productId: 'cloud' },
        { headers: { ce_id: 'c', ce_type: 'product.viewed', ce_time: '2026-01-05T14:30:00Z' } },
      ),
      json(
        { schema: { type: 'string' }, payload: '{"productId":"outbox"}' },
        { headers: { id: 'o', eventType: 'view' }, ...sentLate },
      ),
      json(
        { eventId: 's', productId: 'spring' },
        { headers: { __TypeId__: 'shop.Events$ProductViewedEvent' }, ...sentLate },
      ),
      json({ op: 'd', before: late('deleted'), after: null }),
      json({
        schema: struct({
          created_at: { type: 'int64', name: 'io.debezium.time.MicroTimestamp' },
          items: { type: 'array', items: struct({ unit_price: CENTS }) },
        }),
        payload: {
          event_id: 'c1',
          event_type: 'ORDER_CREATED',
          created_at: Date.parse('2026-01-05T23:30Z') * 1000,
          items: [{ product_id: 'connect', quantity: 2, unit_price: 'AIDe' }],
        },
      }),
    ),
  );
  const shop = await startReading(topics, {}, { events: { fieldNames: { 'product.id': 'productId' } } });
  await eventually(() => topics.committed(topics.catalogue)).toBe(12);
  expect(await rejectsOf(shop)).toEqual([]);
  const products = 'framed connect envelope zoned list nested twice cloud outbox spring'.split(' ');
  expect(await viewCounts(shop, DAY)).toEqual(Object.fromEntries(products.map((id) => [id, 1])));
  expect(await revenueOf(shop, DAY)).toEqual({ connect: 659.8 });
});

test("an item's count and an order's status are read, and a refund's unread lines cancel nothing", async () => {
  const topics = await openTopics(broker.brokers);
  const placed = (id, more = {}) => ({
    eventId: id,
    type: 'order',
    orderId: id,
    productId: id,
    price: 10,
    ...more,
  });
  const changed = (id, status, more = {}) => ({
    op: 'u',
    before: placed(id),
    after: placed(id, { status, ...more }),
  });
  const returned = (eventType, orderId) => ({
    eventId: `r-${orderId}`,
    eventType,
    payload: { orderId, refund: { lines: [{ productId: orderId, quantity: 1 }] } },
  });
  const records = [
    placed('counted', { items: [{ productId: 'counted', count: 5, price: 10 }] }),
    returned('refund', 'counted'),
    placed('whole'),
    returned('ORDER_CANCELLED', 'whole'),
    changed('shipped', 'SHIPPED'),
    ...['PAID', 'CANCELLED'].flatMap((status) => [
      changed('row', status),
      changed('bare', status, { orderId: null }),
    ]),
  ];
  await topics.produce(topics.orders, inOrder(...records.map((each) => json(each))));
  const shop = await startReading(topics, { KAFKA_TOPICS: topics.orders });
  await eventually(() => topics.committed(topics.orders)).toBe(records.length);
  expect(await revenueOf(shop)).toEqual({ counted: 50, shipped: 10 });
  expect(await rejectsOf(shop)).toEqual([
    [`${topics.orders}/0@1`, expect.stringContaining('"payload.refund.lines"')],
  ]);

  const mostlyUnknown = Array.from({ length: 150 }, (_, at) =>
    event(at % 50 === 49 ? 'view' : 'OrderPaid', 'p'),
  );
  await topics.produce(topics.orders, asMessages(mostlyUnknown, FIRST));
  await eventually(() => kafkaState(shop)).toMatchObject({
    state: 'down',
    detail: expect.stringMatching(`^${topics.orders}: \\d+% of its latest records were rejected.*OrderPaid`),
  });
  await topics.produce(topics.orders, asMessages(views('p', 150), FIRST));
  await eventually(() => kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
});

describe('Avro', () => {
  test('is read by id, by GUID and through references, and each schema is asked for once', async () => {
    const topics = await openTopics(broker.brokers);
    const line = record('shop.Line', {
      productId: 'long',
      unitPrice: { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 },
    });
    const order = (items) =>
      record('shop.OrderPlaced', { eventId: 'string', items: { type: 'array', items } });
    const refersTo = (...subjects) => subjects.map((subject) => ({ name: subject, subject, version: 2 }));
    const registry = await startRegistry({
      '/schemas/ids/1': { schema: VIEWED },
      '/schemas/guids/01234567-89ab-cdef-0123-456789abcdef': { schema: VIEWED },
      '/schemas/ids/2': { schema: [VIEWED, 'shop.OrderPlaced'], references: refersTo('order', 'a/line') },
      '/subjects/order/versions/2': { schema: order('shop.Line'), references: refersTo('a/line') },
      '/subjects/a%2Fline/versions/2': { schema: line },
      '/schemas/ids/3': { schema: 'message Order {}', schemaType: 'PROTOBUF' },
    });
    const placed = { eventId: 'o', items: [{ productId: 7, unitPrice: Buffer.of(7, 207) }] };
    const guid = Buffer.from(`01${'0123456789abcdef'.repeat(2)}`, 'hex');
    await topics.produce(
      topics.orders,
      inOrder(
        { value: framed(3, 'x') },
        { value: framed(4, 'x') },
        { value: framed(1, 'x') },
        { value: framed(1, avroView('a', 'p')) },
        { value: avroView('b', 'p'), headers: { __value_schema_id: guid } },
        { value: framed(2, asAvro([VIEWED, order(line)], { 'shop.OrderPlaced': placed })) },
      ),
    );
    const shop = await startReading(topics, registry.environment);
    await eventually(() => topics.committed(topics.orders)).toBe(6);
    expect(await viewCounts(shop)).toEqual({ p: 2, 7: 0 });
    expect(await revenueOf(shop)).toEqual({ 7: 19.99 });
    expect((await rejectsOf(shop)).slice(0, 3).map(([, reason]) => reason)).toEqual([
      expect.stringContaining('Protobuf'),
      'the schema registry has no schemas/ids/4',
      'the record does not fit its Avro schema',
    ]);
    expect(registry.asked.filter((path) => path === '/schemas/ids/1')).toHaveLength(1);
  });

  test('waits while the registry fails or refuses, and loses nothing', async () => {
    const topics = await openTopics(broker.brokers);
    const registry = await startRegistry({ '/schemas/ids/1': { schema: VIEWED } });
    await topics.produce(
      topics.orders,
      inOrder({ value: framed(1, avroView('a', 'p')) }, json(event('view', 'p'))),
    );
    registry.status = 503;
    const shop = await startReading(topics, registry.environment);
    for (const status of [503, 403, 404]) {
      registry.status = status;
      await eventually(async () => (await kafkaState(shop)).detail).toMatch(
        new RegExp(`waiting for the schema registry: .* answered ${status}`),
      );
    }
    expect(await topics.committed(topics.orders)).toBe(0);
    registry.status = 200;
    await eventually(() => viewCounts(shop)).toEqual({ p: 2 });
    expect(await rejectsOf(shop)).toEqual([]);
  });
});

describe('a topic that cannot be read', () => {
  const untilHeld = (shop, cause) =>
    eventually(() => kafkaState(shop)).toMatchObject({ state: 'down', detail: expect.stringMatching(cause) });
  const garbage = (count, partition = 0) =>
    Array.from({ length: count }, () => ({ value: '<xml/>', partition }));

  test('is reported and not committed, and counts in full once the set-up is mended', async () => {
    const topics = await openTopics(broker.brokers);
    const { orders } = topics;
    await topics.produce(orders, [
      ...[0, 0, 1].map((partition, at) => ({ value: framed(1, avroView(`e${at}`, 'p')), partition })),
      json(event('STOCK_ADJUSTED', 'p'), { partition: 2 }),
    ]);
    const unready = await startReading(topics, { KAFKA_TOPICS: orders });
    await untilHeld(
      unready,
      /nothing can be read from .*@0 on.*KAFKA_SCHEMA_REGISTRY_URL.*KAFKA_SKIP_UNREADABLE=/,
    );
    expect(await metricOf(unready, 'bestboard_kafka_reading', orders)).toBe(0);
    // The ignored event is passed, but does not show that the topic can be read.
    await eventually(() => topics.committed(orders)).toBe(1);
    await unready.stop();
    const stillUnready = await startReading(unready);
    await untilHeld(stillUnready, /nothing can be read/);
    await stillUnready.stop();
    expect(await topics.committed(orders)).toBe(1);

    const registry = await startRegistry({ '/schemas/ids/1': { schema: VIEWED } });
    const shop = await startReading(unready, registry.environment);
    await eventually(() => topics.committed(orders)).toBe(4);
    expect(await viewCounts(shop)).toEqual({ p: 3 });
  });

  test('is passed once anything on it can be read', async () => {
    const topics = await openTopics(broker.brokers);
    await topics.produce(topics.orders, [...garbage(2, 0), ...garbage(1, 1)]);
    const shop = await startReading(topics, { KAFKA_TOPICS: topics.orders });
    await untilHeld(shop, /not valid JSON/);
    await topics.produce(topics.orders, asMessages(views('p', 1), FIRST));
    await eventually(() => topics.committed(topics.orders)).toBe(4);
    await eventually(() => kafkaState(shop)).toEqual({ name: 'Kafka', state: 'up' });
  });

  test('any more is held from the hundredth record, through a restart, until the operator skips on', async () => {
    const topics = await openTopics(broker.brokers);
    const { orders } = topics;
    await topics.produce(orders, [...asMessages(views('p', 1), FIRST), ...garbage(99)]);
    const first = await startReading(topics, { KAFKA_TOPICS: orders });
    await eventually(() => topics.committed(orders)).toBe(100);
    await topics.produce(orders, garbage(1));
    await untilHeld(first, /0@100 on/);
    await first.stop();
    const second = await startReading(first);
    await untilHeld(second, /0@100 on/);
    await second.stop();
    expect(await topics.committed(orders)).toBe(100);

    const skipping = await startReading(first, { KAFKA_SKIP_UNREADABLE: orders });
    await eventually(() => topics.committed(orders)).toBe(101);
    expect(await kafkaState(skipping)).toEqual({ name: 'Kafka', state: 'up' });
  });
});

test('a topic keeps the catalogue, and is read before the orders that need its prices', async () => {
  const topics = await openTopics(broker.brokers);
  const [row, key] = [record('Value', { id: 'string', title: 'string' }), record('Key', { id: 'string' })];
  const registry = await startRegistry({
    '/schemas/ids/1': { schema: row },
    '/schemas/ids/2': { schema: key },
  });
  const ids = [
    'plain',
    'keyed',
    'row',
    'sent',
    'avro',
    'none-left',
    'gone-1',
    'gone-2',
    'gone-3',
    'gone-4',
    'gone-5',
  ];
  await topics.produce(
    topics.catalogue,
    inOrder(
      json(ids.map((productId) => ({ productId, price: 10, brand: 'Old' }))),
      json({ productId: 'plain', name: 'Tote', brand: null, categories: ['bags'], note: 'dropped' }),
      json({ product_name: 'Cap', price: '20.50', category: 'hats', sold_out: 0 }, { key: 'keyed' }),
      json({
        schema: struct({ after: struct({ price: CENTS }) }),
        payload: { op: 'u', before: null, after: { id: 'row', name: 'Mug', price: 'AIDe' } },
      }),
      json({ id: 'message-1', name: 'ProductUpdated', data: { id: 'sent', title: 'Jug' } }),
      { value: framed(1, asAvro(row, { id: 'avro', title: 'Pot' })) },
      json({ id: 'none-left', inventory: { left: 0 } }),
      json(event('view', 'plain')),
      { key: 'gone-1', value: null },
      { key: 'plain', value: null },
      json({ productId: 'plain', price: 10 }),
      { key: JSON.stringify({ schema: struct({}), payload: { id: 'gone-2' } }), value: null },
      { key: framed(2, asAvro(key, { id: 'gone-3' })), value: null },
      json({ op: 'd', before: { id: 'gone-4' }, after: null }),
      json({ eventType: 'PRODUCT_DELETED', payload: { productId: 'gone-5' } }),
    ),
  );
  await topics.produce(topics.orders, asMessages(ids.map((productId) => event('order', productId))));
  const shop = await startReading(
    topics,
    {
      ...registry.environment,
      KAFKA_TOPICS: topics.orders,
      KAFKA_PRODUCT_TOPICS: topics.catalogue,
    },
    { products: { fieldNames: { 'inventory.left': 'stock' } } },
  );
  await eventually(() => topics.committed(topics.orders)).toBe(ids.length);
  expect(await revenueOf(shop)).toEqual({ plain: 10, keyed: 20.5, row: 329.9, sent: 10, avro: 10 });
  const { list } = await shop.scored({ ranking: 'SALES' });
  expect(list.map(({ product }) => [product.name, product.brand, ...product.categories]).sort()).toEqual([
    ['Cap', 'Old', 'hats'],
    ['Jug', 'Old'],
    ['Mug', 'Old'],
    ['Pot', 'Old'],
    ['Tote', null, 'bags'],
  ]);
  expect(await rejectsOf(shop)).toEqual([
    [`${topics.catalogue}/0@7`, expect.stringContaining("none of a product's fields")],
  ]);
});
