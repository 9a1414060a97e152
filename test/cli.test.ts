import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { queryOn } from './support/faults.ts';
import { runCli, shopEnvironment, startShop, views } from './support/shop.ts';

test('top prints the same board with and without a server, and keeps names from steering the terminal', async () => {
  const shop = await startShop({ now: null });
  await shop.putProducts({ productId: 'bag', name: '\u001b[2J가방', categories: ['women'] });
  await shop.send(views('bag', 3), views('hat', 1));
  const running = await runCli(shop.environment, 'top');
  expect(running.stdout.split('\n').slice(2, 5)).toEqual([
    '#  move  product  name      score  viewers  likes  buyers',
    '1  new   bag       [2J가방    0.3        3      0       0',
    '2  new   hat                  0.1        1      0       0',
  ]);
  await shop.stop();
  expect(await runCli(shop.environment, 'top')).toEqual(running);
  const { stdout } = await runCli(
    shop.environment,
    'top',
    '--json',
    '--category',
    'women',
    '--algorithm',
    'log',
  );
  expect(JSON.parse(stdout)).toMatchObject({
    meta: { result: 'SUCCESS' },
    data: { variant: 'log', list: [{ productId: 'bag', score: 0.3 }] },
  });
});

test('the time zone is needed once, and then may not change', async () => {
  const environment = shopEnvironment();
  const unset = { ...environment, BESTBOARD_TIME_ZONE: '' };
  expect(await runCli(unset, 'verify')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('set BESTBOARD_TIME_ZONE'),
  });
  expect(await runCli(environment, 'verify')).toMatchObject({ code: 0 });
  expect(await runCli(unset, 'verify')).toMatchObject({ code: 0 });
  expect((await runCli({ ...environment, BESTBOARD_TIME_ZONE: 'UTC' }, 'verify')).stderr).toContain(
    'counted in Asia/Seoul',
  );
});

test('bad settings end a command with one line that names the cause', async () => {
  const environment = shopEnvironment();
  const config = join(environment.BESTBOARD_DATA_DIR, 'broken.json');
  writeFileSync(config, '{"retention": {"eventIdDay": 3}}');
  const nowhere = environment.BESTBOARD_DATA_DIR;
  for (const [change, cause] of [
    [{ BESTBOARD_CONFIG: config }, 'retention: unknown field "eventIdDay"'],
    [{ BESTBOARD_TIME_ZONE: 'Seoul' }, 'unknown time zone "Seoul"'],
    [{ PORT: 'http' }, 'PORT: must be a number'],
    [{ DATABASE_URL: `postgres:///shop?host=${nowhere}` }, 'PostgreSQL cannot be used'],
    [{ REDIS_URL: join(nowhere, 'redis.sock') }, 'Redis cannot be used'],
  ]) {
    const { code, stderr } = await runCli({ ...environment, ...change }, 'top');
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(cause)]]);
  }
});

test('keys are random, private and kept', async () => {
  const unkeyed = () =>
    shopEnvironment({ environment: { BESTBOARD_ADMIN_KEY: '', BESTBOARD_INGEST_KEY: '' } });
  const environment = unkeyed();
  const [first, second, other] = await Promise.all(
    [environment, environment, unkeyed()].map((each) => runCli(each, 'keys', 'admin')),
  );
  expect(first.stdout).toMatch(/^[0-9a-f]{48}\n$/);
  expect([second.stdout === first.stdout, other.stdout === first.stdout]).toEqual([true, false]);
  expect(statSync(join(environment.BESTBOARD_DATA_DIR, 'admin-key')).mode & 0o777).toBe(0o600);

  const newFolder = join(environment.BESTBOARD_DATA_DIR, 'new');
  await runCli({ ...environment, BESTBOARD_DATA_DIR: newFolder }, 'keys');
  expect(readFileSync(join(newFolder, '.gitignore'), 'utf8')).toBe('*\n');
});

test('a database from a newer bestboard is refused', async () => {
  const shop = await startShop();
  await queryOn(shop, 'insert into migrations select max(number) + 1 from migrations');
  expect(await runCli(shop.environment, 'top')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('upgrade bestboard'),
  });
});

test('a ranking may be typed in any case', async () => {
  const environment = shopEnvironment();
  expect((await runCli(environment, 'flags', 'off', 'sales')).stdout).toContain('SALES is switched off');
  expect((await runCli(environment, 'experiment', 'sales')).stdout).toContain('SALES has had no experiment');
});

test('a wrong argument points to the help, which names the settings', async () => {
  expect((await runCli({}, 'import', 'orders.csv')).stderr).toContain('"bestboard import --help"');
  expect((await runCli({}, 'serve', '--help')).stdout).toContain('HOST, PORT');
});
