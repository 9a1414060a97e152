import { describe, expect, test } from 'vitest';
import { on, startShopWithHistory } from './support/history.ts';
import { event, INGEST_KEY } from './support/shop.ts';

const item = (productId, quantity, unitPrice, lineId = undefined) => ({
  productId,
  quantity,
  unitPrice,
  lineId,
});
const flat = (line, fields = {}) => ({
  ...event('order'),
  orderId: 'o1',
  userId: 'u',
  ...line,
  ...on('09'),
  ...fields,
});
const whole = (items, fields = {}) => flat({ items }, fields);
const cancel = (productId, quantity, fields = {}) =>
  event('cancel', productId, { orderId: 'o1', quantity, ...on('10'), ...fields });
const withNoOrder = (productId, fields = {}) =>
  cancel(productId, 1, { orderId: undefined, userId: 'u', ...fields });
const rows = (...lines) =>
  `time,type,order_id,sku,qty,price,user_id\n${lines.map((line) => `2026-04-${line}\n`).join('')}`;
const edited = (day) => ({ updatedAt: on(day).occurredAt });
const COAT = { productId: 'coat', variantIds: ['a-small', 'large'] };

async function startCoatShop() {
  const shop = await startShopWithHistory();
  await shop.putProducts(COAT);
  return shop;
}

describe('the same goods under two names', () => {
  test("a file's total is not added to a flat line and its further entry", async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('mug', 1, 10)), flat(item('mug', 2, 10, 'b')));
    expect(await shop.importRows(rows('09 10:00,order,o1,mug,3,10,u'))).toMatchObject({ duplicates: 1 });
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 3 });
    await shop.importRows(rows('09 10:00,order,o1,mug,4,10,u'));
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 4 });
  });

  test.each(COAT.variantIds)(
    'rows for a product and for %s add up, though one of them came live',
    async (size) => {
      const shop = await startCoatShop();
      await shop.send(flat(item(size, 1, 10)));
      await shop.importRows(rows(`09 10:00,order,o1,${size},1,10,u`, '09 10:00,order,o1,coat,1,10,u'));
      expect(await shop.signalsOf('coat')).toMatchObject({ units: 2 });
    },
  );

  test('an edit of several entries stays at the earliest of them', async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('mug', 1, 10, 'late')), flat(item('mug', 1, 10, 'early'), on('08')));
    await shop.importRows(rows('09 10:00,order,o1,mug,5,10,u'));
    expect(await shop.signalsOf('mug', { period: 'DAILY', date: '2026-04-08' })).toMatchObject({ units: 5 });
  });

  test('a repeat that names the size lets no older edit through', async () => {
    const shop = await startCoatShop();
    await shop.send(
      whole([item('coat', 2, 10)], edited('05')),
      whole([item('large', 2, 10)]),
      whole([item('large', 1, 10)], edited('04')),
    );
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 2 });
  });

  test('a nightly export that undoes an edit is kept, however many copies came before', async () => {
    const shop = await startShopWithHistory();
    const night = () => shop.importRows(rows('09 10:00,order,o1,mug,1,10,u'));
    for (let count = 0; count < 5; count++) await night();
    await shop.send(whole([item('mug', 3, 10)]));
    const { importId } = await night();
    await night();
    await shop.undo(importId);
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 1 });
  });
});

describe('an order with no price anywhere', () => {
  test('is rejected, also as a further entry or as a part of one', async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('mug', 1, 10, 'a')));
    const { rejected } = await shop.send(
      flat(item('mug', 1, undefined, 'b')),
      whole([item('mug', 1, 10, 'a'), item('mug', 1, undefined, 'a')]),
    );
    expect(rejected.map(({ reason }) => reason)).toEqual(
      Array(2).fill(expect.stringContaining('unitPrice is missing')),
    );
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 1, revenue: 10 });
  });

  test('counts only while the entry that it edits does', async () => {
    const shop = await startShopWithHistory();
    const { importId } = await shop.importRows(rows('09 10:00,order,o1,mug,1,10,u'));
    await shop.send(whole([item('mug', 2)]));
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 2, revenue: 20 });
    await shop.undo(importId);
    expect(await shop.signalsOf('mug')).toEqual({});
  });
});

