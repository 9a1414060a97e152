import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS, inChunks } from '@bestboard/ranking';
import { scratchFolder } from '@bestboard/testkit';
import { expect, test } from 'vitest';
import { honestEvents, idsOf, NOW_MS, ringEvents, suspectsOf } from './support/crowds.ts';
import { event, runCli, startShop } from './support/shop.ts';

const RING = idsOf('fake', 200);

const codesOf = ({ reasons }) => reasons.map(({ code }) => code).sort();
const textOf = ({ reasons }, wanted) => reasons.find(({ code }) => code === wanted).text;

async function shopWith(...events) {
  const shop = await startShop();
  for (const batch of inChunks(events.flat(), 10_000)) expect((await shop.send(batch)).rejected).toEqual([]);
  return shop;
}

function expectOnly({ list }, productId, ring, mostHonest = 0) {
  expect(list.map((suspect) => suspect.productId)).toEqual([productId]);
  expect(list[0].shoppers).toEqual(expect.arrayContaining(ring));
  expect(list[0].shoppers.length).toBeLessThanOrEqual(ring.length + mostHonest);
}

const orders = (count, productId, fields) =>
  idsOf(`${fields.userId} order`, count).map((orderId) =>
    event('order', productId, { orderId, unitPrice: 0, ...fields }),
  );
const cancelsOf = (events, occurredAt) =>
  events
    .filter(({ type }) => type === 'order')
    .map(({ orderId }) => event('cancel', undefined, { orderId, occurredAt }));

test.each(['view', 'like', 'order'])(
  '200 accounts that each %s one product are found, today and a week later',
  async (type) => {
    const shop = await shopWith(
      honestEvents({ count: 400, spanMs: 2 * DAY_MS }),
      ringEvents(RING, [type], 'p20'),
    );
    expectOnly(await suspectsOf(shop), 'p20', RING);
    shop.setNow(NOW_MS + 6 * DAY_MS);
    expectOnly(await suspectsOf(shop, { period: 'WEEKLY' }), 'p20', RING);
    shop.setNow(NOW_MS + 8 * DAY_MS);
    expectOnly(await suspectsOf(shop, { period: 'MONTHLY' }), 'p20', RING);
    expectOnly(await suspectsOf(shop, { date: '2026-04-10' }), 'p20', RING);
    expect(await suspectsOf(shop)).toMatchObject({ list: [], judged: 0 });
  },
);

test.each([
  ['at the pace of honest shoppers', {}, { spanMs: 0.9 * DAY_MS }],
  ['in a shop whose events all came at one moment', { spanMs: 0 }, { spanMs: 0 }],
  ['as guests among users', {}, { field: 'sessionId' }],
  ['where every honest visitor sees one product', { lonerShare: 1 }, {}],
])('a ring of viewers is found %s', async (_, honest, ring) => {
  const shop = await shopWith(honestEvents(honest), ringEvents(RING, ['view'], 'p20', ring));
  expectOnly(await suspectsOf(shop), 'p20', RING, 8);
});

test('an honest shop has no suspects, though its guests are newer and lonelier than its users', async () => {
  const guests = honestEvents({ count: 1500, lonerShare: 0.9, seed: 2, field: 'sessionId' });
  const users = honestEvents({ count: 600, lonerShare: 0.1, spanMs: 20 * DAY_MS });
  const shop = await shopWith(
    guests.filter(({ productId }) => productId < 'p3'),
    users,
  );
  for (const query of [
    {},
    { period: 'MONTHLY' },
    { algorithm: 'count' },
    { ranking: 'SALES' },
    { ranking: 'LIKE' },
  ])
    expect(await suspectsOf(shop, query), JSON.stringify(query)).toMatchObject({ list: [], total: 0 });
});

