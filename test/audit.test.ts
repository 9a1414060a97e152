import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postgresOf } from './support/faults.ts';
import { runCli, startShop } from './support/shop.ts';

const SHOPPER = 'shopper-4711';

test('every change is in the trail, by its key, and no shopper id is', async () => {
  const shop = await startShop({ now: null });
  const cli = async (...args) => {
    const { code, stdout, stderr } = await runCli(shop.environment, ...args);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };
  const key = await cli('keys', 'create', 'minji', '--role', 'admin');
  const byMinji = (method, path, body) => shop.call(method, `/api/v1/admin${path}`, { key, body });
  const file = join(shop.shop.folder, `${SHOPPER}.csv`);
  writeFileSync(file, 'productId,name\np,Tote\n');
  const note = `as ${SHOPPER} asked`;

  await cli('import', 'products', file, '--dry-run');
  await cli('import', 'products', file);
  await byMinji('POST', '/pins', { productId: 'p', place: 2, endsAt: '2099-01-01', note });
  await byMinji('POST', '/pins', { productId: 'unknown', place: 2, endsAt: '2099-01-01' });
  await shop.admin('DELETE', '/pins/1');
  await byMinji('PATCH', '/products/p', { hidden: true });
  await byMinji('POST', '/exclusions?dryRun=true', { shoppers: [SHOPPER] });
  await byMinji('POST', '/exclusions', { shoppers: [SHOPPER], types: ['view'], note });
  await cli('exclude', 'undo', '1');
  await cli('exclude', '--shopper', SHOPPER, '--note', note);
  await byMinji('DELETE', `/shoppers/${SHOPPER}`);
  await cli('import', 'undo', '1');
  await cli('flags', 'split', 'SALES', 'revenue=90', 'units=10');
  await cli('flags', 'off', 'SALES');
  await cli('rebuild');
  await cli('keys', 'revoke', 'minji');

  const { list, next } = await shop.admin('GET', '/audit');
  expect(list.toReversed().map(({ key, action, details }) => [key, action, details])).toMatchObject([
    ['command-line', 'key.create', { name: 'minji', role: 'admin' }],
    ['command-line', 'import.start', { importId: 1, kind: 'products', fileCount: 1 }],
    ['minji', 'pin.create', { pinId: 1, productId: 'p', place: 2 }],
    ['built-in-admin', 'pin.remove', { pinId: 1, productId: 'p' }],
    ['minji', 'product.update', { productId: 'p', hidden: true }],
    ['minji', 'exclusion.create', { exclusionId: 1, shopperCount: 1, types: ['view'] }],
    ['command-line', 'exclusion.lift', { exclusionId: 1 }],
    ['command-line', 'exclusion.create', { exclusionId: 2 }],
    ['minji', 'shopper.erase', {}],
    ['command-line', 'import.undo', { importId: 1 }],
    [
      'command-line',
      'flags.split',
      { ranking: 'SALES', shares: [{ name: 'revenue', percent: 90 }, { name: 'units' }] },
    ],
    ['command-line', 'flags.off', { ranking: 'SALES' }],
    ['command-line', 'boards.rebuild', {}],
    ['command-line', 'key.revoke', { name: 'minji' }],
  ]);
  expect(next).toBeNull();
  const { rows } = await (await postgresOf(shop.environment)).query('select * from audit');
  expect(JSON.stringify(rows)).not.toContain(SHOPPER);

  const first = await shop.admin('GET', '/audit?size=10');
  const rest = JSON.parse(await cli('audit', '--json', '--before', String(first.next))).data;
  expect([...first.list, ...rest.list]).toEqual(list);
  expect(await cli('audit', '--size', '1')).toMatch(/command-line +key.revoke +name="minji"\n\nFor older/);
});

test('a change whose entry cannot be stored is not made', async () => {
  const shop = await startShop({ environment: { BESTBOARD_LOG_LEVEL: 'silent' } });
  await shop.putProducts({ productId: 'p' });
  await (await postgresOf(shop.environment)).query('alter table audit add check (false)');
  await expect(shop.admin('PATCH', '/products/p', { hidden: true })).rejects.toThrow();
  expect((await shop.admin('GET', '/products')).products).toMatchObject([{ hidden: false }]);
});

test('the kill switch ends while PostgreSQL does not answer, and its entry is entered once', async () => {
  const shop = await startShop({ roles: [] });
  await shop.stop();
  const postgres = await postgresOf(shop.environment);
  await postgres.query('begin; lock table audit');
  expect(await runCli(shop.environment, 'flags', 'off', 'SALES')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('It waits in'),
  });
  await postgres.query('commit');
  const { data } = JSON.parse((await runCli(shop.environment, 'audit', '--json')).stdout);
  expect(data.list).toMatchObject([{ action: 'flags.off' }]);
  expect(readdirSync(join(shop.shop.folder, 'audit-outbox'))).toEqual([]);
});
