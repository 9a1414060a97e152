import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { INGEST_KEY, startShop, views } from './support/shop.ts';
import {
  CAP,
  order,
  REVENUE,
  receipt,
  refund,
  SHOPIFY_PATH,
  TOTE,
  toSegment,
  toShopify,
  track,
  UNITS,
  WITH_SHOPIFY,
} from './support/webhooks.ts';

const cancelled = (id) => order(id, { cancelled_at: '2026-04-10T02:10:00-04:00' });

test('counts an order once, with exact ids and net of discounts', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  expect((await toShopify(shop, 'orders/create', order(TOTE))).data).toEqual(receipt({ accepted: 1 }));
  expect((await toShopify(shop, 'orders/paid', order(TOTE))).data).toEqual(receipt({ duplicates: 1 }));
  await toShopify(shop, 'orders/create', order(2, { processed_at: '2025-01-01T00:00:00Z' }));
  expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ [TOTE]: 50, [CAP]: 15.5 });
  await toShopify(shop, 'orders/create', order(CAP));
  expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ [TOTE]: 100, [CAP]: 31 });
});

test('refunds and cancels come off once, in any order', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  for (const [topic, payload] of [
    ['refunds/create', refund(11, 1, 1)],
    ['orders/create', order(1)],
    ['refunds/create', refund(11, 1, 1)],
    ['refunds/create', refund(12, 1)],
    ['orders/cancelled', order(1)],
    ['orders/cancelled', cancelled(2)],
    ['orders/create', order(2)],
    ['refunds/create', refund(21, 2, 3)],
    ['orders/create', cancelled(3)],
  ]) {
    expect((await toShopify(shop, topic, payload)).data.rejected).toEqual([]);
  }
  expect(Object.fromEntries(await shop.scores(UNITS))).toEqual({ [TOTE]: 2, [CAP]: 1 });
});

test('answers 200 to what it cannot use, and keeps only known fields', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  for (const reply of [
    await toShopify(shop, 'orders/create', order(1, { test: true })),
    await toShopify(shop, 'orders/create', order(2), { headers: { 'x-shopify-test': 'true' } }),
    await toShopify(shop, 'customers/update', { id: 1 }),
  ]) {
    expect([reply.status, reply.data]).toEqual([200, receipt({ ignored: 1 })]);
  }
  for (const payload of ['<order>private</order>', '['.repeat(100_000), order(3, { line_items: null })]) {
    expect((await toShopify(shop, 'orders/create', payload)).status).toBe(200);
  }
  expect(await shop.scores()).toEqual([]);
  const { rejects } = await shop.admin('GET', '/rejects');
  expect(rejects.map(({ source, reason }) => `${source} ${reason}`).sort()).toEqual([
    'shopify orders/create: line_items: expected array, not null',
    ...Array(2).fill("shopify orders/create: the body is not valid JSON; set the webhook's format to JSON"),
  ]);

  await toShopify(shop, 'orders/create', order(4));
  const schema = shop.environment.BESTBOARD_SCHEMA;
  const { rows } = await sql`select schema_to_xml(${schema}, true, false, '')::text as dump`.execute(
    shop.ledger.db,
  );
  expect(rows[0].dump).toContain(TOTE);
  expect(rows[0].dump).not.toContain('private');
});

test('is off without a secret, and refuses a wrong signature', async () => {
  const off = await toShopify(await startShop(), 'orders/create', order(1), { secret: '' });
  expect([off.status, off.meta.message]).toEqual([404, expect.stringContaining('BESTBOARD_SHOPIFY_SECRET')]);
  const shop = await startShop(WITH_SHOPIFY);
  for (const options of [{ secret: 'other' }, { headers: { 'x-shopify-hmac-sha256': 'short' } }]) {
    expect((await toShopify(shop, 'orders/create', order(1), options)).status).toBe(401);
  }
  expect((await shop.call('POST', SHOPIFY_PATH, { key: INGEST_KEY, body: order(1) })).status).toBe(401);
  expect(await shop.scores()).toEqual([]);
});

const line = (id, price, quantity, current_quantity = quantity) => ({
  id,
  product_id: TOTE,
  price,
  quantity,
  current_quantity,
});
const refundOf = (id, refunded, quantity = 1) => ({
  id,
  order_id: 1,
  created_at: '2026-04-10T02:20:00-04:00',
  refund_line_items: [{ line_item_id: refunded.id, quantity, line_item: refunded }],
});
const version = (minute, line_items, refunds = []) =>
  order(1, { updated_at: `2026-04-10T02:${minute}:00-04:00`, line_items, refunds });