test('reasons hold the numbers, the honest are left out, and an exclusion of the rest ends the suspicion', async () => {
  const regulars = idsOf('regular', 50);
  const shop = await shopWith(
    ['a', 'b', 'c'].flatMap((id) => ringEvents(regulars, ['view'], id, { untilMs: NOW_MS - 3 * DAY_MS })),
    ['a', 'b', 'boosted'].flatMap((id) => ringEvents(regulars, ['view'], id, { spanMs: 5 * HOUR_MS })),
    ringEvents(RING, ['like'], 'boosted', { untilMs: NOW_MS - HOUR_MS }),
  );
  const [suspect] = (await suspectsOf(shop)).list;
  expect(suspect).toMatchObject({ productId: 'boosted', rank: 1, share: 0.8889, sampled: false });
  expect(suspect.shoppers).toEqual(RING);
  expect(Object.fromEntries(suspect.reasons.map(({ code, text }) => [code, text]))).toEqual({
    'nothing-else':
      '200 of its 250 users touched no other product from 2026-04-07 to 2026-04-10. On other products, 0% did.',
    newcomers: '200 of its 250 users came on their first day in the shop. On other products, 0% did.',
    'too-keen': '200 of its 250 users liked or ordered it. On other products, 0% did.',
  });

  await shop.admin('POST', '/exclusions', { shoppers: suspect.shoppers });
  await expect.poll(async () => new Map(await shop.scores()).get('boosted')).toBe(5);
  expect((await suspectsOf(shop)).list).toEqual([]);
});

test('accounts that browse for cover are found by their bursts', async () => {
  const waves = [0, 1].flatMap((wave) =>
    ringEvents(RING.slice(100 * wave, 100 * wave + 100), ['view'], 'p20', {
      untilMs: NOW_MS - wave * 12 * HOUR_MS,
    }),
  );
  const cover = waves.map((view, index) => ({
    ...view,
    eventId: `cover ${index}`,
    productId: `c${index % 100}`,
  }));
  const found = await suspectsOf(await shopWith(honestEvents(), waves, cover));
  expectOnly(found, 'p20', RING);
  expect(codesOf(found.list[0])).toEqual(['newcomers']);
  expect(textOf(found.list[0], 'newcomers')).toMatch(
    /^201 of its 205 users .*, from 2026-04-10 03:20 to 2026-04-10 03:30 or from 2026-04-10 15:20 to 2026-04-10 15:30\./,
  );
});

test('one account with 101 orders is found under count, and is nothing to people', async () => {
  const shop = await shopWith(honestEvents(), orders(101, 'p20', { userId: 'seller' }));
  const found = await suspectsOf(shop, { algorithm: 'count' });
  expectOnly(found, 'p20', ['seller']);
  expect(textOf(found.list[0], 'few-shoppers')).toMatch(
    /^1 shopper made 9\d% of its score, with 101 orders\. .* more than 1\.$/,
  );
  expect((await suspectsOf(shop)).list).toEqual([]);
});

test('so is one such account beside nothing but paying buyers, and one huge order under revenue', async () => {
  const shop = await shopWith(
    ringEvents(idsOf('buyer', 100), ['order'], 'paid'),
    orders(101, 'gamed', { userId: 'seller' }),
    orders(1, 'dear', { userId: 'whale', unitPrice: 1e6 }),
  );
  expectOnly(await suspectsOf(shop, { algorithm: 'count' }), 'gamed', ['seller']);
  expectOnly(await suspectsOf(shop, { ranking: 'SALES' }), 'dear', ['whale']);
});

test('orders that are soon cancelled are found though they left no score, and later returns are not', async () => {
  const honest = honestEvents({ spanMs: 20 * DAY_MS });
  const regulars = [...new Set(honest.map(({ userId }) => userId))];
  const [soon, late] = ['soon', 'late'].map((productId) =>
    ringEvents(regulars.slice(0, 40), ['order'], productId, {
      untilMs: NOW_MS - 9 * DAY_MS,
      spanMs: 9 * DAY_MS,
    }),
  );
  const shop = await shopWith(
    honest,
    soon,
    late,
    soon.flatMap((order) => cancelsOf([order], order.occurredAt + HOUR_MS)),
    cancelsOf(late, NOW_MS),
  );
  const found = await suspectsOf(shop, { period: 'MONTHLY' });
  expectOnly(found, 'soon', regulars.slice(0, 40));
  expect(found.list[0]).toMatchObject({ rank: null, share: 0 });
  expect(textOf(found.list[0], 'soon-cancelled')).toMatch(
    /^40 of its 40 orders by known shoppers were cancelled within 48 hours/,
  );
  expect((await suspectsOf(shop, { period: 'MONTHLY', ranking: 'LIKE' })).list).toEqual([]);
});

