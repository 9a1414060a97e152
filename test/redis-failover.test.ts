import { startRedisCluster, startRedisSentinels } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { differencesIn, proxyTo } from './support/faults.ts';
import { startModelRun } from './support/model-run.ts';
import { ownRedis, page, redisStatus, startSmallShop } from './support/redis.ts';
import { runCli, views } from './support/shop.ts';

const isPrimary = async (server) => (await server.command('ROLE'))[0] === 'master';
const untilFresh = (shop) => expect.poll(() => shop.scored()).toMatchObject({ stale: false });

/** The replica keeps what it has, and gets nothing more. */
async function cutOff(replica) {
  await replica.command('CONFIG', 'SET', 'masterauth', 'wrong');
  await replica.command('CLIENT', 'KILL', 'TYPE', 'master');
}

test('a demoted primary is left, though it keeps its connections open', async () => {
  const [first, second] = [await ownRedis(), await ownRedis()];
  const { password } = new URL(first.url);
  await second.command('ACL', 'SETUSER', 'default', `>${password}`);
  const proxy = await proxyTo(first.url);
  const shop = await startSmallShop({ REDIS_URL: proxy.url });

  await shop.scored({ period: 'WEEKLY' });
  await first.command('REPLICAOF', '127.0.0.1', new URL(second.url).port);
  // The address follows late, as one from DNS does. Until then the replica's boards serve.
  await expect.poll(async () => (await redisStatus(shop)).detail).toContain('READONLY');
  expect((await page(shop, { period: 'WEEKLY' })).ids).toEqual(['a', 'b']);
  expect(await runCli(shop.environment, 'rebuild')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/waits for Redis.*READONLY/),
  });
  proxy.redirect(second.url);

  await shop.send(views('c', 3));
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  expect(await page(shop, { includeSoldOut: true })).toEqual({ ids: ['c', 'a', 'b'], stale: false });
});

test('connections that go silent are replaced, the one that waits for readers too', async () => {
  const server = await ownRedis();
  const proxy = await proxyTo(server.url);
  const shop = await startSmallShop({ REDIS_URL: proxy.url });

  proxy.silence();
  await shop.send(views('c', 3));
  expect(await redisStatus(shop)).toMatchObject({
    state: 'down',
    detail: expect.stringMatching(/no answer/),
  });
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  await expect.poll(() => server.command('INFO', 'clients')).toContain('blocked_clients:2');
});

test('Sentinel leads to the new primary when the old one dies, though the first Sentinel is down', async () => {
  const { url, primary, replica, stop } = await startRedisSentinels();
  onTestFinished(() => stop());
  const gone = await ownRedis();
  await gone.kill();
  const shop = await startSmallShop({ REDIS_URL: url.replace('@', `@${new URL(gone.url).host},`) });

  await primary.kill();
  await shop.send(views('c', 3));
  await expect.poll(() => page(shop)).toEqual({ ids: ['c', 'a', 'b'], stale: false });
  expect(await isPrimary(replica)).toBe(true);
  expect(await differencesIn(shop)).toEqual([]);
});

test('a cluster fails over to a replica that missed writes, and from a primary that stays connected', async () => {
  const settings = { 'cluster-node-timeout': 1000, 'cluster-replica-validity-factor': 0 };
  const { url, nodes, replicas, stop } = await startRedisCluster({ withReplicas: true, settings });
  onTestFinished(() => stop());
  const run = await startModelRun({
    seed: 3,
    environment: { REDIS_URL: `${url},${new URL(nodes[2].url).host}` },
  });
  await run.feed(1000);
  await run.check();

  // The URL names this node first, so a new connection must go on to the next.
  const [[primary], [replica]] = [nodes, replicas];
  const offsetOf = async (node) => Number(/master_repl_offset:(\d+)/.exec(await node.command('INFO'))[1]);
  await cutOff(replica);
  await run.feed(1000);
  await run.check();
  expect(await offsetOf(primary)).toBeGreaterThan((await offsetOf(replica)) + 10_000);
  await primary.kill();
  await run.feed(300);
  await expect.poll(() => isPrimary(replica)).toBe(true);
  await expect.poll(async () => (await redisStatus(run.shop)).state).toBe('up');
  await untilFresh(run.shop);
  await run.check();

  await replicas[1].command('CLUSTER', 'FAILOVER', 'TAKEOVER');
  await run.feed(300);
  await expect.poll(() => isPrimary(nodes[1])).toBe(false);
  await expect.poll(async () => (await redisStatus(run.shop)).state).toBe('up');
  await run.check();
  expect(await differencesIn(run.shop)).toEqual([]);
});
