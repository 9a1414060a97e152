import { startRedisCluster } from '@bestboard/testkit';
import { afterAll, expect, test } from 'vitest';
import { differencesIn, keysOf, redisAt } from './support/faults.ts';
import { startModelRun } from './support/model-run.ts';
import { runCli } from './support/shop.ts';

const cluster = await startRedisCluster();
afterAll(() => cluster.stop());

test('a three-node Redis Cluster gives the same boards, also after any node is killed', async () => {
  const { nodes } = cluster;
  const run = await startModelRun({ seed: 3, environment: { REDIS_URL: nodes[1].url } });
  const { shop } = run;
  await run.play(3000);
  await run.check({ isPublicToo: true });
  for (const { url } of nodes) expect(await keysOf(redisAt(url), shop, '*:board:*')).not.toEqual([]);

  for (const node of nodes) {
    await node.kill();
    await run.feed(300);
    await node.start();
    const redis = redisAt(node.url);
    await expect.poll(() => redis.cluster('INFO')).toContain('cluster_state:ok');
    await expect.poll(() => shop.scored()).toMatchObject({ stale: false });
    await run.check();
  }

  expect(await differencesIn(shop)).toEqual([]);
  for (const { url } of nodes)
    expect(await runCli({ ...shop.environment, REDIS_URL: url }, 'verify')).toMatchObject({ code: 0 });
});
