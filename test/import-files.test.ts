import { join } from 'node:path';
import { importEvents, importProducts } from '@bestboard/ingest';
import { listImports } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { withHistory } from './support/history.ts';
import { runCli, startShop } from './support/shop.ts';

const DAY = { period: 'DAILY', date: '2026-04-10' };
const pathOf = (name) => join(import.meta.dirname, 'files', name);

/** The headers of the files are those of real exports, and their rows are invented. */
async function emptyShop(config = undefined) {
  const shop = withHistory(await startShop({ timeZone: 'UTC', now: '2026-04-10T18:00:00Z', config }));
  const board = async (query = {}) => (await shop.scored({ ranking: 'SALES', ...DAY, ...query })).list;
  return {
    ...shop,
    board,
    sales: async (query = {}) => (await board(query)).map(({ productId, score }) => `${productId} ${score}`),
    events: (name, options = {}) => importEvents(shop.ledger, [pathOf(name)], options),
    orders: (name) => importEvents(shop.ledger, [pathOf(name)], { type: 'order' }),
    products: (name) => importProducts(shop.ledger, [pathOf(name)]),
    run: (name, ...flags) => runCli(shop.environment, 'import', 'events', pathOf(name), ...flags),
  };
}

test.each([
  ['shopify-orders.csv', 'Shopify orders', ['STOOL 50'], 'Oak stool'],
  ['amazon-orders.tsv', 'Amazon order report', ['PAN 60', 'POT 40'], 'Iron pan'],
  ['cafe24-orders.csv', 'Cafe24 orders', ['71 10000'], '면 양말'],
  ['ga4.ndjson', 'GA4 BigQuery export', ['MUG 10'], 'Mug'],
])('%s needs no flags, and counts once', async (name, format, sales, bestName) => {
  const shop = await emptyShop();
  expect(await shop.events(name)).toMatchObject({ rejected: 0, files: [{ format, suggestions: [] }] });
  expect(await shop.events(name)).toMatchObject({ accepted: 0, rejected: 0 });
  expect(await shop.sales()).toEqual(sales);
  expect((await shop.board())[0].product.name).toBe(bestName);
});

test.each([
  [['status-column.csv'], ['MUG 10']],
  [['line-total.csv'], ['KETTLE 90']],
  [['ship-date.csv'], ['KETTLE 30']],
  [['decimal-quantity.csv'], ['CHEESE 15', 'BREAD 8']],
  [
    ['edited-order-1.csv', 'edited-order-2.csv'],
    ['MUG 30', 'JUG 15'],
  ],
])('%j', async (names, sales) => {
  const shop = await emptyShop();
  for (const name of names)
    expect(await shop.orders(name)).toMatchObject({ rejected: 0, files: [{ suggestions: [] }] });
  expect(await shop.sales()).toEqual(sales);
});

test("GA4's views and carts count, in their category", async () => {
  const shop = await emptyShop();
  await shop.events('ga4.ndjson');
  expect(await shop.signalsOf('MUG')).toMatchObject({ views: 1, carts: 1, orders: 1 });
  expect(await shop.sales({ category: 'Kitchen' })).toEqual(['MUG 10']);
});

test("Shopify's sizes are one product, and an archived one is not listed", async () => {
  const shop = await emptyShop();
  expect(await shop.products('shopify-products.csv')).toMatchObject({ accepted: 4, rejected: 0 });
  await shop.orders('shopify-products-orders.csv');
  const hat = {
    score: 40,
    product: { name: 'Wool hat', price: 20, imageUrl: 'https://shop.example/h1.jpg' },
  };
  for (const category of [undefined, 'Apparel', 'Apparel/Hats'])
    expect(await shop.board({ category })).toMatchObject([hat]);
});

test("WooCommerce's lists of categories, prices and hidden products", async () => {
  const shop = await emptyShop();
  await shop.products('woo-products.csv');
  await shop.orders('cap-tie-orders.csv');
  for (const category of [undefined, 'Wear', 'Wear/Hats', 'Gifts'])
    expect(await shop.board({ category })).toMatchObject([
      { productId: 'CAP', score: 54, product: { price: 18 } },
    ]);
});

test("Magento's lists of categories", async () => {
  const shop = await emptyShop();
  await shop.products('magento-products.csv');
  await shop.orders('cap-tie-orders.csv');
  expect(await shop.sales({ category: 'Default Category/Gifts' })).toEqual(['CAP 54', 'TIE 30']);
});

test("a Merchant feed's availability", async () => {
  const shop = await emptyShop();
  await shop.products('merchant-feed.csv');
  await shop.orders('cap-tie-orders.csv');
  expect(await shop.board({ includeSoldOut: true })).toMatchObject([
    { productId: 'CAP', product: { soldOut: true } },
    { productId: 'TIE', product: { soldOut: false } },
  ]);
});

test('a configurable product and its child are one unit', async () => {
  const shop = await emptyShop();
  await shop.products('parent-child-products.csv');
  await shop.orders('parent-child-orders.csv');
  expect(await shop.sales({ algorithm: 'units' })).toEqual(['SHIRT 1']);
});

test('an order with no price anywhere is an order', async () => {
  const shop = await emptyShop();
  expect(await shop.events('retailrocket.csv')).toMatchObject({
    files: [{ notes: [expect.stringContaining('no prices')] }],
  });
  expect(await shop.signalsOf('50')).toMatchObject({ views: 1, orders: 1 });
});

test('another currency is rejected with advice, or converted', async () => {
  const shop = await emptyShop();
  expect(await shop.run('currency-column.csv', '--type', 'order')).toMatchObject({
    stderr: expect.stringMatching(/line 3: .*"exchangeRates": \{"JPY"/),
  });
  expect(await shop.sales()).toEqual(['COAT 200']);
  const converting = await emptyShop({ currency: 'USD', exchangeRates: { JPY: 0.0065 } });
  await converting.orders('currency-column.csv');
  expect(await converting.sales()).toEqual(['COAT 200', 'PIN 5.85']);
});

test('a file with no header is read with the flag that its message gives', async () => {
  const shop = await emptyShop();
  const { code, stderr } = await shop.run('no-header.csv');
  expect([code, stderr]).toEqual([1, expect.stringContaining('no header row')]);
  await shop.run('no-header.csv', ...stderr.split('Try: ')[1].trim().split(' '));
  expect([await shop.signalsOf('7001'), await shop.signalsOf('7002')]).toMatchObject([
    { views: 2 },
    { views: 1 },
  ]);
});

test('orders whose numbers would name their products store nothing', async () => {
  const shop = await emptyShop();
  expect(await shop.run('all-rejected.csv', '--type', 'order')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--map orderId=Name'),
  });
  expect(await shop.ledger.db.selectFrom('products').selectAll().execute()).toEqual([]);
  expect(await listImports(shop.ledger, 10)).toEqual([]);
});

test("one shopper's views do not lead a trend", async () => {
  const shop = await emptyShop();
  await shop.events('one-shopper-trend.csv');
  expect((await shop.board({ ranking: 'TRENDING' }))[0].productId).toBe('CROWD');
});
