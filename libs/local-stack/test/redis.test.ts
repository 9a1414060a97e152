import { copyFileSync } from 'node:fs';
import { controlRedis, startRedisCluster } from '@bestboard/testkit';
import { Cluster } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { redisCall } from './clients.ts';

test('a Redis on TCP needs its password, and comes back from an old snapshot', async () => {
  const redis = await controlRedis({ tcp: true });
  onTestFinished(redis.stop);
  await expect(redisCall(`redis://${new URL(redis.url).host}`, 'GET', 'key')).rejects.toThrow(/NOAUTH/);
  await redisCall(redis.url, 'SET', 'key', 'old');
  await redisCall(redis.url, 'SAVE');
  copyFileSync(redis.snapshotPath, `${redis.snapshotPath}.old`);
  await redisCall(redis.url, 'SET', 'key', 'new');
  await redisCall(redis.url, 'SAVE');
  await redis.kill();
  await expect(redisCall(redis.url, 'PING')).rejects.toThrow();
  copyFileSync(`${redis.snapshotPath}.old`, redis.snapshotPath);
  await redis.start();
  expect(await redisCall(redis.url, 'GET', 'key')).toBe('old');
});

test('a cluster spreads keys over its three nodes', async () => {
  const { nodes, password, stop } = await startRedisCluster();
  onTestFinished(stop);
  const cluster = new Cluster(
    nodes.map(({ host, port }) => ({ host, port })),
    { redisOptions: { password } },
  );
  onTestFinished(() => cluster.disconnect());
  // Slots 15495, 3300 and 7365.
  for (const key of ['a', 'b', 'c']) await cluster.set(key, key);
  expect(await Promise.all(nodes.map(({ url }) => redisCall(url, 'KEYS', '*')))).toEqual([
    ['b'],
    ['c'],
    ['a'],
  ]);
});
