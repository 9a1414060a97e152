import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, run } from '@bestboard/local-stack';
import { controlRedis, scratchFolder, testServers } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import {
  ownPostgres,
  plainRoleEnvironment,
  postgresOf,
  proxyTo,
  queryOn,
  startRole,
} from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { apiAt, INGEST_KEY, runCli, shopEnvironment, startShop, views } from './support/shop.ts';

/** Deadlines are waited out here, and a busy machine must not be what fails the test. */
const patiently = (read) => expect.poll(read, { timeout: 90_000, interval: 100 });
const postgresState = async (shop) => (await shop.admin('GET', '/status')).dependencies[0];
const readiness = async (shop, query = '') => (await shop.call('GET', `/readyz${query}`)).status;
const WAITERS =
  'select pid from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))';
const waitersIn = async (client) => (await client.query(WAITERS)).rowCount;

test('connections that go silent are given up, even one that waits for the lock, while a slow statement is not', async () => {
  const proxy = await proxyTo(testServers().databaseUrl);
  const shop = await startShop({ environment: { DATABASE_URL: proxy.url } });
  const bystander = await startShop({ roles: [] });
  const slow = queryOn(bystander, 'select true as ended from pg_sleep(15)');
  await shop.send(views('a', 10));
  await expect.poll(() => shop.ids()).toEqual(['a']);

  const client = await postgresOf({ ...shop.environment, DATABASE_URL: testServers().databaseUrl });
  await client.query('begin; select from ledger_head for update');
  const events = views('b', 20);
  const unanswered = shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: events });
  await expect.poll(() => waitersIn(client)).toBeGreaterThan(0);
  const { rows: waiting } = await client.query(WAITERS);
  proxy.silence();

  // Its place in the queue goes too, or each silent waiter would hold the lock in turn.
  expect((await unanswered).status).toBe(503);
  const silentPids = waiting.map(({ pid }) => pid);
  await expect
    .poll(async () => (await client.query('select from pg_locks where pid = any($1)', [silentPids])).rowCount)
    .toBe(0);
  await client.query('commit');
  await patiently(() => shop.send(events)).toMatchObject({ accepted: 20 });
  await patiently(() => shop.get('/rankings')).toMatchObject({
    stale: false,
    list: [{ productId: 'b' }, {}],
  });
  expect((await slow).rows).toEqual([{ ended: true }]);
});

test('while PostgreSQL is silent, health checks say so, and SIGTERM ends each role cleanly', async () => {
  const proxy = await proxyTo(testServers().databaseUrl);
  const environment = shopEnvironment({ environment: { DATABASE_URL: proxy.url } });
  const processes = await Promise.all(
    ['ingest', 'ranker', 'bff'].map((role) => startRole(role, environment)),
  );
  const [ingest, ranker, bff] = processes.map(({ url }) => apiAt(url));
  await expect
    .poll(() => Promise.all([ingest, ranker, bff].map((api) => readiness(api))))
    .toEqual([200, 200, 200]);

  proxy.silence(true);
  await expect.poll(() => Promise.all([ingest, ranker].map((api) => readiness(api)))).toEqual([503, 503]);
  expect(await postgresState(ingest)).toMatchObject({ state: 'down' });
  expect(await Promise.all(processes.map((each) => each.end('SIGTERM')))).toEqual([0, 0, 0]);
});

test('a process that freezes in the middle of a write loses the lock to a healthy one', async () => {
  const shop = await startShop({ now: null, environment: await plainRoleEnvironment() });
  const frozen = await startRole('ingest', shop.environment);
  const api = apiAt(frozen.url);
  expect(await readiness(api)).toBe(200);
  const client = await postgresOf(shop.environment);
  await client.query('begin; select from ledger_head for update');
  const events = views('a', 10);
  const interrupted = [api.send(events), api.putProducts({ productId: 'a' })].map((each) =>
    each.catch(String),
  );
  // The healthy process may wait too, and a newcomer can take a freed lock before a waiter has woken.
  const frozenOnes = async (condition) => {
    const text = `select from pg_stat_activity
      where usename = current_user and application_name <> current_setting('application_name') and ${condition}`;
    return (await queryOn(shop, text)).rows.length;
  };
  await expect.poll(() => frozenOnes("wait_event_type = 'Lock'")).toBe(interrupted.length);
  frozen.signal('SIGSTOP');
  await client.query('commit');
  await expect.poll(() => frozenOnes('backend_xid = (select xmax from ledger_head)')).toBe(1);

  // Waiting for the lock ends in a 503 after 25 s, before the server would end the frozen transaction by itself.
  expect((await shop.send(views('b', 20))).accepted).toBe(20);
  frozen.signal('SIGCONT');
  expect((await Promise.all(interrupted))[0]).toContain('safe to send again');
  await expect.poll(() => api.send(events)).toMatchObject({ accepted: 10 });
  expect(await shop.scores()).toEqual(Object.entries({ b: 2, a: 1 }));
});

