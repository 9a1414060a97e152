import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { INGEST_KEY, startShop } from './support/shop.ts';
import { REVENUE, receipt, SECRET, SEGMENT_PATH, toSegment, track, UNITS } from './support/webhooks.ts';

const products = [
  { product_id: 'tote', sku: 'T-1', price: 30, quantity: 2 },
  { sku: 'cap', price: '40.00' },
];

test('counts e-commerce calls once, alone or in batches, and ignores the rest', async () => {
  const shop = await startShop({ config: { events: { typeNames: { 'Item Hearted': 'like' } } } });
  const woman = { userId: 'u1', context: { traits: { gender: 'female', age: 34 } } };
  const view = track('Product Viewed', { product_id: 'tote', price: 'free' }, woman);
  expect((await toSegment(shop, view)).data).toEqual(receipt({ accepted: 1 }));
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
  expect((await toSegment(shop, batch)).data).toEqual({ accepted: 5, duplicates: 1, ignored: 2, rejected });
  expect((await toSegment(shop, { batch })).data).toEqual(receipt({ duplicates: 6, ignored: 2, rejected }));
  expect(await shop.scores()).toEqual([
    ['cap', 0.2],
    ['tote', 0.1],
  ]);
  expect(await shop.scores({ gender: 'F', age: 'THIRTIES' })).toEqual([['tote', 0.1]]);
  expect(await shop.scores({ payload: '{"weights":{"carts":1}}' })).toEqual([['tote', 1]]);
});

test('an order counts less its discount, and with a line that has no price anywhere', async () => {
  const shop = await startShop();
  const wrapped = [{ sku: 'mug', price: 20 }, { sku: 'wrap' }];
  const { data } = await toSegment(shop, [
    track('Order Completed', { order_id: 'o1', products, revenue: 90 }),
    track('Order Completed', { order_id: 'o2', products: wrapped }),
    track('Order Completed', { order_id: 'o3', products: wrapped.slice(1) }),
  ]);
  expect(data.rejected).toEqual([{ index: 2, reason: expect.stringContaining('no price') }]);
  expect(Object.fromEntries(await shop.scores(REVENUE))).toEqual({ tote: 54, cap: 36, mug: 20 });
});

test('a refund takes its products, and a cancel with its refund takes only their order', async () => {
  const shop = await startShop();
  const shopper = { userId: 'u1' };
  await toSegment(shop, [
    track('Order Completed', { order_id: 'o1', products }, shopper),
    track('Order Completed', { order_id: 'o2', products }, shopper),
    track('Order Refunded', { order_id: 'o1', products: [{ product_id: 'tote' }] }, shopper),
    track('Order Refunded', { order_id: 'o2', products }, shopper),
    track('Order Cancelled', { order_id: 'o2', products }, shopper),
  ]);
  const vague = await toSegment(shop, track('Order Refunded', { products }, shopper));
  expect([vague.status, vague.meta.message]).toEqual([400, 'properties.order_id is missing']);
  expect(Object.fromEntries(await shop.scores(UNITS))).toEqual({ tote: 1, cap: 1 });
  await toSegment(shop, track('Order Refunded', { order_id: 'o1' }));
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
    (await target.call('POST', SEGMENT_PATH, { body, ...options })).status;
  expect(await statusOf(closed, { headers: signed(body, '') })).toBe(401);
  expect(await statusOf(shop, {})).toBe(401);
  expect(await statusOf(shop, { key: 'wrong' })).toBe(401);
  expect(await statusOf(shop, { headers: signed(body[0]) })).toBe(401);
  expect(await shop.scores()).toEqual([]);
  expect(await statusOf(shop, { headers: signed(body) })).toBe(200);
  expect(await statusOf(shop, { headers: signed(body[0]), key: INGEST_KEY })).toBe(200);
  expect(await shop.scores()).toHaveLength(2);
});

test('an order with subtotal 0 sells its units for nothing', async () => {
  const shop = await startShop();
  await toSegment(shop, track('Order Completed', { order_id: 'o1', products, subtotal: 0 }));
  expect(Object.fromEntries(await shop.scores(UNITS))).toEqual({ tote: 2, cap: 1 });
  expect(await shop.scores(REVENUE)).toEqual([]);
});

