import { startUnleash } from '@bestboard/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { event, runCli, shopEnvironment, startShop, views } from './support/shop.ts';

const ORDER_BY = { people: ['seen', 'sold'], count: ['seen', 'sold'], log: ['sold', 'seen'] };

test('a flag in Unleash changes the served order, changes it back, and never mixes variants', async () => {
  const unleash = await startUnleash();
  onTestFinished(() => unleash.stop());
  const environment = {
    UNLEASH_URL: unleash.url,
    UNLEASH_API_TOKEN: unleash.apiToken,
    UNLEASH_ADMIN_TOKEN: unleash.adminToken,
  };
  const shop = await startShop({ environment });
  const cli = async (...args) => (await runCli(shop.environment, 'flags', ...args)).stdout;
  const toggle = async (state) => {
    const flag = `${unleash.url}/admin/projects/default/features/ranking-popularity/environments/development`;
    const headers = { authorization: unleash.adminToken };
    expect((await fetch(`${flag}/${state}`, { method: 'POST', headers })).status).toBe(200);
  };
  const pageFor = async (userId = '') => {
    const { variant, list } = await shop.get('/rankings', {}, { 'x-user-id': userId });
    return [variant, list.map(({ productId }) => productId)];
  };
  await shop.send(views('seen', 20), event('order', 'sold', { unitPrice: 1000 }));
  await expect.poll(pageFor).toEqual(['people', ORDER_BY.people]);

  expect(await cli('create')).toContain('Created ranking-popularity, ranking-sales');
  await cli('split', 'POPULARITY', 'log=100');
  await expect.poll(pageFor).toEqual(['log', ORDER_BY.log]);
  await toggle('off');
  await expect.poll(pageFor).toEqual(['people', ORDER_BY.people]);
  await toggle('on');
  await expect.poll(pageFor).toEqual(['log', ORDER_BY.log]);

  await cli('split', 'POPULARITY', 'count=50', 'log=50');
  await expect.poll(pageFor).toEqual(['people', ORDER_BY.people]);
  const askAll = () => Promise.all(Array.from({ length: 40 }, (_, n) => pageFor(`u${n}`)));
  const pages = await askAll();
  expect(Object.fromEntries(pages)).toEqual({ count: ORDER_BY.count, log: ORDER_BY.log });
  for (const [variant, ids] of pages) expect(ids).toEqual(ORDER_BY[variant]);
  expect(await askAll()).toEqual(pages);
  expect(await cli()).toMatch(/POPULARITY +ranking-popularity +experiment +count 50%, log 50%/);

  // The same name with other weights, on all history from the first request.
  await cli('split', 'POPULARITY', 'log=100', '--payload', 'log={"weights": {"views": 1}}');
  await expect.poll(async () => (await pageFor())[0]).toBe('log');
  expect(await pageFor()).toEqual(['log', ['seen']]);
  await cli('off', 'POPULARITY');
  await expect.poll(pageFor).toEqual(['people', ORDER_BY.people]);

  const refused = await runCli({ ...shop.environment, UNLEASH_API_TOKEN: 'wrong' }, 'flags');
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('refused UNLEASH_API_TOKEN') });
});

test('the flags command needs no Unleash, database or time zone, and names bad input', async () => {
  const { BESTBOARD_DATA_DIR } = shopEnvironment();
  const cli = (...args) => runCli({ BESTBOARD_DATA_DIR }, 'flags', ...args);
  expect((await cli('split', 'SALES', 'revenue=90', 'units=10')).code).toBe(0);
  expect((await cli()).stdout).toMatch(/SALES +ranking-sales +experiment +revenue 90%, units 10%/);
  expect(await cli('split', 'SALES', 'units')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('count=50'),
  });
  const stray = await cli('split', 'SALES', 'units=100', '--payload', 'mine={}');
  expect(stray).toMatchObject({ code: 1, stderr: expect.stringContaining("one of the split's variants") });
});
