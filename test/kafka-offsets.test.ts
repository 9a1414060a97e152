import { createIntake } from '@bestboard/ingest';
import {
  LostBookmarkError,
  listRejects,
  recordRejects,
  reportProducts,
  takeBookmarks,
} from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import { startKafka } from '@bestboard/testkit';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../services/ingest/src/kafka/connect.ts';
import { dumpedCopyOf, snapshotOf } from './support/backups.ts';
import { ownPostgres, postgresOf } from './support/faults.ts';
import { asMessages, countedIn, eventually, kafkaState, openTopics } from './support/kafka.ts';
import { metricOf } from './support/metric.ts';
import { event, startShop, views } from './support/shop.ts';

let broker = null;
beforeAll(async () => {
  broker = await startKafka();
}, 300_000);
afterAll(() => broker?.stop());

// With no ranker, so that these tests see PostgreSQL alone.
const startIngest = ({ environment }, variables = {}) =>
  startShop({ now: null, roles: ['ingest'], environment: { ...environment, ...variables } });

const readBy = (shop) => metricOf(shop, 'bestboard_events_total', 'source="kafka"');

/** One topic, of which only the first partition is written to. */
async function openTopic() {
  const topics = await openTopics(broker.brokers);
  const { orders: topic, group: groupId } = topics;
  // A new broker takes a moment to set up its groups.
  await eventually(() => topics.committed(topic)).toBe(0);
  return {
    ...topics,
    topic,
    environment: { ...topics.environment, KAFKA_TOPICS: topic },
    add: (count, fields = {}) =>
      topics.produce(topic, asMessages(views('p', count), { partition: 0, ...fields })),
    untilCommitted: (offset) => eventually(() => topics.committed(topic)).toBe(offset),
    /** As `kafka-consumer-groups --reset-offsets` does it. kafkajs's `setOffsets` takes five seconds. */
    async reset(offset) {
      const settings = { brokers: broker.brokers, topics: [topic], groupId };
      const { cluster, close } = await connect(settings, new AbortController().signal);
      await cluster.addTargetTopic(topic);
      const coordinator = await cluster.findGroupCoordinator({ groupId });
      const topics = [{ topic, partitions: [{ partition: 0, offset: String(offset) }] }];
      await coordinator.offsetCommit({ groupId, groupGenerationId: -1, memberId: '', topics }).finally(close);
    },
  };
}

test('what a restore loses is read again, catalogue first, by a running process and by a new one', async () => {
  const postgres = await ownPostgres();
  const kafka = await openTopic();
  const { topic, catalogue, produce } = kafka;
  await kafka.add(3);
  const running = await startIngest(kafka, { DATABASE_URL: postgres.url, KAFKA_PRODUCT_TOPICS: catalogue });
  await kafka.untilCommitted(3);
  const restores = [await snapshotOf(postgres), await snapshotOf(postgres)];

  await produce(catalogue, asMessages([{ id: 'mug', price: 7 }]));
  await eventually(() => kafka.committed(catalogue)).toBe(1);
  await produce(topic, asMessages([event('order', 'mug'), 'no event', ...views('p', 2)], { partition: 0 }));
  const expectAll = async (shop) => {
    await eventually(() => countedIn(shop)).toBe(6);
    await eventually(() => listRejects(shop.ledger, 10)).toMatchObject([{ place: `${topic}/0@4` }]);
    const [line] = await shop.ledger.db.selectFrom('order_lines').selectAll().execute();
    expect(line.revenue_left / line.quantity_left).toBe(7);
    await kafka.untilCommitted(7);
  };
  await expectAll(running);

  // No record follows, so only a look at the stored offsets can find the loss.
  await restores[0]();
  await expectAll(running);

  await running.stop();
  await restores[1]();
  await expectAll(await startIngest(running));
});

test('an offset cannot pass records whose commit was lost just before it is written', async () => {
  const postgres = await ownPostgres();
  const shop = await startIngest({ environment: { DATABASE_URL: postgres.url } });
  const { ledger } = shop;
  const intake = createIntake(ledger, { ...shop.shop.context, metrics: new Registry() });
  const take = (bookmark) => intake.take('kafka', [{ raw: event('view', 'p') }], bookmark);
  const [lost, kept] = await takeBookmarks(ledger, { groupId: 'g', topic: 't' }, [0, 1]);
  const to = (nextOffset) => ({ pass: 'first', nextOffset, skippedInARow: 0 });
  await Promise.all([take(lost), take(kept)]);
  await lost.move(ledger, to(1));
  const restore = await snapshotOf(postgres);
  await eventually(() => countedIn(shop)).toBe(2);
  await take(lost);
  await restore();
  await eventually(() => countedIn(shop)).toBe(2);

  // The stored offset is still the one that this reader left.
  await expect(lost.move(ledger, to(2))).rejects.toThrow(LostBookmarkError);
  await expect(recordRejects(ledger, [{ source: 'kafka', place: '', reason: '' }], lost)).rejects.toThrow(
    LostBookmarkError,
  );
  // The first two take the queue's two commits, so the others share one.
  const outcomes = await Promise.allSettled([undefined, undefined, kept, lost, undefined].map(take));
  expect(outcomes.map(({ status }) => status === 'fulfilled')).toEqual([true, true, true, false, true]);
  expect(await countedIn(shop)).toBe(6);

  // Nor can a reader that wakes after another has taken over put an older product back.
  await takeBookmarks(ledger, { groupId: 'g', topic: 't' }, [1]);
  const report = { update: { productId: 'p', price: 1 }, isDelisted: false };
  await expect(reportProducts(ledger, [report], [kept])).rejects.toThrow(LostBookmarkError);
});

