import { InputError } from '@bestboard/ranking';
import type { Redis } from 'ioredis';
import { isRefusal } from './errors.ts';

export interface Server {
  isCluster: boolean;
  isReplica: boolean;
  /** Whether this account may send INFO. */
  givesInfo: boolean;
}

function unlessRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** HELLO is open to every account. Some proxies lack it, and they stand before a primary. */
async function hello(client: Redis): Promise<{ mode: unknown; isReplica: boolean }> {
  const reply = ((await client.call('HELLO').catch((error) => {
    if (error.message.startsWith('NOAUTH')) throw new InputError('it needs a password');
    return unlessRefused(error);
  })) ?? []) as unknown[];
  const field = (name: string) => reply[reply.indexOf(name) + 1];
  return { mode: field('mode'), isReplica: field('role') === 'replica' };
}

export async function isReplica(client: Redis): Promise<boolean> {
  return (await hello(client)).isReplica;
}

/** Connects, and finds out what is there. Throws if it cannot hold boards. */
export async function meetServer(client: Redis): Promise<Server> {
  await client.connect();
  const { mode, isReplica } = await hello(client);
  if (mode === 'sentinel')
    throw new InputError('it is a Sentinel, so REDIS_URL must look like redis+sentinel://host:26379/name');
  // ioredis goes on in database 0 if it is refused its own.
  const { db } = client.options;
  if (db)
    await client.select(db).catch((error) => {
      throw isRefusal(error) ? new InputError(`database ${db} cannot be selected: ${error.message}`) : error;
    });
  const info = await client.info().catch(unlessRefused);
  // Where this cannot be asked, the fence notices an evicted key, and the lane is made again.
  if (info && /^maxmemory_policy:allkeys/m.test(info) && !/^maxmemory:0\s/m.test(info))
    throw new InputError(
      'it may evict any key, which would lose scores; set its maxmemory-policy to noeviction',
    );
  const isCluster = mode === 'cluster' || /^cluster_enabled:1/m.test(info ?? '');
  return { isCluster, isReplica, givesInfo: info !== undefined };
}
