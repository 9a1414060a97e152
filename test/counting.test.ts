import { foldLog } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { event, startShop, views } from './support/shop.ts';

const at = (time) => ({ occurredAt: `2026-04-10T${time}:00+09:00` });
const order = (orderId, productId, quantity, unitPrice, fields = {}) =>
  event('order', productId, { orderId, quantity, unitPrice, ...fields });
const UNITS = { ranking: 'SALES', algorithm: 'units' };

test('seven views tie exactly with one order, and the greater id comes first', async () => {
  const shop = await startShop();
  await shop.send(views('a', 7), order('o1', 'b', 500, 10), views('\u{1F45C}', 7), views('\uFF21', 7));
  expect(await shop.scores()).toEqual([
    ['\u{1F45C}', 0.7],
    ['\uFF21', 0.7],
    ['b', 0.7],
    ['a', 0.7],
  ]);
  expect(await shop.scores({ algorithm: 'linear', size: 1 })).toEqual([['b', 3500]]);
  expect(await shop.scores({ algorithm: 'log', size: 1 })).toEqual([['b', 5.9619]]);
});

test('an event is known by its id, type and product, and a rejected one can be mended', async () => {
  const shop = await startShop();
  const view = { eventId: 1, type: 'view', productId: 'a' };
  const unpriced = { eventId: 2, type: 'order', productId: 'a' };
  expect(
    await shop.send(
      view,
      { ...view, eventId: '1' },
      { ...view, productId: 'b' },
      { ...view, type: 'like' },
      unpriced,
    ),
  ).toEqual({
    accepted: 3,
    duplicates: 1,
    ignored: 0,
    rejected: [{ index: 4, reason: 'unitPrice is missing, and the catalogue has no price for "a"' }],
  });
  await shop.putProducts({ productId: 'a', price: 12.5 });
  expect(await shop.send(view, unpriced, { type: 'stock_adjusted' })).toMatchObject({
    accepted: 1,
    duplicates: 1,
    ignored: 1,
  });
  expect(await shop.scores({ ranking: 'SALES' })).toEqual([['a', 12.5]]);
});

test('a known shopper views a product once a clock hour, unless the setting says otherwise', async () => {
  const repeats = () =>
    ['14:01', '14:59', '15:00'].map((time) => event('view', 'a', { userId: 'u', ...at(time) }));
  const shop = await startShop();
  expect(await shop.send(repeats(), event('view', 'a', { sessionId: 'u' }))).toMatchObject({
    accepted: 3,
    duplicates: 1,
  });
  expect(await shop.send(repeats())).toMatchObject({ accepted: 0, duplicates: 3 });
  const generous = await startShop({ config: { events: { countRepeatViews: true } } });
  expect(await generous.send(repeats())).toMatchObject({ accepted: 3 });
});

test("only a shopper's latest like or unlike stands, at its own time", async () => {
  const shop = await startShop();
  const vote = (type, productId, time) => event(type, productId, { userId: 'u', ...at(time) });
  await shop.send(vote('like', 'a', '14:00'), vote('like', 'b', '12:00'), event('unlike', 'c'));
  await shop.send(
    vote('unlike', 'a', '13:00'),
    vote('like', 'a', '11:00'),
    vote('unlike', 'b', '12:00'),
    event('like', 'c'),
  );
  expect(await shop.scores({ ranking: 'LIKE' })).toEqual([['a', 1]]);
  expect(await shop.scores({ ranking: 'LIKE', period: 'HOURLY', date: '2026041014' })).toEqual([['a', 1]]);
});

test("a cancel, even an early one, comes off at the line's time and audience, and leaves no residue", async () => {
  const shop = await startShop();
  await shop.send(event('cancel', 'a', { orderId: 'o1', quantity: 1, gender: 'M' }));
  const items = [
    { productId: 'a', quantity: 2, unitPrice: 0.1 },
    { productId: 'a', unitPrice: 0.8 },
    { productId: 'b', unitPrice: 3 },
  ];
  await shop.send({ eventId: 'o', type: 'order', orderId: 'o1', items, gender: 'F', ...at('09:10') });
  const ninthHour = { ranking: 'SALES', period: 'HOURLY', date: '2026-04-10T09', gender: 'F' };
  expect(await shop.scores(ninthHour)).toEqual([
    ['b', 3],
    ['a', 0.667],
  ]);
  expect(await shop.send(order('o1', 'b', 1, 3))).toMatchObject({ duplicates: 1 });
  await shop.send({ eventId: 'all', type: 'cancel', orderId: 'o1' });
  expect(await shop.scores(ninthHour)).toEqual([]);
  expect(await shop.scores({ algorithm: 'log' })).toEqual([]);
});

test("a cancel with no order takes from its shopper's newest earlier lines", async () => {
  const shop = await startShop();
  const bought = (orderId, time, unitPrice, userId = 'u') =>
    order(orderId, 'a', 2, unitPrice, { userId, ...at(time) });
  await shop.send(
    bought('o1', '10:00', 1),
    bought('o2', '11:00', 10),
    bought('o3', '11:00', 100),
    bought('o4', '13:00', 1000),
    bought('o5', '11:30', 10_000, 'v'),
  );
  await shop.send(event('cancel', 'a', { userId: 'u', quantity: 3, ...at('12:00') }));
  expect(await shop.scores({ ranking: 'SALES' })).toEqual([['a', 22_012]]);
  expect((await shop.send(event('cancel', 'a'))).rejected[0].reason).toMatch(/nothing is left/);
});

