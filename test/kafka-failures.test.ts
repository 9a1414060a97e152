import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { controlKafka, controlPostgres } from '@bestboard/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SILENCE_LIMIT_MS } from '../services/ingest/src/kafka/connect.ts';
import { queryOn } from './support/faults.ts';
import { asMessages, eventually, kafkaState, openTopics, viewCounts } from './support/kafka.ts';
import { metricOf } from './support/metric.ts';
import { BIN, event, startShop, views } from './support/shop.ts';

let broker = null;
beforeAll(async () => {
  broker = await controlKafka();
}, 300_000);
afterAll(() => broker?.stop());

const groupOf = async ({ admin, group }) => (await admin.describeGroups([group])).groups[0];
const settledMembers = async (topics) => {
  const { state, members } = await groupOf(topics);
  return state === 'Stable' ? members.map(({ memberId }) => memberId).sort() : [];
};

function spawnConsumer(shop, topics) {
  const env = { ...process.env, ...shop.environment, ...topics.environment };
  const child = spawn(process.execPath, [BIN, 'serve', '--role', 'ingest'], { env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('reading goes on after the broker is killed, and starts while it is down', async () => {
  const topics = await openTopics(broker.brokers);
  const running = await startShop({ now: null, environment: topics.environment });
  await topics.produce(topics.catalogue, asMessages(views('p', 30)));
  await eventually(() => viewCounts(running)).toEqual({ p: 30 });

  await broker.kill();
  const startedLate = await startShop({
    now: null,
    environment: { ...topics.environment, KAFKA_GROUP_ID: `${topics.group}-late` },
  });
  await eventually(() => kafkaState(running)).toMatchObject({ state: 'down' });
  expect(await metricOf(startedLate, 'bestboard_dependency_up', 'Kafka')).toBe(0);
  expect(await running.send(views('p', 1))).toMatchObject({ accepted: 1 });

  await broker.start();
  const producer = await topics.newProducer();
  await producer.send({ topic: topics.catalogue, messages: asMessages(views('p', 30)) });
  await eventually(() => viewCounts(running)).toEqual({ p: 61 });
  await eventually(() => viewCounts(startedLate)).toEqual({ p: 60 });
  await eventually(() => kafkaState(running)).toEqual({ name: 'Kafka', state: 'up' });
});

test('while PostgreSQL is down it commits nothing and keeps its place in the group', async () => {
  const postgres = await controlPostgres();
  onTestFinished(() => postgres.stop());
  const topics = await openTopics(broker.brokers);
  const shop = await startShop({
    now: null,
    environment: { ...topics.environment, DATABASE_URL: postgres.url },
  });
  await eventually(() => settledMembers(topics)).toHaveLength(2);
  const members = await settledMembers(topics);

  await postgres.kill();
  await topics.produce(topics.catalogue, asMessages([...views('p', 9), 'no event']));
  await eventually(() => metricOf(shop, 'bestboard_kafka_reading', topics.catalogue)).toBe(0);
  await eventually(() => metricOf(shop, 'bestboard_kafka_lag_records')).toBe(10);
  // Longer than a session lasts without heartbeats.
  const untilMs = Date.now() + 6500;
  await eventually(() => Date.now()).toBeGreaterThan(untilMs);
  expect(await settledMembers(topics)).toEqual(members);
  expect(await topics.committed(topics.catalogue)).toBe(0);

  await postgres.start();
  await eventually(() => topics.committed(topics.catalogue)).toBe(10);
  await eventually(() => viewCounts(shop)).toEqual({ p: 9 });
  expect((await shop.admin('GET', '/rejects')).rejects).toHaveLength(1);
});

test('consumers share the work, one takes over from a frozen one and a killed one, and SIGTERM commits what was stored', async () => {
  const topics = await openTopics(broker.brokers);
  const shop = await startShop({ now: null });
  expect(await kafkaState(shop)).toEqual({ name: 'Kafka', state: 'unused' });
  const produceViews = async (thousands) => {
    for (let left = thousands; left > 0; left--)
      await topics.produce(topics.catalogue, asMessages(views('p', 1000)));
  };
  const [victim, survivor] = [spawnConsumer(shop, topics), spawnConsumer(shop, topics)];
  await eventually(() => settledMembers(topics)).toHaveLength(4);
  await produceViews(10);
  victim.kill('SIGSTOP');
  await produceViews(3);
  await eventually(() => topics.committed(topics.catalogue)).toBe(13_000);
  victim.kill('SIGCONT');
  await eventually(() => settledMembers(topics)).toHaveLength(4);
  await produceViews(3);
  victim.kill('SIGKILL');
  await produceViews(4);
  await eventually(() => topics.committed(topics.catalogue)).toBe(20_000);
  expect(await viewCounts(shop)).toEqual({ p: 20_000 });

  await produceViews(20);
  survivor.kill('SIGTERM');
  expect(await once(survivor, 'exit')).toEqual([0, null]);
  expect(await groupOf(topics)).toMatchObject({ members: [] });
  expect(await viewCounts(shop)).toEqual({ p: await topics.committed(topics.catalogue) });
});

test('orders are read while the views are stuck', async () => {
  const topics = await openTopics(broker.brokers);
  const shop = await startShop({ now: null, environment: topics.environment });
  await queryOn(
    shop,
    `
    create function refuse() returns trigger language plpgsql as 'begin raise insufficient_privilege; end';
    create trigger refuse before insert on visit_marks for each row execute function refuse()
  `,
  );
  await topics.produce(topics.catalogue, asMessages(views('p', 1, { userId: 'u' })));
  await eventually(() => kafkaState(shop)).toMatchObject({
    detail: expect.stringContaining('waiting for PostgreSQL'),
  });
  await topics.produce(topics.orders, asMessages([event('order', 'p', { unitPrice: 7 })]));
  await eventually(() => shop.scores({ ranking: 'SALES' })).toEqual([['p', 7]]);

  // The refusal was not the event's fault, so it was not skipped.
  await queryOn(shop, 'drop trigger refuse on visit_marks');
  await eventually(() => viewCounts(shop)).toEqual({ p: 1 });
});

test('SIGTERM does not wait for a broker that is silent', async () => {
  const topics = await openTopics(broker.brokers);
  const consumer = spawnConsumer(await startShop({ now: null }), topics);
  await topics.produce(topics.catalogue, asMessages(views('p', 1)));
  await eventually(() => topics.committed(topics.catalogue)).toBe(1);

  process.kill(broker.pid(), 'SIGSTOP');
  onTestFinished(() => void process.kill(broker.pid(), 'SIGCONT'));
  consumer.kill('SIGTERM');
  // Sooner than its connections would time out.
  await expect.poll(() => consumer.exitCode, { timeout: SILENCE_LIMIT_MS - 1000 }).toBe(0);
});
