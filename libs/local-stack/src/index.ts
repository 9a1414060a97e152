export { acquirePostgres, controlPostgres } from './servers/postgres.ts';
export { acquireRedis, controlRedis, type RedisControl } from './servers/redis.ts';
export type { HeldServer, StackOptions } from './supervision/server-spec.ts';
export type { ServerControl } from './supervision/supervise.ts';