test.each([
  [{ total: 5 }, { tote: 2, cap: 1 }],
  [
    { revenue: -5, products: [] },
    { tote: 2, cap: 1 },
  ],
  [
    { total: 5, products },
    { tote: 2, cap: 1 },
  ],
  [{ products: [{ name: 'Shipping', price: 5 }] }, { tote: 2, cap: 1 }],
  [
    { total: 5, products: [{ product_id: 'tote', quantity: 0 }] },
    { tote: 2, cap: 1 },
  ],
  [
    { total: 10, products: [{ product_id: 'tote', price: 30, quantity: -1 }] },
    { tote: 1, cap: 1 },
  ],
  [{ total: 45 }, {}],
])('a refund of %j leaves %j of an order that was paid 40', async (refund, units) => {
  const shop = await startShop();
  const calls = (order_id) => [
    track('Order Completed', { order_id, products, subtotal: 40 }),
    track('Order Refunded', { order_id, ...refund }),
  ];
  expect((await toSegment(shop, calls('together'))).data.rejected).toEqual([]);
  expect(Object.fromEntries(await shop.scores(UNITS))).toEqual(units);
  await toSegment(shop, track('Order Cancelled', { order_id: 'together' }));
  for (const call of calls('apart')) await toSegment(shop, call);
  expect(Object.fromEntries(await shop.scores(UNITS))).toEqual(units);
});

test('refunds take off only what came back, before or after their order, and however often they are sent', async () => {
  const shop = await startShop({ config: { currency: 'USD', exchangeRates: { JPY: 0.01 } } });
  const [coat, sock] = [
    { sku: 'coat', price: 95 },
    { sku: 'sock', price: 5 },
  ];
  const both = [coat, sock];
  const cases: [Record<string, unknown>[], string[], object?][] = [
    [[{ total: '$5.00' }], ['coat', 'sock']],
    [[{ refundAmount: 5 }], ['coat', 'sock']],
    [[{ shipping: 5, products: [] }], ['coat', 'sock']],
    [[{ total: 5, products: both }], ['coat', 'sock']],
    [[{ total: 50, products: both }], ['coat', 'sock']],
    [[{ total: 8, shipping: 8, products: [sock] }], ['coat', 'sock']],
    [
      [
        { total: 95, products: [coat] },
        { total: 8, shipping: 8 },
        { total: 8, tax: 8 },
      ],
      ['sock'],
    ],
    [[{ total: 8 }, { total: 95, products: [coat] }], ['sock']],
    [[{ total: 0, products: [sock] }], ['coat']],
    [[sock], ['coat']],
    [[{ products: [coat] }, { total: 5 }], []],
    [[{ total: 90, products: both }], []],
    [[{ total: 108, shipping: 8 }], []],
    [[{ total: 50 }, { total: 50 }], []],
    [[{ total: 5 }], ['coat', 'sock'], { subtotal: 0 }],
    [[{ total: 5 }], ['coat', 'sock'], { currency: 'JPY' }],
    [[{ total: 1, currency: 'usd' }], [], { currency: 'JPY' }],
  ];
  const [early, late, expected] = [[], [], []];
  for (const [at, [refunds, kept, more]] of cases.entries()) {
    for (const [first, second, order_id] of [
      [early, late, `a${at}`],
      [late, early, `b${at}`],
    ] as const) {
      const own = (properties) =>
        JSON.parse(JSON.stringify({ order_id, ...properties }).replace(/coat|sock/g, `${order_id}-$&`));
      first.push(track('Order Completed', own({ products: both, ...more })));
      second.push(...refunds.map((refund) => track('Order Refunded', own(refund))));
      expected.push(...kept.map((sku) => `${order_id}-${sku}`));
    }
  }
  for (const calls of [early, late, early, late])
    expect((await toSegment(shop, calls)).data.rejected).toEqual([]);
  expect((await shop.scores({ ...UNITS, size: 100 })).map(([id]) => id).sort()).toEqual(expected.sort());

  const unclear = [{ total: 'some' }, { credit: 5 }, { total: 5, currency: 'EUR' }];
  const { data } = await toSegment(shop, [
    ...unclear.map((refund) => track('Order Refunded', { order_id: 'a0', ...refund })),
    track('Product Viewed', { sku: 'cap' }),
  ]);
  expect(data.rejected.map(({ reason }) => reason)).toEqual(
    ['"total" must be a number', '"credit" is not read', 'exchangeRates'].map((part) =>
      expect.stringContaining(part),
    ),
  );
});

