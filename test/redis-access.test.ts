import { mkdirSync, rmSync } from 'node:fs';
import { makeCertificate } from '@bestboard/local-stack';
import { scratchFolder, startRedisCluster, startRedisSentinels } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { differencesIn, keysOf, redisAt } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { startModelRun } from './support/model-run.ts';
import {
  causeAt,
  documentedRules,
  ownRedis,
  page,
  redisStatus,
  startSmallShop,
  urlWithRules,
} from './support/redis.ts';
import { runCli, startShop, views } from './support/shop.ts';

/** No INFO, no CONFIG, no channels and no other keys. */
const ORDINARY_RULES = '~bestboard:* resetchannels +@all -@dangerous';

test("the manual's permissions are enough, and the status names any that is missing", async () => {
  const server = await ownRedis();
  const REDIS_URL = `${await urlWithRules([server], documentedRules())}/2`;
  const run = await startModelRun({ environment: { REDIS_URL } });
  await run.play(1000);
  await run.check();
  expect(await differencesIn(run.shop)).toEqual([]);
  expect(await redisStatus(run.shop)).toEqual({ name: 'Redis', state: 'up' });
  expect(await server.command('ACL', 'LOG')).toEqual([]);

  await run.shop.stop();
  const optional = /^\+(info|select|bzpopmin|cluster\|slots|asking)$/;
  for (const rule of documentedRules().match(/\+\S+/g)) {
    if (optional.test(rule)) continue;
    await server.command('ACL', 'SETUSER', 'shop', `-${rule.slice(1)}`);
    expect(await causeAt(REDIS_URL), rule).toMatch(
      new RegExp(`^cannot be written: .*\\b${rule.slice(1)}\\b`, 'i'),
    );
    await server.command('ACL', 'SETUSER', 'shop', rule);
  }
});

test('with no INFO and no channels, a reader still wakes the ranker for a cold board', async () => {
  const server = await ownRedis();
  const shop = await startSmallShop({ REDIS_URL: await urlWithRules([server], ORDINARY_RULES) });
  const monitor = await redisAt(server.url).monitor();
  onTestFinished(() => monitor.disconnect());
  const commands = [];
  monitor.on('monitor', (_, [name, key]) => commands.push(`${name} ${key}`.toLowerCase()));

  expect(await page(shop, { includeSoldOut: true })).toEqual({ ids: ['a', 'b'], stale: false });
  const bell = `{popularity:all:all}:bell`;
  for (const name of ['zadd', 'bzpopmin'])
    await expect.poll(() => commands.some((line) => line.startsWith(name) && line.endsWith(bell))).toBe(true);
  expect((await server.command('ACL', 'LOG')).map((entry) => entry[entry.indexOf('object') + 1])).toEqual([
    'info',
  ]);
});

test('a Redis that may evict any key is refused, and if it will not say so, no evicted key makes a board wrong', async () => {
  const server = await ownRedis({ maxmemory: '200mb', 'maxmemory-policy': 'allkeys-lru' });
  expect(await causeAt(server.url)).toContain('noeviction');

  const shop = await startSmallShop({ REDIS_URL: await urlWithRules([server], ORDINARY_RULES) });
  const redis = redisAt(server.url);
  // The first is cut anew each time, as the lane is made again. The second is always warm.
  const queries = [{ includeSoldOut: true }, {}];
  const patterns = ['bucket:slot:*:viewers', 'board:DAILY:viewers*', 'buckets', 'boards', 'owned', 'state'];
  for (const [index, pattern] of patterns.entries()) {
    const evicted = () => keysOf(redis, shop, `{POPULARITY:ALL:ALL}:${pattern}`);
    await expect.poll(evicted).not.toEqual([]);
    await redis.del(await evicted());
    for (const query of queries)
      expect(await shop.scores(query), pattern).toEqual([
        ['a', (2 + index) / 10],
        ['b', 0.1],
      ]);
    await shop.send(views('a', 1));
    expect((await shop.scores())[0], pattern).toEqual(['a', (3 + index) / 10]);
  }
  expect(await differencesIn(shop)).toEqual([]);
});

