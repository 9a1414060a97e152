import { expect, test } from 'vitest';
import { on, startShopWithHistory } from './support/history.ts';
import { event, views } from './support/shop.ts';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const order = (orderId, productId, fields) =>
  event('order', productId, { orderId, unitPrice: 10, ...fields });

test("one account's 101 free orders do not beat 100 paying buyers", async () => {
  const shop = await startShopWithHistory();
  await shop.send(
    many(101, (n) => order(`free-${n}`, 'gamed', { userId: 'seller', unitPrice: 0 })),
    many(100, (n) => order(`paid-${n}`, 'honest', { userId: `u${n}` })),
    many(15, (hour) =>
      ['view', 'like'].map((type) =>
        event(type, 'gamed', { userId: 'seller', ...on('10', `${hour}:00`.padStart(5, '0')) }),
      ),
    ).flat(),
  );
  expect(await shop.scores()).toEqual([
    ['honest', 70],
    ['gamed', 1],
  ]);
  expect(await shop.scores({ ranking: 'SALES', algorithm: 'buyers' })).toEqual([
    ['honest', 100],
    ['gamed', 1],
  ]);
  expect((await shop.scores({ algorithm: 'count' }))[0][0]).toBe('gamed');
});

test("one shopper's ten hourly views are no trend, and eight shoppers' are", async () => {
  const shop = await startShopWithHistory();
  await shop.send(
    many(10, (hour) => event('view', 'solo', { userId: 'u', ...on('10', `0${hour}:00`) })),
    many(8, (n) => event('view', 'crowd', { sessionId: `s${n}` })),
  );
  expect(await shop.scores({ ranking: 'TRENDING' })).toEqual([['crowd', expect.closeTo(Math.sqrt(8))]]);
});

test("a viewer is a shopper's first view to arrive in a local day, and every view that has no shopper", async () => {
  const shop = await startShopWithHistory();
  const view = (when, gender) => event('view', 'a', { userId: 'u', gender, ...when });
  await shop.send(view(on('09', '23:59'), 'F'));
  await shop.send(view(on('09', '00:00'), 'M'), view(on('10', '00:00'), 'M'), views('a', 2, on('08')));
  expect(await shop.signalsOf('a')).toEqual({ views: 5, viewers: 4 });
  expect(await shop.signalsOf('a', { period: 'DAILY', date: '2026-04-09', gender: 'M' })).toEqual({
    views: 1,
  });

  const generous = await startShopWithHistory({ config: { events: { countRepeatViews: true } } });
  await generous.send(views('a', 3, { userId: 'u' }));
  expect(await generous.signalsOf('a')).toEqual({ views: 3, viewers: 1 });
});

test("a buyer stands at the day's earliest line that has anything left", async () => {
  const shop = await startShopWithHistory();
  const bought = (orderId, time, gender) => order(orderId, 'a', { userId: 'u', gender, ...on('09', time) });
  const buyersAt = async (hour) =>
    (await shop.signalsOf('a', { period: 'HOURLY', date: `2026-04-09T${hour}` })).buyers;
  await shop.send(bought('late', '14:00', 'M'));
  await shop.send(
    bought('early', '09:00', 'F'),
    order('next day', 'a', { userId: 'u' }),
    order('guest', 'a'),
    order('other guest', 'a'),
  );
  expect([await buyersAt('09'), await buyersAt('14')]).toEqual([1, undefined]);
  expect(await shop.signalsOf('a')).toMatchObject({ orders: 5, buyers: 4 });

  await shop.send(event('cancel', undefined, { orderId: 'early' }));
  expect([await buyersAt('09'), await buyersAt('14')]).toEqual([undefined, 1]);
  expect(await shop.signalsOf('a', { gender: 'M' })).toMatchObject({ buyers: 1 });
  await shop.send(event('cancel', undefined, { orderId: 'late' }));
  expect(await shop.signalsOf('a')).toMatchObject({ orders: 3, buyers: 3 });
});

test.each(['undefined', 'null', 'NaN', '(not set)', '[object Object]'])(
  '%s is no product, shopper or order',
  async (id) => {
    const shop = await startShopWithHistory();
    const { rejected } = await shop.send(
      views(id, 900),
      event('cancel', id, { orderId: 'o' }),
      { ...event('view', 'a'), eventId: id },
      views('a', 2, { userId: id, sessionId: id }),
      views('a', 2, { userId: id, sessionId: 'real' }),
      many(2, () => order(id, 'a', { userId: id })),
    );
    expect(rejected).toHaveLength(902);
    expect(rejected[0].reason).toBe(`productId is "${id}", which is what a tracker sends when it has no id`);
    expect(await shop.scores()).toEqual([['a', 1.7]]);
    await expect(shop.putProducts({ productId: id })).rejects.toThrow('has no id');
  },
);

test('a time before 1973 is rejected in every spelling', async () => {
  const shop = await startShopWithHistory();
  const times = ['1970-01-01T00:00:00Z', '1900-01-01', '0001-01-01T00:00:00', '19721231', 0, '0', -1, 86_400];
  const { rejected } = await shop.send(times.map((occurredAt) => event('view', 'a', { occurredAt })));
  expect(rejected).toHaveLength(times.length);
  expect(rejected[0].reason).toContain('before 1973');
  await expect(shop.importRows('time,type,sku\n1970-01-01 09:00,view,a\n30 Dec 1899,view,a')).rejects.toThrow(
    'rejected',
  );
});

const CRAWLERS = [
  'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)',
  'Mozilla/5.0 (compatible; Yeti/1.1; +https://naver.me/spd)',
  'Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.1)',
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/120.0.0.0 Safari/537.36',
  'facebookexternalhit/1.1',
  'Googlebot',
];
const PEOPLE = [
  'okhttp/4.12.0',
  'Talbots/5.1 CFNetwork/1410.0.3 Darwin/22.6.0',
  'Apache-HttpClient/4.5.14 (Java/17.0.9)',
  'axios/1.6.2',
  'Dart/3.2 (dart:io)',
  'Mozilla/5.0 (Linux; Android 11; CUBOT X50) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Mobile Safari/537.36',
  'Mozilla/5.0 (Linux; Android 14; Google Pixel 8) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Mobile Safari/537.36',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 MyShop.com/3.2',
  'Talbots/5.2 (iPhone; iOS 17.1; Scale/3.00)',
];

test("crawlers' views and carts are ignored, by every route, and an app's are not", async () => {
  const shop = await startShopWithHistory();
  const receipt = await shop.send(
    [...CRAWLERS, ...PEOPLE].map((userAgent) => event('view', 'a', { userAgent })),
    event('cart', 'a', { isBot: true }),
    event('cart', 'a', { isBot: 'TRUE' }),
    event('cart', 'a', { is_bot: false, user_agent: { odd: true } }),
    order('o', 'a', { isBot: true }),
  );
  expect(receipt).toMatchObject({ ignored: CRAWLERS.length + 2, rejected: [] });
  const file = `time,type,sku,is_bot,user_agent\n2026-04-09,view,a,yes,\n2026-04-09,view,a,,Googlebot\n2026-04-09,view,a,no,okhttp/4`;
  expect(await shop.importRows(file)).toMatchObject({ accepted: 1, ignored: 2 });
  expect(await shop.signalsOf('a')).toMatchObject({ views: PEOPLE.length + 1, carts: 1, orders: 1 });
});