describe('a cancel that names its order', () => {
  test("waits for its lineId, whatever ids the order's other sizes have", async () => {
    const shop = await startCoatShop();
    await shop.send(
      whole([item('large', 1, 10, 'a'), item('a-small', 1, 5)]),
      cancel('large', undefined, { lineId: 'b' }),
    );
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 2 });
  });

  test('takes nothing from a second entry that has the same lineId', async () => {
    const shop = await startCoatShop();
    await shop.send(
      whole([item('coat', 1, 10, 'a'), item('large', 1, 5, 'a')]),
      cancel('large', 2, { lineId: 'a' }),
    );
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 1, revenue: 10 });
  });

  test("is not merged with another day's by a file's mark that fits both", async () => {
    const shop = await startShopWithHistory();
    await shop.importRows(
      'time,type,order_id,sku,price,returned\n2026-04-01,order,o1,mug,10,yes\n2026-04-01,order,o1,mug,10,no\n',
    );
    await shop.send(cancel('mug', 1, on('05')));
    const properties = { order_id: 'o1', products: [{ product_id: 'mug', quantity: 1 }] };
    const body = { messageId: 'm', event: 'Order Refunded', timestamp: on('07').occurredAt, properties };
    await shop.call('POST', '/api/v1/webhooks/segment', { key: INGEST_KEY, body });
    expect(await shop.signalsOf('mug')).toEqual({});
  });

  test('still names it, if it was a negative row while the order was excluded', async () => {
    const shop = await startShopWithHistory();
    const exclusion = await shop.exclude({ productIds: ['mug'] });
    await shop.importRows(rows('09 10:00,order,o1,mug,3,10,', '10 10:00,order,o1,mug,-1,10,'));
    await shop.lift(exclusion);
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 2 });
  });
});

describe('a cancel that names no order', () => {
  const [sale, itsReturn] = ['08 10:00,order,o2,mug,1,7,u', '10 11:00,cancel,o2,mug,1,,'];

  test.each([
    ['together', [[sale, itsReturn]]],
    ['the return first', [[itsReturn], [sale]]],
  ])('joins a return whose order comes only after it: %s', async (_, files) => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('mug', 2, 10)), withNoOrder('mug'));
    for (const lines of files) await shop.importRows(rows(...lines));
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 2, revenue: 20 });
  });

  test('joins a return that names no shopper, and the product where the order has a size', async () => {
    const shop = await startCoatShop();
    await shop.send(flat(item('large', 1, 10)), flat(item('large', 1, 7), { orderId: 'o2' }));
    await shop.importRows(rows('10 11:00,cancel,o1,coat,1,,'));
    await shop.send(withNoOrder('coat'));
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 1, revenue: 7 });
  });

  test('is replaced by the same negative row, once that finds its order', async () => {
    const shop = await startShopWithHistory();
    const itsRow = '10 11:00,order,o1,mug,-1,10,u';
    const another = '10 11:00,order,o2,cup,1,10,v';
    expect(await shop.importRows(rows(itsRow, another))).toMatchObject({ rejected: 1 });
    await shop.send(flat(item('mug', 3, 10)));
    await shop.importRows(rows(itsRow));
    await shop.send(cancel('mug', 1));
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 2 });
  });

  test("is not taken for another route's return of another size", async () => {
    const shop = await startCoatShop();
    await shop.send(flat(item('coat', 3, 10)), withNoOrder('large'));
    await shop.importRows(rows('10 11:00,order,C7,a-small,-1,10,u'));
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 1 });
  });

  test('finds a line that a later event has renamed', async () => {
    const shop = await startCoatShop();
    await shop.send(flat(item('large', 2, 10), on('08')));
    await shop.importRows(rows('09 10:00,order,o1,coat,3,10,u'));
    expect(await shop.send(withNoOrder('large'))).toMatchObject({ accepted: 1 });
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 2 });
  });

  test('counts once its id is listed as a variant, though no other event has named that', async () => {
    const shop = await startShopWithHistory();
    expect((await shop.send(flat(item('coat', 2, 10)), withNoOrder('large'))).rejected).toHaveLength(1);
    await shop.putProducts(COAT);
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 1 });
  });

  test('is not excluded by the size that it happened to take', async () => {
    const shop = await startCoatShop();
    await shop.send(flat(item('large', 2, 10)), withNoOrder('coat'));
    await shop.exclude({ productIds: ['large'], types: ['cancel'] });
    expect(await shop.signalsOf('coat')).toMatchObject({ units: 1 });
  });

  test("takes once, if its line turns out to be another shopper's", async () => {
    const shop = await startShopWithHistory();
    await shop.send(
      flat(item('mug', 2, 1), { orderId: 'o0', ...on('08') }),
      whole([item('mug', 2, 10)], edited('05')),
      withNoOrder('mug'),
    );
    await shop.send(whole([item('mug', 2, 10)], { userId: 'v', ...edited('04') }));
    const earned = { units: 3, revenue: 21 };
    expect(await shop.signalsOf('mug')).toMatchObject(earned);
    // This has the shopper's cancels matched again.
    await shop.importRows(rows('10 11:00,cancel,,mug,1,,u'));
    expect(await shop.signalsOf('mug')).toMatchObject(earned);
  });

  test('takes from its line again, once an exclusion that gave the line to another shopper is lifted', async () => {
    const shop = await startShopWithHistory();
    await shop.send(['u', 'v'].map((userId) => flat(item('mug', 1, 10), { userId })));
    await shop.send(['v', 'u'].map((userId) => withNoOrder('mug', { userId })));
    await shop.lift(await shop.exclude({ shoppers: ['u'] }));
    expect(await shop.signalsOf('mug')).toEqual({});
  });

  test("takes nothing from an erased shopper's orders, if it was sent again since", async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('mug', 2, 10)));
    const { importId } = await shop.importRows(
      'event_id,time,type,sku,user_id\nc,2026-04-10 10:00,cancel,mug,u\n',
    );
    await shop.admin('DELETE', '/shoppers/u');
    await shop.send(withNoOrder('mug', { eventId: 'c' }));
    await shop.undo(importId);
    expect(await shop.signalsOf('mug')).toMatchObject({ units: 2 });
  });
});