test('the status and the metric tell each reason why Redis cannot be written', async () => {
  const server = await ownRedis({ 'enable-protected-configs': 'yes' });
  const other = await ownRedis();
  const shop = await startSmallShop({ REDIS_URL: await urlWithRules([server], ORDINARY_RULES) });
  const folder = scratchFolder();
  const set = (...settings) => server.command('CONFIG', 'SET', ...settings);
  const faults = [
    [/OOM.*maxmemory/, () => set('maxmemory', 1), () => set('maxmemory', 0)],
    [
      /READONLY/,
      () => server.command('REPLICAOF', '127.0.0.1', new URL(other.url).port),
      () => server.command('REPLICAOF', 'NO', 'ONE'),
    ],
    [
      /MISCONF/,
      async () => {
        await set('dir', folder, 'stop-writes-on-bgsave-error', 'yes');
        rmSync(folder, { recursive: true });
        await server.command('BGSAVE');
      },
      async () => {
        mkdirSync(folder);
        await set('dir', folder);
        await server.command('BGSAVE');
      },
    ],
    [/NOREPLICAS/, () => set('min-replicas-to-write', 1), () => set('min-replicas-to-write', 0)],
    [
      /NOPERM/,
      () => server.command('ACL', 'SETUSER', 'shop', 'resetkeys', '%R~bestboard:*'),
      () => server.command('ACL', 'SETUSER', 'shop', 'resetkeys', '~bestboard:*'),
    ],
  ];
  for (const [index, [cause, start, end]] of faults.entries()) {
    await start();
    await expect.poll(async () => (await redisStatus(shop)).detail).toMatch(cause);
    expect(await redisStatus(shop)).toMatchObject({
      state: 'down',
      detail: expect.stringMatching(/^cannot be written: /),
    });
    expect(await metricOf(shop, 'bestboard_dependency_up', 'Redis')).toBe(0);
    expect(await shop.call('GET', '/readyz')).toMatchObject({
      status: 200,
      data: { unwritable: expect.arrayContaining(['Redis']) },
    });
    expect((await shop.call('GET', '/readyz?role=ranker')).status).toBe(503);
    await shop.send(views('a', 1));
    await end();
    await expect.poll(() => metricOf(shop, 'bestboard_dependency_up', 'Redis')).toBe(1);
    expect((await shop.scores())[0]).toEqual(['a', (3 + index) / 10]);
  }
});

/** `bestboard top` on a shop with two products, in a process that trusts `certificateFile` alone. */
async function topAt(REDIS_URL, certificateFile) {
  const shop = await startShop({ now: null, roles: ['ingest'] });
  await shop.send(views('first', 2), views('second', 1));
  return runCli({ ...shop.environment, REDIS_URL, NODE_EXTRA_CA_CERTS: certificateFile }, 'top');
}
const BOARD = { code: 0, stdout: expect.stringMatching(/first.*second/s), stderr: '' };

test('a cluster over TLS works with no INFO, though its certificate has only a host name', async () => {
  const tls = await makeCertificate(scratchFolder(), 'DNS:localhost');
  const cluster = await startRedisCluster({ tls });
  onTestFinished(() => cluster.stop());
  const url = await urlWithRules(cluster.nodes, documentedRules().replace(' +info', ''));

  expect(await topAt(url, tls.certificateFile)).toMatchObject(BOARD);
  expect(await causeAt(url)).toMatch(/self-signed.*NODE_EXTRA_CA_CERTS/);
  // Trusting the URL's host for every node must not trust any certificate for the URL's host.
  expect(await topAt(url.replace('localhost', '127.0.0.1'), tls.certificateFile)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not match'),
  });
});

test('Sentinel works over TLS, with a user of its own', async () => {
  const tls = await makeCertificate(scratchFolder(), 'DNS:localhost');
  const { url, sentinel, stop } = await startRedisSentinels({ tls });
  onTestFinished(() => stop());
  await urlWithRules([sentinel], '+sentinel|get-master-addr-by-name +subscribe &+switch-master');
  const asUser = url.replace(/\?.*/, '?sentinel_username=shop&sentinel_password=secret');
  expect(await topAt(asUser, tls.certificateFile)).toMatchObject(BOARD);
});

test('a URL that cannot work is told why, with no password in the message', async () => {
  const { url, primary, sentinel, stop } = await startRedisSentinels();
  onTestFinished(() => stop());
  expect(await causeAt(url.replace('/shop', '/shop/3'))).toBeUndefined();
  expect(await primary.command('INFO', 'keyspace')).not.toContain('db0');
  for (const [wrong, cause] of [
    [`${url}x`, /sentinel.*WRONGPASS/i],
    [url.replace('@', 'x@'), /WRONGPASS/],
    [url.replace('/shop', '/other'), /no primary named "other"/],
    [url.replace('/shop', ''), /lacks the primary's name/],
    [url.replace('sentinel_password', 'sentinelPassword'), /no parameter but sentinel_username/],
    [`${url}&sentinel_tls=yes`, /true or false/],
    ...['%zz', '#a', '/a'].flatMap((odd) =>
      [url, primary.url].map((each) => [each.replace('@', `${odd}@`), /percent-encoded/]),
    ),
    [`${primary.url}/99`, /database 99 cannot be selected/],
    [sentinel.url, /is a Sentinel.*redis\+sentinel:/],
    [primary.url.replace(/\/\/.*@/, '//'), /needs a password/],
  ]) {
    const message = await causeAt(wrong);
    expect(message).toMatch(cause);
    for (const server of [primary, sentinel]) expect(message).not.toContain(new URL(server.url).password);
  }
});