test('a leader that cannot move the boards hands over to one that can', async () => {
  const redis = await controlRedis({ tcp: true });
  onTestFinished(() => redis.stop());
  const proxy = await proxyTo(redis.url);
  const leader = await startShop({ environment: { REDIS_URL: proxy.url }, roles: ['ranker'] });
  for (const pipeline of ['POPULARITY', 'SALES'])
    await expect.poll(() => metricOf(leader, 'bestboard_ranker_leading', pipeline)).toBe(1);
  const standby = await startShop({
    environment: { ...leader.environment, REDIS_URL: redis.url },
  });
  await standby.scored();
  proxy.silence(true);
  await standby.send(views('a', 10));
  await patiently(() => standby.get('/rankings')).toMatchObject({ stale: false, list: [{ productId: 'a' }] });
});

test('a PostgreSQL that answers but takes no writes is reported, and boards are still served', async () => {
  const postgres = await ownPostgres();
  const shop = await startShop({ environment: { DATABASE_URL: postgres.url } });
  await shop.send(views('a', 10));
  const expectUnwritable = async (cause) => {
    await expect
      .poll(() => postgresState(shop))
      .toMatchObject({ state: 'down', detail: expect.stringMatching(cause) });
    expect(await metricOf(shop, 'bestboard_dependency_up', 'PostgreSQL')).toBe(0);
    expect(await readiness(shop, '?role=ingest')).toBe(503);
    await expect
      .poll(async () => (await shop.call('GET', '/readyz')).data?.unwritable)
      .toEqual(['PostgreSQL']);
    await expect.poll(() => shop.scores()).toEqual([['a', 1]]);
  };

  // As on a disk that is full or read-only, no new file can be made.
  const spillFolder = join(postgres.dataFolder, 'base/pgsql_tmp');
  mkdirSync(spillFolder, { recursive: true });
  chmodSync(spillFolder, 0o500);
  await expectUnwritable(/^cannot be written: could not create temporary file/);
  chmodSync(spillFolder, 0o777);
  await expect.poll(() => readiness(shop, '?role=ingest')).toBe(200);

  await postgres.stop();
  writeFileSync(join(postgres.dataFolder, 'postgresql.auto.conf'), 'default_transaction_read_only = on');
  await postgres.start();
  await expectUnwritable(/^cannot be written: .*read-only/);
  const refusal = await shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: views('b', 1) });
  expect(refusal.status).toBe(503);
});

test("a private authority's certificate is refused with the remedies, and each of them works", async () => {
  const dataDir = scratchFolder();
  const port = await freePort();
  const plain = await ownPostgres({ dataDir });
  await plain.stop();
  const names = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  const files = ['-keyout', 'server.key', '-out', 'server.crt'];
  await run('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...names, ...files], {
    cwd: plain.dataFolder,
  });
  await run('chown', ['--reference=.', 'server.key', 'server.crt'], { cwd: plain.dataFolder });
  const authority = join(dataDir, 'authority.pem');
  writeFileSync(authority, readFileSync(join(plain.dataFolder, 'server.crt')));
  await ownPostgres({ dataDir, settings: { ssl: 'on', listen_addresses: '127.0.0.1', port } });

  const listImports = (host, query) =>
    runCli(
      shopEnvironment({
        environment: { DATABASE_URL: `postgresql://bestboard@${host}:${port}/postgres?${query}` },
      }),
      'import',
      'list',
    );
  const root = `sslrootcert=${authority}`;
  expect((await listImports('localhost', 'sslmode=require')).stderr).toMatch(
    /sslrootcert=.*sslmode=no-verify/,
  );
  const authorityOnly = 'sslmode=verify-ca&uselibpqcompat=true';
  expect((await listImports('127.0.0.1', `sslmode=require&${root}`)).stderr).toContain(authorityOnly);
  const remedies = [
    ['localhost', `sslmode=require&${root}`],
    ['localhost', 'sslmode=no-verify'],
    ['127.0.0.1', `${authorityOnly}&${root}`],
  ];
  for (const [host, query] of remedies) expect(await listImports(host, query)).toMatchObject({ code: 0 });
});
