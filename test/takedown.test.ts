import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportProducts } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { differencesIn } from './support/faults.ts';
import { runCli, startShop, views } from './support/shop.ts';
import { toShopify, WITH_SHOPIFY } from './support/webhooks.ts';

const listedIn = async (shop) => (await shop.scores()).map(([productId]) => productId);

async function importProducts({ shop, environment }, csv) {
  const file = join(shop.folder, 'products.csv');
  writeFileSync(file, csv);
  expect(await runCli(environment, 'import', 'products', file)).toMatchObject({ code: 0 });
}

test('a takedown outlasts catalogue updates by every route, until it is lifted where it was made', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  await shop.send(views('7', 2), views('other', 1));
  await shop.admin('PATCH', '/products/7', { hidden: true });
  const update = { productId: '7', hidden: false };
  const routes = {
    http: () => shop.putProducts({ ...update, name: 'http' }),
    file: () => importProducts(shop, 'productId,name,hidden\n7,file,false\n'),
    stream: () => reportProducts(shop.ledger, [{ update: { ...update, name: 'stream' }, isDelisted: false }]),
    async shopify() {
      for (const status of ['draft', 'active'])
        await toShopify(shop, 'products/update', { id: 7, title: 'shopify', status });
    },
  };
  for (const [name, send] of Object.entries(routes)) {
    await send();
    expect((await shop.admin('GET', '/products?search=7')).products).toMatchObject([
      { hidden: true, product: { name } },
    ]);
    expect(await listedIn(shop), name).toEqual(['other']);
  }
  await shop.admin('PATCH', '/products/7', { soldOut: false });
  expect((await shop.call('GET', '/api/v1/products/7')).status).toBe(404);

  await shop.putProducts({ productId: '7', hidden: true });
  await shop.admin('PATCH', '/products/7', { hidden: false });
  expect(await listedIn(shop)).toEqual(['7', 'other']);
  // What the catalogue hid, the catalogue shows again.
  await shop.putProducts({ productId: '7', hidden: true });
  expect(await listedIn(shop)).toEqual(['other']);
  await shop.putProducts(update);
  expect(await listedIn(shop)).toEqual(['7', 'other']);
});

test('it outlasts the undoing of the import that listed the product', async () => {
  const shop = await startShop();
  await importProducts(shop, 'productId,name\n7,Tote\n');
  await shop.send(views('7', 2), views('other', 1));
  await shop.admin('PATCH', '/products/7', { hidden: true });
  expect(await runCli(shop.environment, 'import', 'undo', '1')).toMatchObject({ code: 0 });
  const replica = await startShop({ environment: shop.environment, roles: ['bff'] });
  expect([await listedIn(shop), await listedIn(replica)]).toEqual([['other'], ['other']]);
  expect((await replica.admin('GET', '/products')).products).toEqual([
    { productId: '7', product: null, hidden: true },
  ]);
  expect(await differencesIn(shop)).toEqual([]);
  await shop.admin('PATCH', '/products/7', { hidden: false });
  expect(await listedIn(shop)).toEqual(['7', 'other']);
});

test('a takedown is not undone by making the product a variant, and a variant cannot be taken down alone', async () => {
  const shop = await startShop();
  await shop.send(views('7', 2), views('small', 1));
  await shop.admin('PATCH', '/products/7', { hidden: true });
  const { rejected } = await shop.putProducts(
    { productId: 'group', variantIds: ['7'] },
    { productId: 'coat', variantIds: ['small'] },
  );
  expect(rejected).toMatchObject([{ index: 0, reason: expect.stringContaining('was hidden') }]);
  await expect(shop.admin('PATCH', '/products/small', { hidden: true })).rejects.toThrow(
    /is a variant.*coat/,
  );
  await expect.poll(() => listedIn(shop)).toEqual(['coat']);
});