const totalsOf = async (shop) =>
  [...(await shop.scores(UNITS)), ...(await shop.scores(REVENUE))].map(([, score]) => score);
const permutations = (list) =>
  list.length === 0
    ? [[]]
    : list.flatMap((first, at) => permutations(list.toSpliced(at, 1)).map((rest) => [first, ...rest]));

const [SMALL, LARGE] = [line(11, '20.00', 2), line(12, '25.00', 1)];
const SWAP = refundOf(7, SMALL);
const CREATED = ['orders/create', version(10, [SMALL])];
const SWAPPED = ['orders/updated', version(20, [line(11, '20.00', 2, 1), LARGE], [SWAP])];

test.each(permutations([CREATED, SWAPPED, ['refunds/create', SWAP]]))(
  'a size swap keeps its unit, at the new price, in any order of delivery (%#)',
  async (...deliveries) => {
    const shop = await startShop(WITH_SHOPIFY);
    for (const [topic, payload] of [...deliveries, ...deliveries]) await toShopify(shop, topic, payload);
    expect(await totalsOf(shop)).toEqual([2, 45]);
  },
);

test('an exchange counts before its refund is booked, and an edit with none', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  await toShopify(shop, 'orders/create', version(10, [SMALL]));
  await toShopify(shop, 'orders/updated', version(15, [line(11, '20.00', 2, 1), LARGE]));
  expect(await totalsOf(shop)).toEqual([2, 45]);
  await toShopify(shop, 'orders/updated', SWAPPED[1]);
  expect(await totalsOf(shop)).toEqual([2, 45]);
  await toShopify(
    shop,
    'orders/updated',
    version(25, [line(11, '20.00', 4, 3), line(12, '25.00', 1, 0)], [SWAP]),
  );
  expect(await totalsOf(shop)).toEqual([3, 60]);
});

test('an update counts an unpaid order only if its creation was delivered', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  const unpaid = (minute, lines) => ({ ...version(minute, lines), financial_status: 'pending' });
  expect((await toShopify(shop, 'orders/updated', unpaid(10, [SMALL]))).data).toEqual(
    receipt({ ignored: 1 }),
  );
  await toShopify(shop, 'orders/create', unpaid(10, [SMALL]));
  await toShopify(shop, 'orders/updated', unpaid(20, [SMALL, LARGE]));
  expect(await totalsOf(shop)).toEqual([3, 65]);
});

test('an order counts for nothing while it is voided, expired or refunded in full, and once it is deleted', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  const totalsAfter = async (topic, minute, financial_status) => {
    await toShopify(shop, topic, { ...version(minute, [SMALL]), financial_status });
    return totalsOf(shop);
  };
  expect(await totalsAfter('orders/updated', 11, 'voided')).toEqual([]);
  expect(await totalsAfter('orders/create', 10, 'authorized')).toEqual([]);
  for (const [at, status] of ['voided', 'expired', 'refunded'].entries()) {
    expect(await totalsAfter('orders/updated', 20 + 2 * at, 'partially_refunded')).toEqual([2, 40]);
    expect(await totalsAfter('orders/updated', 21 + 2 * at, status)).toEqual([]);
  }
  expect(await totalsAfter('orders/paid', 30, 'paid')).toEqual([2, 40]);
  await toShopify(shop, 'orders/delete', { id: 1 });
  expect(await totalsOf(shop)).toEqual([]);
});

test('a line whose product has been deleted can still be refunded and edited', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  const nameless = (each) => ({ ...each, product_id: null });
  const refunded = refundOf(7, nameless(SMALL));
  await toShopify(shop, 'orders/create', version(10, [SMALL, LARGE]));
  await toShopify(shop, 'refunds/create', refunded);
  expect(await totalsOf(shop)).toEqual([2, 45]);
  const lines = [line(11, '20.00', 2, 1), line(12, '25.00', 1, 0)].map(nameless);
  await toShopify(shop, 'orders/updated', version(20, lines, [refunded]));
  expect(await totalsOf(shop)).toEqual([1, 20]);
});

