import { openShop, startPlatform } from '@bestboard/cli';
import { createClient } from '@bestboard/client';
import { createKey } from '@bestboard/ledger';
import { controlPostgres } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { postgresOf } from './support/faults.ts';
import { ADMIN_KEY, apiAt, INGEST_KEY, runCli, shopEnvironment, startShop, views } from './support/shop.ts';

const STATUS = '/api/v1/admin/status';
const statusOf = async (server, path, key) => (await server.call('GET', path, { key })).status;

test('a key works on every server at once, is stored as a hash, and stops on all when it is revoked', async () => {
  const shop = await startShop();
  const servers = [shop, await startShop({ roles: ['ingest'], environment: shop.environment })];
  const keys = (...args) => runCli(shop.environment, 'keys', ...args);
  const statuses = (key) => Promise.all(servers.map((server) => statusOf(server, STATUS, key)));

  const { stdout } = await keys('create', '민지', '--role', 'merchandiser');
  expect(stdout).toMatch(/^bbk_[0-9a-f]{48}\n$/);
  const key = stdout.trim();
  expect(await statuses(key)).toEqual([200, 200]);
  expect(await statuses(await createKey(shop.ledger, 'prometheus', 'metrics'))).toEqual([200, 200]);
  const listed = (await keys('list')).stdout;
  expect(listed).toMatch(/built-in-admin +admin\n.*민지 +merchandiser +20/s);
  const postgres = await postgresOf(shop.environment);
  const { rows } = await postgres.query('select * from api_keys, audit');
  expect(JSON.stringify(rows) + listed).not.toContain(key.slice(4));

  // No writer can hold a revocation up.
  await postgres.query('begin; select from ledger_head for update');
  expect((await keys('revoke', '민지')).code).toBe(0);
  await expect.poll(() => statuses(key)).toEqual([401, 401]);
  await postgres.query('commit');
  expect(await shop.call('GET', '/api/v1/rankings', { key })).toMatchObject({
    status: 401,
    meta: { message: expect.stringContaining('revoked') },
  });
  const again = (await keys('create', '민지', '--role', 'admin')).stdout.trim();
  expect([await statuses(again), await statuses(key)]).toEqual([
    [200, 200],
    [401, 401],
  ]);

  expect((await keys('revoke', 'built-in-admin')).code).toBe(0);
  await expect.poll(() => statuses(ADMIN_KEY)).toEqual([401, 401]);
  expect(await statusOf(shop, '/api/v1/rankings', INGEST_KEY)).toBe(200);
  expect(JSON.parse((await keys('list', '--json')).stdout).map(({ name }) => name)).toEqual([
    'built-in-ingest',
    'prometheus',
    '민지',
  ]);
});

test('a mistake makes no key, and names its cause', async () => {
  const { environment, ledger } = await startShop({ roles: [] });
  await createKey(ledger, 'taken', 'read');
  for (const [args, cause] of [
    [['create', 'taken', '--role', 'admin'], 'already a key named "taken"'],
    [['create', 'command-line', '--role', 'admin'], "is bestboard's own"],
    [['create', 'two words', '--role', 'read'], 'a letter or digit'],
    [['create', 'new', '--role', 'owner'], 'read, ingest, metrics, merchandiser, admin'],
    [['create', 'new'], '--role'],
    [['revoke', 'nobody'], 'no key named "nobody"'],
  ])
    expect(await runCli(environment, 'keys', ...args)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
});

test('keys go on working while PostgreSQL is down, and the kill switch is audited once it is back', async () => {
  const postgres = await controlPostgres();
  onTestFinished(() => postgres.stop());
  const shop = await startShop({
    roles: ['ingest', 'bff'],
    environment: { DATABASE_URL: postgres.url },
    config: { public: { places: 1 } },
  });
  const ranker = await startShop({ roles: ['ranker'], environment: shop.environment });
  await shop.send(views('a', 2), views('b', 1));
  const readKey = await createKey(shop.ledger, 'storefront', 'read');
  const rankOfB = async (options) => (await createClient({ url: shop.url, ...options }).rank('b')).rank;
  await expect.poll(() => Promise.all([{ readKey }, {}].map(rankOfB))).toEqual([2, null]);
  await ranker.stop();

  await postgres.kill();
  expect(await runCli(shop.environment, 'flags', 'off', 'SALES')).toEqual({
    code: 0,
    stdout: expect.stringContaining('SALES is switched off'),
    stderr: expect.stringContaining('has not taken its audit entry'),
  });
  // This one has the server try to read the keys again, and fail.
  expect(await statusOf(shop, '/api/v1/rankings', 'bbk_unknown')).toBe(401);
  expect(await Promise.all([{ readKey }, { readKey: INGEST_KEY }, {}].map(rankOfB))).toEqual([2, 2, null]);

  await postgres.start();
  const actions = () =>
    shop.ledger.db
      .selectFrom('audit')
      .select('action')
      .orderBy('audit_id')
      .execute()
      .catch(() => []);
  await expect.poll(actions).toEqual([{ action: 'key.create' }, { action: 'flags.off' }]);
});

test("where the demo is the only shop, the keys are the demo's", async () => {
  const environment = shopEnvironment({ environment: { BESTBOARD_ADMIN_KEY: '', BESTBOARD_INGEST_KEY: '' } });
  const start = async (demo) => {
    const shop = await openShop({ environment, demo });
    onTestFinished(() => shop.close());
    return apiAt((await startPlatform(shop, [])).url);
  };
  const keyBy = async (...args) => (await runCli(environment, 'keys', ...args)).stdout.trim();
  const demo = await start(true);
  const demoKeys = [await keyBy('admin'), await keyBy('create', 'me', '--role', 'admin')];
  for (const key of demoKeys) expect(await statusOf(demo, STATUS, key)).toBe(200);
  expect(await keyBy()).toBe(await keyBy('--demo'));

  const own = await start(false);
  expect(await statusOf(own, STATUS, await keyBy('admin'))).toBe(200);
  for (const key of demoKeys) expect(await statusOf(own, STATUS, key)).toBe(401);
  expect(await keyBy('list', '--demo')).toMatch(/\nme +admin/);
});