test('a dry run of several steps counts each order once', async () => {
  const shop = await startCoatShop();
  const sales = Array.from({ length: 700 }, (_, index) => {
    const [orderId, userId] = [`o${index}`, index % 2 ? `u${index >> 2}` : undefined];
    return [
      flat(item('large', 2, 10), { orderId, userId, ...on('08') }),
      flat(item('a-small', 1, 10), { orderId, userId }),
      cancel('coat', 1, { orderId }),
    ];
  });
  await shop.send(sales.flat());
  const earned = await shop.signalsOf('coat');
  expect(earned).toMatchObject({ orders: 700, buyers: 525, units: 1400 });
  const { taken } = await shop.admin('POST', '/exclusions?dryRun=true', { productIds: ['coat'] });
  expect(taken).toMatchObject(earned);
  expect((await shop.exclude({ productIds: ['coat'] })).taken).toEqual(taken);
});

test('an excluded shopper who is erased, comes back and is erased again, is a new shopper again', async () => {
  const shop = await startShopWithHistory();
  await shop.exclude({ shoppers: ['u'], productIds: ['gamed'] });
  for (const _ of [1, 2]) {
    await shop.admin('DELETE', '/shoppers/u');
    await shop.send(event('like', 'mug', { userId: 'u' }), event('like', 'gamed', { userId: 'u' }));
  }
  expect([await shop.signalsOf('mug'), await shop.signalsOf('gamed')]).toEqual([{ likes: 2 }, {}]);
});

test('a cancel of a part that names no product is rejected, and does not take the whole order', async () => {
  const shop = await startShopWithHistory();
  await shop.send(whole([item('mug', 2, 10, 'a'), item('cup', 1, 10)]));
  const { rejected } = await shop.send(cancel(undefined, 1), cancel(undefined, undefined, { lineId: 'a' }));
  expect(rejected).toMatchObject(Array(2).fill({ reason: expect.stringContaining('needs its productId') }));
  expect(
    await shop.importRows(rows('10 11:00,cancel,o1,NaN,1,,u', '10 11:00,cancel,o1,mug,1,,u')),
  ).toMatchObject({ rejected: 1 });
  expect([await shop.signalsOf('mug'), await shop.signalsOf('cup')]).toMatchObject([
    { units: 1 },
    { units: 1 },
  ]);
});
