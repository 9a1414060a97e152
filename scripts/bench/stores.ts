import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { acquirePostgres, acquireRedis } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { Redis } from 'ioredis';
import { defer, scratchFolder } from '../load/cleanup.ts';

/** A new, empty PostgreSQL and Redis, set up as `bestboard serve` sets up its own: fsync is on. */
export async function startStores() {
  const folder = scratchFolder();
  const options = { dataDir: folder, log: createLogger('warn') };
  const start = async (acquire: typeof acquireRedis) => {
    const server = await acquire(options);
    defer(server.release);
    return server.url;
  };
  const environment = { DATABASE_URL: await start(acquirePostgres), REDIS_URL: await start(acquireRedis) };
  const redis = new Redis(environment.REDIS_URL);
  // Otherwise it would write a snapshot as it stops, only for that to be deleted.
  await redis.config('SET', 'save', '');
  defer(() => redis.disconnect());

  const redisInfo = async (field: string) =>
    Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await redis.info())?.[1]);
  const pids = {
    postgres: Number.parseInt(readFileSync(join(folder, 'postgres/data/postmaster.pid'), 'utf8'), 10),
    redis: await redisInfo('process_id'),
  };
  return { folder, environment, redis, redisInfo, pids };
}