test('facets narrow the search, the larger ring comes first, and the erased are not named', async () => {
  const small = idsOf('small', 40);
  const shop = await shopWith(
    honestEvents().map((each, index) => ({ ...each, gender: 'FM'[index % 2] })),
    ringEvents(small, ['like'], 'hat', { gender: 'M', untilMs: NOW_MS - HOUR_MS }),
    ringEvents(RING, ['like'], 'bag', { gender: 'F' }),
  );
  await shop.putProducts({ productId: 'bag', name: 'Tote', categories: ['bags'] });
  const idsFor = async (query) => (await suspectsOf(shop, query)).list.map(({ productId }) => productId);
  expect(await idsFor({})).toEqual(['bag', 'hat']);
  expect(await suspectsOf(shop, { size: 1 })).toMatchObject({
    list: [{ product: { name: 'Tote' } }],
    total: 2,
  });
  expect(await idsFor({ category: 'bags' })).toEqual(['bag']);
  await shop.admin('DELETE', '/shoppers/small-0');
  expectOnly(await suspectsOf(shop, { gender: 'M' }), 'hat', small.slice(1), 0);
});

test('a ring that has a board to itself is compared with a wider one', async () => {
  const shop = await shopWith(
    honestEvents({ spanMs: 5 * DAY_MS }).filter(({ occurredAt }) => occurredAt < NOW_MS - HOUR_MS),
    ringEvents(RING, ['like'], 'boosted', { gender: 'M', age: 17 }),
  );
  for (const query of [
    { ranking: 'TRENDING', gender: 'M' },
    { age: 'TEENS' },
    { period: 'HOURLY' },
    { period: 'HOURLY', ranking: 'LIKE' },
  ]) {
    const found = await suspectsOf(shop, query);
    expect(found.judged).toBe(1);
    expectOnly(found, 'boosted', RING);
  }
});

test('products with more shoppers than are sampled are read in full once they look odd', async () => {
  const large = idsOf('large', 3000);
  const shop = await shopWith(
    honestEvents({ count: 12_000 }),
    ringEvents(large, ['view'], 'p20'),
    orders(300, 'p0', { userId: 'seller' }),
  );
  const { list } = await suspectsOf(shop, { algorithm: 'count' });
  expect(list).toMatchObject([
    { productId: 'p20', sampled: false },
    { productId: 'p0', shoppers: ['seller'] },
  ]);
  expectOnly({ list: [list[0]] }, 'p20', large, 5);
});

test('the command line leads from a suspect to its exclusion', async () => {
  const productId = "it's a hat";
  const shop = await startShop({ now: null });
  const sinceMs = Date.now() - NOW_MS;
  const events = [...honestEvents(), ...ringEvents(RING, ['like'], productId)];
  await shop.send(
    events.map((each) => ({ ...each, occurredAt: each.occurredAt + sinceMs })),
    event('view', productId),
  );
  await shop.putProducts({ productId, name: 'Hat \u202E' });
  const cli = (...args) => runCli(shop.environment, ...args);
  const facets = ['--period', 'weekly'];

  const { stdout: listing } = await cli('suspects', ...facets);
  expect(listing).toContain("1. it's a hat Hat   (rank 1)\n   - 200 of its 200 users");
  expect(listing).toContain("--ids 'it'\\''s a hat' > ring.txt");
  expect(JSON.parse((await cli('suspects', ...facets, '--json')).stdout).data).toEqual(
    await suspectsOf(shop, { period: 'WEEKLY' }),
  );
  const { stdout: table } = await cli('shoppers', productId, ...facets, '--size', '1');
  expect(table).toMatch(
    /: 40\.1 points\n\n.*\nfake-0 +user +0\.5% +0\.2 .*\n\(199 other shoppers\) +99\.3% +39\.8 .*\n\(anonymous\) +0\.2% +0\.1 .*\n$/,
  );

  const file = join(scratchFolder(), 'ring.txt');
  writeFileSync(file, (await cli('suspects', ...facets, '--ids', productId)).stdout);
  expect((await cli('exclude', '--shoppers-file', file)).stdout).toContain('likes 200');
  expect(await cli('suspects', ...facets, '--ids', productId)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('is no suspect'),
  });
});

test("a dear product's buyers are no suspects by revenue, but one who spends far more than they do is", async () => {
  const buy = (productId, unitPrice) =>
    idsOf(`${productId} buyer`, 10).map((userId) => event('order', productId, { userId, unitPrice }));
  const shop = await shopWith(...idsOf('cup', 30).map((productId) => buy(productId, 10)), buy('sofa', 500));
  expect((await suspectsOf(shop, { ranking: 'SALES' })).list).toEqual([]);
  await shop.send(event('order', 'sofa', { userId: 'seller', unitPrice: 500, quantity: 100 }));
  expectOnly(await suspectsOf(shop, { ranking: 'SALES' }), 'sofa', ['seller']);
});
