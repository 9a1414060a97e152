// npx tsx scripts/bench/kafka.ts, after npm run build
import { startKafka } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { type JavaProduction, produceWithJava } from '@bestboard/testkit';
import { sum } from 'd3-array';
import { defer, runTool, scoped, scratchFolder } from '../load/cleanup.ts';
import { connectKafka, TOPIC_PREFIX } from '../load/kafka.ts';
import { printTable } from '../load/report.ts';
import { until } from '../load/timing.ts';
import type { TestEvent } from '../load/workload.ts';
import { createBenchShop, START_MS } from './bench-shop.ts';
import { checkAgainstSum, recentEvents, TIMED_EVENTS, timeIngest } from './ingest.ts';
import { benchCommand, finish, type Options, type Plan, planOf } from './plan.ts';

type Compression = JavaProduction['compression'];

async function timeHttp(plan: Plan, events: TestEvent[]): Promise<number> {
  return timeIngest(await (await createBenchShop(plan)).serve(), plan, events, 'http');
}

/** Java's producer fills the topic beforehand, one event a record. Joining the group is part of the time. */
async function timeKafka(
  plan: Plan,
  events: TestEvent[],
  brokers: string[],
  compression: Compression,
): Promise<number> {
  const topic = `${TOPIC_PREFIX}-${compression}`;
  await produceWithJava({
    brokers,
    topic,
    compression,
    messages: events.map((event) => JSON.stringify(event)),
  });
  const { admin } = await connectKafka(brokers.join(), topic);
  const committed = async () => {
    const [offsets] = await admin.fetchOffsets({ groupId: topic, topics: [topic] }).catch(() => []);
    return offsets && sum(offsets.partitions, ({ offset }) => Math.max(0, Number(offset)));
  };
  await until('Kafka can keep offsets', async () => (await committed()) === 0);

  const shop = await (await createBenchShop(plan)).serve({
    KAFKA_BROKERS: brokers.join(),
    KAFKA_TOPICS: topic,
    KAFKA_GROUP_ID: topic,
  });
  const seconds = await shop.step(`Kafka, ${compression}`, async () => {
    await until('the topic is read', async () => (await committed()) === events.length, 100);
    await shop.api.caughtUp();
  });
  await checkAgainstSum(shop, { ...plan, facets: plan.facets.slice(0, 1) }, events);
  return events.length / seconds;
}

async function compareRoutes(options: Options): Promise<void> {
  const plan = planOf(options);
  const events = recentEvents(plan, plan.scaled(TIMED_EVENTS), START_MS);
  const { brokers, stop } = await startKafka({ dataDir: scratchFolder(), log: createLogger('warn') });
  defer(stop);
  const rates: Record<string, number> = {};
  for (const route of plan.only) {
    rates[route] = await scoped(() =>
      route === 'http' ? timeHttp(plan, events) : timeKafka(plan, events, brokers, route as Compression),
    );
  }
  printTable(['Route', 'Events/s'], Object.entries(rates));
  finish(options, { rates });
}

await runTool(
  benchCommand('bench:kafka', 'the same events by HTTP, and by Kafka with each compression', [
    'http',
    'none',
    'gzip',
    'snappy',
    'lz4',
    'zstd',
  ]).action(compareRoutes),
);
