import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { acquirePostgres, acquireRedis } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { Redis } from 'ioredis';
import pg from 'pg';
import { defer, scratchFolder } from '../load/cleanup.ts';

const REDIS_DUMP = 'redis/dump.rdb';

async function startServer(acquire: typeof acquireRedis, dataDir: string): Promise<string> {
  const server = await acquire({ dataDir, log: createLogger('warn') });
  defer(server.release);
  return server.url;
}

/** On a connection of its own, since a database can be copied only while it has none. */
async function queryAt<Row>(connectionString: string, text: string): Promise<Row[]> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A new PostgreSQL, set up as `bestboard serve` sets up its own: fsync is on. */
export async function startPostgres() {
  const folder = scratchFolder();
  const url = await startServer(acquirePostgres, folder);
  let count = 0;
  return {
    pid: Number.parseInt(readFileSync(join(folder, 'postgres/data/postmaster.pid'), 'utf8'), 10),
    /** A copy of the files ends in a checkpoint, so every database starts with nothing left to write. */
    async createDatabase(template = 'template1') {
      const name = `shop_${++count}`;
      await queryAt(url, `create database ${name} template ${template} strategy file_copy`);
      return {
        name,
        url: Object.assign(new URL(url), { pathname: name }).href,
        drop: () => queryAt(url, `drop database ${name} with (force)`),
      };
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

/** What stores held, to start from again and again. It lasts as long as its PostgreSQL. */
export interface Snapshot {
  postgres: Postgres;
  database?: string;
  redisDump?: string;
}

/** A database and a Redis of their own: empty, or as in a snapshot. */
export async function startStores(from?: Snapshot) {
  const postgres = from?.postgres ?? (await startPostgres());
  const database = await postgres.createDatabase(from?.database);
  defer(database.drop);
  const folder = scratchFolder();
  mkdirSync(join(folder, 'redis'), { mode: 0o700 });
  if (from?.redisDump) copyFileSync(from.redisDump, join(folder, REDIS_DUMP));
  const environment = { DATABASE_URL: database.url, REDIS_URL: await startServer(acquireRedis, folder) };
  const redis = new Redis(environment.REDIS_URL);
  // Otherwise it would write a snapshot as it stops, only for that to be deleted.
  await redis.config('SET', 'save', '');
  defer(() => redis.disconnect());

  const redisInfo = async (field: string) =>
    Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await redis.info())?.[1]);
  const query = <Row>(text: string) => queryAt<Row>(database.url, text);
  /** Nothing may be connected to the database. Redis is kept only if a file is named for it. */
  const snapshot = async (redisDump?: string): Promise<Snapshot> => {
    await query('vacuum analyze');
    if (redisDump) {
      await redis.save();
      copyFileSync(join(folder, REDIS_DUMP), redisDump);
    }
    const { name } = await postgres.createDatabase(database.name);
    return { postgres, database: name, ...(redisDump && { redisDump }) };
  };
  const pids = { postgres: postgres.pid, redis: await redisInfo('process_id') };
  return { folder, environment, redis, redisInfo, query, snapshot, pids };
}

export type Stores = Awaited<ReturnType<typeof startStores>>;