test('currencies, line ids, edits, crawlers and placeholders count as by any route', async () => {
  const shop = await startShop({ config: { currency: 'USD', exchangeRates: { JPY: 0.01 } } });
  const sizes = (quantity) => [
    { product_id: 'tote', line_item_id: 1, price: 1000, quantity },
    { product_id: 'tote', line_item_id: 2, price: 3000, quantity: 0.5 },
  ];
  const order = { order_id: 'o1', currency: 'JPY' };
  const { data } = await toSegment(shop, [
    track('Order Completed', { ...order, products: sizes(3) }, { timestamp: '2026-04-10T06:10:00Z' }),
    track('Order Completed', { ...order, products: sizes(1) }),
    track('Order Refunded', { ...order, total: 1000, products: sizes(1).slice(0, 1) }),
    track('Order Completed', { order_id: 'o2', currency: 'EUR', products }),
    track('Order Refunded', { order_id: 'null', products }),
    track('Product Viewed', { sku: 'cap' }, { context: { userAgent: 'Googlebot/2.1' } }),
    track('Product Viewed', { sku: 'cap' }, { context: { isBot: true } }),
    track('Product Viewed', { product_id: 'undefined', sku: 'cap' }, { userId: 'null' }),
    track('Product Viewed', { sku: 'cap' }, { userId: 'null', context: { userAgent: 'okhttp/4.12.0' } }),
    track('Wishlist Product Added to Cart', { sku: 'cap' }),
  ]);
  expect(data.rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('exchangeRates'),
    'properties.order_id is missing',
  ]);
  expect(await shop.scores(REVENUE)).toEqual([['tote', 35]]);
  expect(await shop.scores({ payload: '{"weights":{"views":1,"carts":10}}' })).toEqual([['cap', 12]]);
});

test('identify gives later calls their gender and age, for users and for guests, until they are erased', async () => {
  const shop = await startShop();
  const view = (sku, ids) => track('Product Viewed', { sku }, ids);
  const seenBy = async (gender, age) => (await shop.scores({ gender, age })).map(([id]) => id).sort();
  await shop.putShoppers({ userId: 'known', gender: 'M', birthYear: 1980 });
  const { data } = await toSegment(shop, [
    {
      type: 'identify',
      userId: 'u1',
      anonymousId: 'a1',
      traits: { gender: 'Female', age: '29', birthday: '1996-12-31' },
    },
    { type: 'identify', userId: 'u1', traits: { gender: null, age: 0, plan: 'gold' } },
    {
      type: 'identify',
      userId: 'undefined',
      anonymousId: 'a2',
      traits: { gender: 'm', birthday: '2010-01-05T00:00:00Z' },
    },
    { type: 'alias', userId: 'known', previousId: 'a3' },
    view('same-batch', { userId: 'u1' }),
  ]);
  expect(data).toEqual(receipt({ accepted: 4, ignored: 1 }));
  await toSegment(shop, [
    view('by-session', { anonymousId: 'a1' }),
    view('guest', { anonymousId: 'a2' }),
    view('aliased', { anonymousId: 'a3' }),
    view('other-user', { userId: 'u2', anonymousId: 'a1' }),
  ]);
  await shop.admin('DELETE', '/shoppers/u1');
  await shop.admin('DELETE', '/shoppers/a2');
  await toSegment(shop, [view('erased', { anonymousId: 'a1' }), view('erased', { anonymousId: 'a2' })]);
  expect(await seenBy('F', 'TWENTIES')).toEqual(['by-session', 'same-batch']);
  expect(await seenBy('M', 'TEENS')).toEqual(['guest']);
  expect(await seenBy('M', 'FORTIES')).toEqual(['aliased']);
  expect(await shop.ledger.db.selectFrom('identified_sessions').selectAll().execute()).toHaveLength(1);
});
