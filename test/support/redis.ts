import { readFileSync } from 'node:fs';
import { probeRedis, RedisConnection } from '@bestboard/boards';
import { shippedFile } from '@bestboard/runtime';
import { controlRedis } from '@bestboard/testkit';
import { expect, onTestFinished } from 'vitest';
import { startShop, views } from './shop.ts';

/** A Redis for this test alone. */
export async function ownRedis(settings = {}) {
  const server = await controlRedis({ tcp: true, settings });
  onTestFinished(() => server.stop());
  return server;
}

/** Adds a user to the servers, and gives the URL that signs in as it. */
export async function urlWithRules(servers, rules) {
  for (const server of servers)
    await server.command('ACL', 'SETUSER', 'shop', 'reset', 'on', '>secret', ...rules.split(' '));
  return Object.assign(new URL(servers[0].url), { username: 'shop', password: 'secret' }).href;
}

/** The permissions that the manual says are enough. */
export const documentedRules = () =>
  /^ACL SETUSER bestboard on >PASSWORD (.+)$/m.exec(
    readFileSync(shippedFile('docs/operations.md'), 'utf8'),
  )[1];

export async function startSmallShop(environment) {
  const shop = await startShop({ environment });
  await shop.send(views('a', 2), views('b', 1));
  await expect.poll(() => shop.ids()).toEqual(['a', 'b']);
  return shop;
}

export async function page(shop, query = {}) {
  const { list, stale } = await shop.get('/rankings', query);
  return { ids: list.map((entry) => entry.productId), stale };
}

export const redisStatus = async (shop) =>
  (await shop.admin('GET', '/status')).dependencies.find(({ name }) => name === 'Redis');

/** What the status would say of the Redis at `url`, if anything is wrong. */
export async function causeAt(url) {
  try {
    const redis = new RedisConnection(url);
    await probeRedis(redis, 'shop').finally(() => redis.close());
  } catch (error) {
    return error.message;
  }
}
