import { prune } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { startExperiment } from './support/experiment.ts';
import { queryOn } from './support/faults.ts';
import { startShop } from './support/shop.ts';
import { order, TOTE, toSegment, toShopify, track, WITH_SHOPIFY } from './support/webhooks.ts';

const NOW = { timestamp: '2026-04-10T06:30:00Z' };
const config = { events: { typeNames: { 'Order Completed': 'ignore' } } };
const attribute = (name, value) => ({
  note_attributes: [
    { name: 'gift note', value: null },
    { name, value },
  ],
});
const added = (anonymousId, cart_id) =>
  track('Product Added', { product_id: TOTE, cart_id }, { anonymousId, ...NOW });

/** For a guest's session and order id: what Segment sends, and what Shopify's order has. */
const WAYS = {
  'a cart attribute': (session) => [[], attribute('_bestboard_session_id', session)],
  "Littledata's attribute": (session) => [[], attribute('segment-clientID', session)],
  'the cart token as the session': (session) => [[], { cart_token: session }],
  "the cart's id": (session, id) => [
    [added(session, `gid://shopify/Cart/c${id}?key=secret`)],
    { cart_token: `c${id}` },
  ],
  "the cart's id, with no customer": (session, id) => [
    [added(session, `c${id}`)],
    { cart_token: `c${id}`, customer: null },
  ],
  "the checkout's id": (anonymousId, id) => [
    [track('Checkout Started', { checkout_id: `${id}9` }, { anonymousId })],
    { checkout_id: Number(`${id}9`) },
  ],
  'an ignored Order Completed': (anonymousId, id) => [
    [track('Order Completed', { order_id: id }, { anonymousId })],
    {},
  ],
  identify: (anonymousId, id) => [[{ type: 'identify', anonymousId, userId: 1000 + id }], {}],
  'an attribute, while Segment has user ids of its own': (anonymousId, id) => [
    [{ type: 'identify', anonymousId, userId: `own-${id}`, timestamp: '2026-04-01T00:00:00Z' }],
    attribute('anonymous_id', anonymousId),
  ],
};

async function shopAsGuests(shop, way, guestCount) {
  for (let id = 1; id <= guestCount; id++) {
    const sessionId = shop.idIn(id % 2 ? 'count' : 'log');
    await shop.visit({ sessionId });
    const [calls, fields] = way(sessionId, id);
    const view = track('Product Viewed', { product_id: TOTE }, { anonymousId: sessionId, ...NOW });
    const line_items = [{ id, product_id: TOTE, quantity: 1, price: '10.00' }];
    const placed = order(id, {
      created_at: NOW.timestamp,
      customer: { id: 1000 + id },
      line_items,
      ...fields,
    });
    const deliveries = [
      () => toSegment(shop, [view, ...calls]),
      () => toShopify(shop, 'orders/create', placed),
    ];
    for (const deliver of id % 4 < 2 ? deliveries : deliveries.reverse())
      expect((await deliver()).data.rejected).toEqual([]);
  }
}

test.each(Object.entries(WAYS))('40 guests who bought are all converted, tied by %s', async (_, way) => {
  const shop = await startExperiment({ ...WITH_SHOPIFY, config });
  await shopAsGuests(shop, way, 40);
  expect(await shop.figures()).toEqual({ count: [20, 20, 200, 20], log: [20, 20, 200, 20] });
});

test("another session's cart converts nobody", async () => {
  const shop = await startExperiment({ ...WITH_SHOPIFY, config });
  await shopAsGuests(
    shop,
    (session, id) => [[added(session, 'undefined'), added('other', `c${id}`)], { cart_token: `c${id}` }],
    2,
  );
  expect(await shop.figures()).toEqual({ count: [1, 0, 0, 1], log: [1, 0, 0, 1] });
});

test.each(["the cart's id", 'identify'])(
  'erasing a customer erases the session that %s tied to them',
  async (name) => {
    const shop = await startExperiment({ ...WITH_SHOPIFY, config });
    await shopAsGuests(shop, WAYS[name], 2);
    await shop.report();
    await shop.admin('DELETE', '/shoppers/1001');
    expect(await shop.figures()).toEqual({ count: [0, 0, 0, 0], log: [1, 1, 10, 1] });
    const { rows } = await queryOn(shop, "select from shopper_keys where id like 's:shopper-%'");
    expect(rows).toHaveLength(1);
  },
);

test('an order takes the gender and age of the user in its session, unless its customer has a profile', async () => {
  const shop = await startShop(WITH_SHOPIFY);
  await shop.putShoppers({ userId: '3', gender: 'M' });
  const traits = { gender: 'female', age: 34 };
  await toSegment(shop, [
    ...['a', 'b'].map((anonymousId) => ({
      type: 'identify',
      userId: `crm-${anonymousId}`,
      anonymousId,
      traits,
    })),
    added('b', 'cart-2'),
    added('b', 'cart-4'),
  ]);
  const ties = [
    attribute('_bestboard_session_id', 'a'),
    { cart_token: 'cart-2' },
    attribute('_bestboard_session_id', 'a'),
    { cart_token: 'cart-4', customer: null },
    { cart_token: 'untied' },
  ];
  for (const [at, tie] of ties.entries()) {
    const id = at + 1;
    const line_items = [{ id, product_id: id, quantity: 1, price: '10.00' }];
    await toShopify(shop, 'orders/create', order(id, { customer: { id }, line_items, ...tie }));
  }
  const boughtBy = async (facets) =>
    (await shop.scores({ ranking: 'SALES', ...facets })).map(([id]) => id).sort();
  expect(await boughtBy({ gender: 'F', age: 'THIRTIES' })).toEqual(['1', '2', '4']);
  expect(await boughtBy({ gender: 'M' })).toEqual(['3']);
});

test('carts that led nowhere and sessions that are gone are forgotten with the journal', async () => {
  const shop = await startShop();
  await toSegment(shop, [added('a', 'c'), { type: 'identify', anonymousId: 'a', traits: { age: 30 } }]);
  const rowsAfterPruning = async () => {
    await prune(shop.ledger);
    return (await queryOn(shop, 'select from checkouts union all select from identified_sessions')).rows
      .length;
  };
  expect(await rowsAfterPruning()).toBe(2);
  shop.setNow('2026-09-01T00:00:00Z');
  await expect.poll(rowsAfterPruning).toBe(0);
});
