import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  controlKafka,
  controlPostgres,
  controlRedis,
  MODEL_RANKINGS,
  MONEY,
  RoleProcess,
  startLossyProxy,
} from '@bestboard/testkit';
import { Redis } from 'ioredis';
import { connectBroker, GROUP_ID, TOPIC } from './broker.ts';
import { copyPackage, type Mutation } from './package-copy.ts';
import { patiently } from './patience.ts';

export const TIME_ZONE = 'Asia/Kolkata';
const PROCESSES_PER_ROLE = 2;

export type OnEnd = (stop: () => unknown) => void;
export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Private servers in a temporary folder, and every role as separate processes of the built CLI. */
export async function startStack(onEnd: OnEnd, mutation: Mutation | undefined) {
  const dataDir = mkdtempSync(join(tmpdir(), 'bestboard-chaos-'));
  onEnd(() => rmSync(dataDir, { recursive: true, force: true }));
  const bin = copyPackage(join(dataDir, 'package'), mutation);
  const kept = <Server extends { stop(): unknown }>(starting: Promise<Server>) => {
    onEnd(async () => (await starting).stop());
    return starting;
  };
  const [postgres, redis, kafka] = await Promise.all([
    kept(controlPostgres({ dataDir })),
    kept(controlRedis({ dataDir, tcp: true, settings: { 'enable-debug-command': 'local' } })),
    kept(controlKafka({ dataDir })),
  ]);
  // A clean shutdown of the broker takes seconds, and its data is of no further use.
  onEnd(() => kafka.kill());
  const proxy = await startLossyProxy(redis.url);
  onEnd(() => proxy.close());
  const redisClient = new Redis(redis.url).on('error', () => {});
  onEnd(() => redisClient.disconnect());
  const broker = await connectBroker(kafka.brokers, onEnd);

  // The scheduled check is off, since it would repair what this run is meant to find.
  const config = join(dataDir, 'config.json');
  writeFileSync(config, JSON.stringify({ rankings: MODEL_RANKINGS, ...MONEY, verifyEveryMinutes: 0 }));
  const environment = {
    HOST: '127.0.0.1',
    PORT: '0',
    DATABASE_URL: postgres.url,
    REDIS_URL: proxy.url,
    KAFKA_BROKERS: kafka.brokers.join(),
    KAFKA_TOPICS: TOPIC,
    KAFKA_GROUP_ID: GROUP_ID,
    UNLEASH_URL: '',
    BESTBOARD_DATA_DIR: dataDir,
    BESTBOARD_CONFIG: config,
    BESTBOARD_TIME_ZONE: TIME_ZONE,
    BESTBOARD_INGEST_KEY: randomUUID(),
    BESTBOARD_ADMIN_KEY: randomUUID(),
  };
  const startRole = (role: string) =>
    Promise.all(
      Array.from({ length: PROCESSES_PER_ROLE }, () => {
        const running = new RoleProcess(role, bin, environment);
        onEnd(() => running.end());
        return running.start();
      }),
    );
  const [ingest, ranker, bff] = await Promise.all([
    startRole('ingest'),
    startRole('ranker'),
    startRole('bff'),
  ]);
  return {
    bin,
    dataDir,
    environment,
    postgres,
    redis,
    redisClient,
    proxy,
    kafka,
    broker,
    roles: { ingest, ranker, bff },
  };
}

export const leadingRanker = ({ roles }: Stack) =>
  patiently(async () => {
    for (const ranker of roles.ranker) if (await ranker.isLeading()) return ranker;
    throw new Error('no ranker leads');
  });
