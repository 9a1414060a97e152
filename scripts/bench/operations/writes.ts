import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startKafka } from '@bestboard/local-stack';
import { inChunks } from '@bestboard/ranking';
import { createLogger } from '@bestboard/runtime';
import { range, sum } from 'd3-array';
import { defer, scoped } from '../../load/cleanup.ts';
import { eventStream } from '../../load/k6.ts';
import { connectKafka } from '../../load/kafka.ts';
import { secondsOf, until } from '../../load/timing.ts';
import { describeProduct, productId } from '../../load/workload.ts';
import type { BenchShop } from '../bench-shop.ts';
import { recentEvents } from '../ingest.ts';
import type { Plan } from '../plan.ts';
import { saturate } from '../wrk.ts';
import type { Bench, Part } from './part.ts';

const EVENTS_PER_PRODUCT = 2;
/** Enough to tell a rate. */
const MAX_EVENTS = 300_000;
const POST_SECONDS = 3;
const SOCKET_NEWS_MS = 50;
const COLUMNS = [
  'eventId',
  'type',
  'productId',
  'userId',
  'occurredAt',
  'gender',
  'age',
  'orderId',
  'quantity',
  'unitPrice',
] as const;

/** The events of the last minute. */
export async function makeEvents(plan: Plan, shop: BenchShop, count: number, series: string) {
  const events = recentEvents(plan, count, shop.nowMs(), series);
  // That took seconds, in which the server may have closed idle sockets. Unnoticed, one would be used again.
  await sleep(SOCKET_NEWS_MS);
  return events;
}

export const liveEvents = ({ plan, shop }: Bench, series: string) =>
  makeEvents(plan, shop, Math.min(plan.products * EVENTS_PER_PRODUCT, MAX_EVENTS), series);

export const catalogue: Part = async ({ plan, shop: { api }, time }) => {
  const put = (products: object[]) => api.putProducts(products).then(() => api.caughtUp());
  await time('catalogue sync, unchanged', () => put(range(plan.products).map(describeProduct)));
  for (const soldOut of [true, false]) {
    const changes = range(0, plan.products, 100).map((product) => ({
      productId: productId(product),
      soldOut,
    }));
    await time(`catalogue sync, 1% ${soldOut ? 'sold out' : 'back in stock'}`, () => put(changes));
  }
};

export const posts: Part = async ({ plan, shop, note }) => {
  const { requests } = eventStream(plan, plan.scaled(10_000), POST_SECONDS, 1);
  for (const connections of [1, 64]) {
    const name = `single-event POSTs, ${connections} at a time`;
    const options = { key: shop.api.keys.ingest, connections };
    const { perSecond, p99Ms } = await saturate(shop, name, requests, plan.scaled(POST_SECONDS), options);
    note(`${name}, events/s`, perSecond);
    note(`${name}, p99 ms`, p99Ms);
  }
};

export const importFile: Part = async (bench) => {
  const { shop, note } = bench;
  const events = await liveEvents(bench, 'import');
  const file = join(shop.folder, 'events.csv');
  await pipeline(function* () {
    yield `${COLUMNS.join()}\n`;
    for (const event of events) yield `${COLUMNS.map((column) => event[column]).join()}\n`;
  }, createWriteStream(file));
  for (const name of ['import', 'import again']) {
    const run = () => shop.cli('import', 'events', file, '--strict').then(() => shop.api.caughtUp());
    note(`${name}, rows/s`, events.length / (await shop.step(name, run)));
  }
};

/** The events wait in the topic beforehand, so that producing them takes no CPU from consuming them. */
export const kafka: Part = async (bench) => {
  await scoped(async () => {
    const { brokers, stop } = await startKafka({ dataDir: bench.shop.folder, log: createLogger('warn') });
    defer(stop);
    const [topic, groupId] = ['load-test-events', 'bench'];
    const { admin, send } = await connectKafka(brokers.join(), topic);
    const events = await liveEvents(bench, 'kafka');
    for (const chunk of inChunks(events, 1000)) await send(chunk);
    const committed = async () => {
      const [offsets] = await admin.fetchOffsets({ groupId, topics: [topic] });
      return sum(offsets?.partitions ?? [], ({ offset }) => Math.max(0, Number(offset)));
    };
    // The first such question has the broker set up its group coordinator, which is no part of the timing.
    await until('Kafka can keep offsets', () =>
      committed().then(
        () => true,
        () => false,
      ),
    );

    const starting = await secondsOf(() =>
      bench.restart({ KAFKA_BROKERS: brokers.join(), KAFKA_TOPICS: topic, KAFKA_GROUP_ID: groupId }),
    );
    const consuming = await bench.shop.step('Kafka', async () => {
      await until('Kafka is consumed', async () => (await committed()) === events.length, 200);
      await bench.shop.api.caughtUp();
    });
    bench.note('Kafka backlog with start-up, events/s', events.length / (starting + consuming));
  });
  await bench.restart();
};
