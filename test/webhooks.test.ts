import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { INGEST_KEY, startShop } from './support/shop.ts';

const SECRET = 'shared-secret';
const REVENUE = { ranking: 'SALES' };
const UNITS = { ranking: 'SALES', algorithm: 'units' };
const receipt = (counts) => ({ accepted: 0, duplicates: 0, ignored: 0, rejected: [], ...counts });

describe('Segment', () => {
  const PATH = '/api/v1/webhooks/segment';
  let callCount = 0;
  const track = (event, properties, fields = {}) => ({
    type: 'track',
    messageId: `m${++callCount}`,
    timestamp: '2026-04-10T06:00:00.000Z',
    event,
    properties,
    ...fields,
  });
  const deliver = (shop, body) => shop.call('POST', PATH, { key: INGEST_KEY, body });
  const products = [
    { product_id: 'tote', sku: 'T-1', price: 30, quantity: 2 },
    { sku: 'cap', price: '40.00' },
  ];

  test('counts e-commerce calls once, alone or in batches, and ignores the rest', async () => {
    const shop = await startShop({ config: { events: { typeNames: { 'Item Hearted': 'like' } } } });
    const woman = { userId: 'u1', context: { traits: { gender: 'female', age: 34 } } };
    const view = track('Product Viewed', { product_id: 'tote', price: 'free' }, woman);
    expect((await deliver(shop, view)).data).toEqual(receipt({ accepted: 1 }));
    const batch = [
      view,
      track('product_added', { productId: 'tote' }, { userId: null, anonymousId: 'a1', context: null }),
      track('Product Added to Wishlist', { product_id: 7 }, woman),
      track('Product Removed from Wishlist', { product_id: 7 }, woman),
      track('Item Hearted', { product_id: '', sku: 'cap' }),
      track('Product Viewed', { product_id: 'old' }, { timestamp: '2026-03-01T00:00:00Z' }),
      track('Cancel', {}),
      { type: 'identify', userId: 'u1', traits: {} },
      track('Product Viewed', { name: 'No id' }),
      7,
    ];
    const rejected = [
      { index: 8, reason: 'a product has neither product_id nor sku' },
      { index: 9, reason: 'a Segment call is a JSON object with a type' },
    ];
    expect((await deliver(shop, batch)).data).toEqual({ accepted: 5, duplicates: 1, ignored: 2, rejected });
    expect((await deliver(shop, { batch })).data).toEqual(receipt({ duplicates: 6, ignored: 2, rejected }));
    expect(await shop.scores()).toEqual([
      ['cap', 0.2],
      ['tote', 0.1],
    ]);
    expect(await shop.scores({ gender: 'F', age: 'THIRTIES' })).toEqual([['tote', 0.1]]);
    expect(await shop.scores({ payload: '{"weights":{"carts":1}}' })).toEqual([['tote', 1]]);
  });

  test.each([
    [{}, 60, 40],
    [{ discount: 10 }, 54, 36],
    [{ discount: 25, subtotal: 90 }, 54, 36],
    [{ discount: 10, subtotal: 100 }, 60, 40],
  ])('shares the discount of %o among the lines', async (totals, tote, cap) => {
    const shop = await startShop();
    await deliver(shop, track('Order Completed', { order_id: 'o1', total: 999, products, ...totals }));
    expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ tote, cap });
  });

  test('a refund takes its products, and a cancel with its refund takes only their order', async () => {
    const shop = await startShop();
    const shopper = { userId: 'u1' };
    await deliver(shop, [
      track('Order Completed', { order_id: 'o1', products }, shopper),
      track('Order Completed', { order_id: 'o2', products }, shopper),
      track('Order Refunded', { order_id: 'o1', products: [{ product_id: 'tote' }] }, shopper),
      track('Order Refunded', { order_id: 'o2', products }, shopper),
      track('Order Cancelled', { order_id: 'o2', products }, shopper),
    ]);
    const vague = await deliver(shop, track('Order Refunded', { products }, shopper));
    expect([vague.status, vague.meta.message]).toEqual([400, 'properties.order_id is missing']);
    expect(Object.fromEntries(await shop.scores(UNITS))).toEqual({ tote: 1, cap: 1 });
    await deliver(shop, track('Order Refunded', { order_id: 'o1' }));
    expect(await shop.scores(UNITS)).toEqual([]);
  });

  test('needs the ingest key, or a signature of the whole body', async () => {
    const closed = await startShop();
    const shop = await startShop({ environment: { BESTBOARD_SEGMENT_SECRET: SECRET } });
    const body = [track('Product Viewed', { sku: '가방' }), track('Product Viewed', { sku: 'cap' })];
    const signed = (part, secret = SECRET) => ({
      'x-signature': createHmac('sha1', secret).update(JSON.stringify(part)).digest('hex'),
    });
    const statusOf = async (target, options) =>
      (await target.call('POST', PATH, { body, ...options })).status;
    expect(await statusOf(closed, { headers: signed(body, '') })).toBe(401);
    expect(await statusOf(shop, {})).toBe(401);
    expect(await statusOf(shop, { key: 'wrong' })).toBe(401);
    expect(await statusOf(shop, { headers: signed(body[0]) })).toBe(401);
    expect(await shop.scores()).toEqual([]);
    expect(await statusOf(shop, { headers: signed(body) })).toBe(200);
    expect(await statusOf(shop, { headers: signed(body[0]), key: INGEST_KEY })).toBe(200);
    expect(await shop.scores()).toHaveLength(2);
  });
});