test('gift cards do not count, and another currency is converted', async () => {
  const shop = await startShop({ ...WITH_SHOPIFY, config: { currency: 'USD', exchangeRates: { CAD: 0.5 } } });
  const card = { ...line(13, '50.00', 1), product_id: CAP, gift_card: true };
  await toShopify(shop, 'orders/create', {
    ...version(10, [SMALL, card]),
    currency: 'CAD',
    presentment_currency: 'JPY',
  });
  expect(await shop.scores(REVENUE)).toEqual([[TOTE, 20]]);
});

test('a sale and its return count once if Segment reports them too, by the day of the refund', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  const products = [{ product_id: TOTE, price: 20, quantity: 2 }];
  await toSegment(shop, [
    track('Order Completed', { order_id: 1, products }),
    track('Order Refunded', { order_id: 1, products: [{ product_id: TOTE }] }),
  ]);
  shop.setNow('2026-04-11T01:00:00+09:00');
  await toShopify(shop, 'orders/create', version(10, [SMALL]));
  await toShopify(shop, 'refunds/create', SWAP);
  expect(await shop.scores({ ...UNITS, date: '2026-04-10' })).toEqual([[TOTE, 1]]);
});

describe('product webhooks', () => {
  const variant = (id, price, inventory_quantity, more = {}) => ({
    id,
    price,
    inventory_quantity,
    inventory_policy: 'deny',
    ...more,
  });
  const product = (minute, fields = {}) => ({
    id: TOTE,
    updated_at: `2026-04-10T02:${minute}:00-04:00`,
    title: 'Tote',
    vendor: 'Acme',
    handle: 'tote',
    status: 'active',
    product_type: 'Totes/Shoppers',
    category: { full_name: 'Luggage & Bags > Tote Bags' },
    image: { src: 'https://cdn.example/tote.jpg' },
    variants: [variant(CAP, '25.00', 0), variant(32, '19.99', 4)],
    ...fields,
  });
  async function startViewed() {
    const shop = await startShop(WITH_SHOPIFY);
    await shop.send(views(TOTE, 1));
    const isListedAfter = async (topic, payload) => {
      expect((await toShopify(shop, topic, payload)).data).toEqual(receipt({ accepted: 1 }));
      return (await shop.scores()).length > 0;
    };
    return { shop, isListedAfter };
  }

  test('keep its details, and count its variants for it', async () => {
    const { shop, isListedAfter } = await startViewed();
    await isListedAfter('products/update', product(20));
    await isListedAfter('products/create', product(10, { title: 'Older' }));
    await shop.send(views(CAP, 1));
    expect((await shop.scored({ category: 'Luggage & Bags' })).list).toMatchObject([
      {
        productId: TOTE,
        signals: { views: 2 },
        product: {
          name: 'Tote',
          brand: 'Acme',
          price: 19.99,
          url: '/products/tote',
          imageUrl: 'https://cdn.example/tote.jpg',
          categories: ['Luggage & Bags/Tote Bags', 'Totes∕Shoppers'],
        },
      },
    ]);
  });

  test("hide what is not for sale, and leave a merchandiser's choice alone", async () => {
    const { shop, isListedAfter } = await startViewed();
    expect(await isListedAfter('products/create', product(10, { status: 'draft' }))).toBe(false);
    expect(await isListedAfter('products/update', product(11))).toBe(true);
    await shop.admin('PATCH', `/products/${TOTE}`, { hidden: true });
    expect(await isListedAfter('products/update', product(12))).toBe(false);
    await shop.admin('PATCH', `/products/${TOTE}`, { hidden: false });
    expect(await isListedAfter('products/delete', { id: TOTE })).toBe(false);
    expect(await isListedAfter('products/update', product(13))).toBe(false);
  });

  test('mark as sold out only what has its stock counted', async () => {
    const { isListedAfter } = await startViewed();
    const isListedWith = (stock, more = {}, fields = {}) =>
      isListedAfter('products/update', product(10, { variants: [variant(31, '5', stock, more)], ...fields }));
    expect(await isListedWith(0)).toBe(true);
    expect(await isListedWith(0, { inventory_management: 'shopify' })).toBe(false);
    expect(await isListedWith(2)).toBe(true);
    expect(await isListedWith(0)).toBe(false);
    expect(await isListedWith(-1, { inventory_policy: 'continue' })).toBe(true);
    expect(await isListedWith(0, { inventory_management: null })).toBe(true);
    const variant_gids = [31, 131].map((id) => ({
      admin_graphql_api_id: `gid://shopify/ProductVariant/${id}`,
    }));
    expect(await isListedWith(0, {}, { variant_gids })).toBe(true);
  });
});
