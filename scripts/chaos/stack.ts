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
  startPgBouncer,
} from '@bestboard/testkit';
import pg from 'pg';
import { connectBroker, GROUP_ID, TOPIC } from './broker.ts';
import { copyPackage, type Mutation } from './package-copy.ts';
import { patiently } from './patience.ts';

export const TIME_ZONE = 'Asia/Kolkata';
const PROCESSES_PER_ROLE = 2;

export type OnEnd = (stop: () => unknown) => void;
export interface StackOptions {
  without?: Mutation;
  pooler?: true;
}
export type Stack = Awaited<ReturnType<typeof startStack>>;

/** Private servers in a temporary folder, and every role as separate processes of the built CLI. */
export async function startStack(onEnd: OnEnd, { without, pooler }: StackOptions) {
  const dataDir = mkdtempSync(join(tmpdir(), 'bestboard-chaos-'));
  onEnd(() => rmSync(dataDir, { recursive: true, force: true }));
  const bin = copyPackage(join(dataDir, 'package'), without);
  const kept = <Server extends { stop(): unknown }>(starting: Promise<Server>) => {
    onEnd(async () => (await starting).stop());
    return starting;
  };
  const proxyTo = async (url: string) => {
    const proxy = await startLossyProxy(url);
    onEnd(() => proxy.close());
    return proxy;
  };
  // One password, so that any of them can take another's place.
  const password = randomUUID();
  const startRedis = () =>
    kept(
      controlRedis({
        dataDir: mkdtempSync(join(dataDir, 'r')),
        tcp: true,
        password,
        settings: { 'enable-debug-command': 'local', masterauth: password },
      }),
    );
  const [postgres, redis, kafka] = await Promise.all([
    kept(controlPostgres({ dataDir })),
    startRedis(),
    kept(controlKafka({ dataDir })),
  ]);
  // A clean shutdown of the broker takes seconds, and its data is of no further use.
  onEnd(() => kafka.kill());
  const redisProxy = await proxyTo(redis.url);
  // PgBouncer's own account may not enter the folder of PostgreSQL's socket.
  const postgresProxy = await proxyTo(
    pooler ? (await kept(startPgBouncer((await proxyTo(postgres.url)).url))).url : postgres.url,
  );
  const broker = await connectBroker(kafka.brokers, onEnd);

  // The scheduled check is off, since it would repair what this run is meant to find.
  const config = join(dataDir, 'config.json');
  writeFileSync(config, JSON.stringify({ rankings: MODEL_RANKINGS, ...MONEY, verifyEveryMinutes: 0 }));
  const environment = {
    HOST: '127.0.0.1',
    PORT: '0',
    DATABASE_URL: postgresProxy.url,
    REDIS_URL: redisProxy.url,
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
    postgresProxy,
    /** The primary. */
    redis,
    redisProxy,
    startRedis,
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

/** Works on a connection that no fault but the server's own touches. */
export async function withPostgres(
  stack: Stack,
  work: (postgres: pg.Client) => Promise<void>,
): Promise<void> {
  const postgres = new pg.Client({
    connectionString: stack.postgres.url,
    options: '-c search_path=bestboard',
  });
  await postgres.connect();
  await work(postgres).finally(() => postgres.end());
}