describe('Shopify', () => {
  const PATH = '/api/v1/webhooks/shopify';
  // Neighbours that a double cannot tell apart.
  const [TOTE, CAP] = ['9007199254740993001', '9007199254740993002'];
  const start = () => startShop({ environment: { BESTBOARD_SHOPIFY_SECRET: SECRET } });

  function deliver(shop, topic, payload, { secret = SECRET, headers = {} } = {}) {
    const body =
      typeof payload === 'string' ? payload : JSON.stringify(payload, null, 1).replace(/"(\d{19})"/g, '$1');
    const signature = createHmac('sha256', secret).update(body).digest('base64');
    return shop.call('POST', PATH, {
      body,
      headers: { 'x-shopify-topic': topic, 'x-shopify-hmac-sha256': signature, ...headers },
    });
  }
  const order = (id, fields = {}) => ({
    id,
    created_at: '2026-04-10T02:00:00-04:00',
    cancelled_at: null,
    test: false,
    email: 'private@shop.example',
    customer: { id: 5, first_name: 'private' },
    line_items: [
      {
        product_id: TOTE,
        quantity: 3,
        price: '20.00',
        discount_allocations: [{ amount: '6.00' }, { amount: '4.00' }],
      },
      { product_id: CAP, quantity: 1, price: '15.50', discount_allocations: [] },
      { product_id: null, title: 'Tip', quantity: 1, price: '2.00' },
    ],
    ...fields,
  });
  const refund = (id, orderId, ...quantities) => ({
    id,
    order_id: orderId,
    refund_line_items: quantities.map((quantity) => ({
      quantity,
      line_item: { product_id: TOTE, quantity: 3 },
    })),
  });
  const cancelled = (id) => order(id, { cancelled_at: '2026-04-10T02:10:00-04:00' });

  test('counts an order once, with exact ids and net of discounts', async () => {
    const shop = await start();
    expect((await deliver(shop, 'orders/create', order(TOTE))).data).toEqual(receipt({ accepted: 1 }));
    expect((await deliver(shop, 'orders/paid', order(TOTE))).data).toEqual(receipt({ duplicates: 1 }));
    await deliver(shop, 'orders/create', order(2, { processed_at: '2025-01-01T00:00:00Z' }));
    expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ [TOTE]: 50, [CAP]: 15.5 });
    await deliver(shop, 'orders/create', order(CAP));
    expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ [TOTE]: 100, [CAP]: 31 });
  });

  test('refunds and cancels come off once, in any order', async () => {
    const shop = await start();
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
      expect((await deliver(shop, topic, payload)).data.rejected).toEqual([]);
    }
    expect(Object.fromEntries(await shop.scores(UNITS))).toEqual({ [TOTE]: 2, [CAP]: 1 });
  });

  test('answers 200 to what it cannot use, and keeps only known fields', async () => {
    const shop = await start();
    for (const reply of [
      await deliver(shop, 'orders/create', order(1, { test: true })),
      await deliver(shop, 'orders/create', order(2), { headers: { 'x-shopify-test': 'true' } }),
      await deliver(shop, 'products/update', { id: 1 }),
    ]) {
      expect([reply.status, reply.data]).toEqual([200, receipt({ ignored: 1 })]);
    }
    for (const payload of ['<order>private</order>', '['.repeat(100_000), order(3, { line_items: null })]) {
      expect((await deliver(shop, 'orders/create', payload)).status).toBe(200);
    }
    expect(await shop.scores()).toEqual([]);
    const { rejects } = await shop.admin('GET', '/rejects');
    expect(rejects.map(({ source, reason }) => `${source} ${reason}`).sort()).toEqual([
      'shopify orders/create: line_items: expected array, not null',
      ...Array(2).fill("shopify orders/create: the body is not valid JSON; set the webhook's format to JSON"),
    ]);

    await deliver(shop, 'orders/create', order(4));
    const schema = shop.environment.BESTBOARD_SCHEMA;
    const { rows } = await sql`select schema_to_xml(${schema}, true, false, '')::text as dump`.execute(
      shop.ledger.db,
    );
    expect(rows[0].dump).toContain(TOTE);
    expect(rows[0].dump).not.toContain('private');
  });

  test('is off without a secret, and refuses a wrong signature', async () => {
    const off = await deliver(await startShop(), 'orders/create', order(1), { secret: '' });
    expect([off.status, off.meta.message]).toEqual([
      404,
      expect.stringContaining('BESTBOARD_SHOPIFY_SECRET'),
    ]);
    const shop = await start();
    for (const options of [{ secret: 'other' }, { headers: { 'x-shopify-hmac-sha256': 'short' } }]) {
      expect((await deliver(shop, 'orders/create', order(1), options)).status).toBe(401);
    }
    expect((await shop.call('POST', PATH, { key: INGEST_KEY, body: order(1) })).status).toBe(401);
    expect(await shop.scores()).toEqual([]);
  });
});