test('an upgrade goes on from the group, and a backup from before it has every remembered record read again', async () => {
  const kafka = await openTopic();
  const unread = await startIngest({ environment: {} });
  const backup = await dumpedCopyOf(unread);
  await kafka.add(2, { timestamp: String(Date.now() - 36 * DAY_MS) });
  await kafka.add(3 + 4);
  // As 0.1.0 left it: an offset with nothing beside it.
  await kafka.reset(5);
  const upgraded = await startIngest(unread, kafka.environment);
  await kafka.untilCommitted(9);
  expect(await readBy(upgraded)).toBe(4);
  await upgraded.stop();

  const restored = await startIngest(backup, kafka.environment);
  await eventually(() => countedIn(restored)).toBe(7);
  expect(await readBy(restored)).toBe(7);
});

test("an operator moves the group's offsets either way, or changes the group, and a restore heeds it", async () => {
  const kafka = await openTopic();
  const readUpTo = async (shop, offset) => {
    await kafka.untilCommitted(offset);
    const counts = [await readBy(shop), await countedIn(shop)];
    await shop.stop();
    return counts;
  };
  await kafka.add(10);
  await kafka.reset(6);
  const first = await startIngest(kafka);
  expect(await readUpTo(first, 10)).toEqual([4, 4]);
  const backup = await dumpedCopyOf(first);

  await kafka.reset(3);
  expect(await readUpTo(await startIngest(first), 10)).toEqual([7, 7]);
  const restored = await startIngest(backup);
  await eventually(() => countedIn(restored)).toBe(7);
  await readUpTo(restored, 10);

  await kafka.add(5);
  await kafka.reset(14);
  expect(await readUpTo(await startIngest(first), 15)).toEqual([1, 8]);

  const regrouped = await startIngest(first, { KAFKA_GROUP_ID: `${kafka.group}-new` });
  await eventually(() => countedIn(regrouped)).toBe(15);
});

test('a topic that is made again is read from its start, though it has outgrown the old offset', async () => {
  const kafka = await openTopic();
  await kafka.add(3);
  const shop = await startIngest(kafka);
  await kafka.untilCommitted(3);

  // The reader is kept busy, so that no fetch of its own finds the topic gone.
  const blocker = await postgresOf(shop.environment);
  await blocker.query('begin; select from ledger_head for update');
  await kafka.add(1);
  await eventually(() => metricOf(shop, 'bestboard_queued_events')).toBe(1);
  await kafka.admin.deleteTopics({ topics: [kafka.topic] });
  await kafka.createTopic(kafka.topic);
  await kafka.add(10);
  await blocker.query('commit');
  await kafka.untilCommitted(10);
  expect(await countedIn(shop)).toBe(14);
});

test("a staging copy in the same group takes none of production's records or offsets, and says so", async () => {
  const kafka = await openTopic();
  const spread = () =>
    kafka.produce(
      kafka.topic,
      [0, 1, 2].flatMap((partition) => asMessages(views('p', 1), { partition })),
    );
  await spread();
  const production = await startIngest(kafka);
  await kafka.untilCommitted(3);
  const copy = await dumpedCopyOf(production);
  await spread();
  await kafka.untilCommitted(6);

  const staging = await startIngest(copy);
  await eventually(() => kafkaState(staging)).toMatchObject({
    state: 'down',
    detail: expect.stringContaining('KAFKA_GROUP_ID of its own'),
  });
  await eventually(() => countedIn(staging)).toBe(6);
  // Only staging can store these, so an offset past them would be its doing.
  const blocker = await postgresOf(production.environment);
  await eventually(() => kafkaState(production)).toEqual({ name: 'Kafka', state: 'up' });
  await blocker.query('begin; select from ledger_head for update');
  await spread();
  await eventually(() => countedIn(staging)).toBe(9);
  await staging.stop();
  expect(await kafka.committed(kafka.topic)).toBe(6);

  await blocker.query('commit');
  await kafka.untilCommitted(9);
  expect(await countedIn(production)).toBe(9);
});