test('a profile supplies what an event lacks, as it stands on arrival', async () => {
  const shop = await startShop();
  await shop.putShoppers({ userId: 'u', gender: 'female', birthYear: 1992 });
  await shop.send(
    event('view', 'a', { userId: 'u' }),
    event('view', 'b', { userId: 'u', gender: 'X' }),
    event('view', 'c', { userId: 'u', age: 19 }),
  );
  await shop.putShoppers({ userId: 'u', gender: 'M' });
  await shop.send(event('view', 'd', { userId: 'u' }));
  const ids = async (query) => (await shop.scores(query)).map(([productId]) => productId);
  expect(await ids({ gender: 'F' })).toEqual(['c', 'a']);
  expect(await ids({ age: 'THIRTIES' })).toEqual(['d', 'b', 'a']);
});

test('sizes count for their product: two are one order, and each can be cancelled', async () => {
  const shop = await startShop();
  await shop.putProducts({ productId: 'coat', price: 100, variantIds: ['coat-s', 'coat-m'] });
  await shop.send(
    order('o1', 'coat-s', 1),
    event('view', 'coat-s', { userId: 'u' }),
    event('view', 'coat-m', { userId: 'u' }),
  );
  await shop.send(order('o1', 'coat-m', 2, 120));
  expect((await shop.scored()).list).toMatchObject([
    { productId: 'coat', signals: { views: 1, orders: 1, units: 3, revenue: 340, logRevenue: 5.832 } },
  ]);
  await shop.send(event('cancel', 'coat-m', { orderId: 'o1' }));
  expect(await shop.scores({ ranking: 'SALES' })).toEqual([['coat', 100]]);
  await shop.send(event('cancel', 'coat', { orderId: 'o1' }));
  expect(await shop.scores(UNITS)).toEqual([]);
});

test('a variant that is listed late brings its history along', async () => {
  const shop = await startShop();
  const old = { occurredAt: '2026-04-01T10:20:00+09:00' };
  const like = (productId) => event('like', productId, { userId: 'u', ...old });
  await shop.send(
    views('s', 2, old),
    like('s'),
    like('m'),
    order('o1', 's', 1, 5, old),
    order('o1', 'm', 1, 5, old),
  );
  await foldLog(shop.ledger);
  await shop.send(views('m', 3));
  expect(await shop.scores({ period: 'MONTHLY' })).toEqual([
    ['m', 1.2],
    ['s', 1.1],
  ]);
  await shop.putProducts({ productId: 'coat', variantIds: ['s', 'm'] });
  expect(await shop.scores({ period: 'MONTHLY' })).toEqual([['coat', 1.4]]);
  expect(await shop.scores({ period: 'HOURLY', date: '2026040110' })).toEqual([['coat', 1.1]]);
  await shop.send(event('unlike', 'm', { userId: 'u' }));
  expect(await shop.scores({ ranking: 'LIKE', period: 'MONTHLY' })).toEqual([]);
  await expect(shop.putProducts({ productId: 's', variantIds: ['x'] })).rejects.toThrow(
    'itself a variant of "coat"',
  );
});

test('a view counts again in the next clock hour, also when that hour starts half an hour later', async () => {
  const shop = await startShop({ timeZone: 'Australia/Lord_Howe' });
  const times = ['2026-04-05T01:45:00+10:30', '2026-04-05T02:15:00+10:30'];
  const visits = times.map((occurredAt) => event('view', 'a', { userId: 'u', occurredAt }));
  expect(await shop.send(visits)).toMatchObject({ accepted: 2 });
});

test('a full request of cancels with no order is matched, on one product or in one order', async () => {
  const shop = await startShop();
  const many = (make) => Array.from({ length: 10_000 }, (_, index) => make(index));
  const second = (index) => ({ occurredAt: Date.parse('2026-04-10T10:00+09:00') + index * 1000 });
  await shop.send(many((index) => order(undefined, 'a', 1, index + 1, second(index))));
  // In pairs, so that each second one reaches back past its own time. Only the two oldest lines stay.
  const cancels = many((index) => event('cancel', 'a', second(index | 1))).slice(2);
  expect((await shop.send(cancels)).accepted).toBe(9998);

  const items = many((index) => ({ productId: `p${index}`, quantity: 1, unitPrice: 1 }));
  await shop.send(event('order', undefined, { userId: 'u', items }));
  await shop.send(event('cancel', undefined, { userId: 'u', items: items.slice(1) }));
  expect(await shop.scores({ ranking: 'SALES' })).toEqual([
    ['a', 3],
    ['p0', 1],
  ]);
});

test("a late variant's unlike and cancel reach what was counted under the product's own id", async () => {
  const shop = await startShop();
  await shop.send(event('like', 'coat', { userId: 'u', ...at('10:00') }), order('o1', 'coat', 3, 1));
  await shop.send(
    event('unlike', 's', { userId: 'u' }),
    event('cancel', 's', { orderId: 'o1', quantity: 1 }),
  );
  await shop.putProducts({ productId: 'coat', variantIds: ['s'] });
  expect((await shop.scored()).list).toMatchObject([{ signals: { likes: 0, units: 2 } }]);
});
