// A stand-in for a bestboard command. Holds both servers of the data folder that it is given, and
// uses them once more after Ctrl-C, as a server that drains does.
import { acquirePostgres, acquireRedis } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { query, redisCall } from './clients.ts';

const options = { dataDir: process.argv[2] ?? '', log: createLogger('error') };
const [postgres, redis] = await Promise.all([acquirePostgres(options), acquireRedis(options)]);

process.once('SIGINT', async () => {
  await query(postgres.url, 'create table drained as select 1 as done from pg_sleep(0.2)');
  await redisCall(redis.url, 'SET', 'drained', 'yes');
  await Promise.all([postgres.release(), redis.release()]);
});
console.log(JSON.stringify({ databaseUrl: postgres.url, redisUrl: redis.url }));
