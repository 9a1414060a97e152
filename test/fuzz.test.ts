import { Dice } from '@bestboard/testkit';
import { afterAll, expect, test } from 'vitest';
import { ADMIN_KEY, INGEST_KEY, search, startShop } from './support/shop.ts';

const shop = await startShop({ keepOpen: true, timeZone: 'America/New_York' });
await shop.putProducts({ productId: 'p', price: 5, categories: ['women/bags'] });
afterAll(() => shop.stop());

const TEXTS = [
  '',
  ' ',
  'p',
  'ALL',
  '/',
  'a//b',
  '__proto__',
  'constructor',
  '\0',
  '\ud800',
  '\n',
  '%',
  '{"}\\',
  'NULL',
  '가😀',
];
const LONG_TEXTS = ['x'.repeat(256), 'x'.repeat(257), 'x'.repeat(5000)];
const NUMBERS = [0, -1, 1, 1.5, 1e-320, 1e9, 1e9 + 1, 1e12, 2 ** 53, 1e308, '1e3', '-1', '007'];
const TIMES = [
  '0001-01-01',
  '0000-01-01',
  '1883-11-18T12',
  '2026-03-08T02',
  '2025-11-02T01',
  '2026-02-30',
  '9999-12-31',
];
const SHAPES = [
  null,
  undefined,
  true,
  [],
  {},
  [null],
  [[]],
  ['p', 'p'],
  [{ productId: 'p' }],
  { length: 1e9 },
];
const ODD_VALUES = [...TEXTS, ...LONG_TEXTS, ...NUMBERS, ...TIMES, ...SHAPES];

/** A copy of a valid value in which a few parts are odd, or have odd names. */
function spoilt(dice, value) {
  if (dice.chance(0.08)) return dice.pick(ODD_VALUES);
  if (Array.isArray(value)) return value.map((each) => spoilt(dice, each));
  if (typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [
      dice.chance(0.01) ? dice.pick(TEXTS) : name,
      spoilt(dice, each),
    ]),
  );
}

const idOf = (dice) => `id${dice.below(30)}`;

const anEvent = (dice) => ({
  eventId: dice.below(1e6),
  type: dice.pick(['view', 'cart', 'like', 'unlike', 'order', 'cancel']),
  occurredAt: dice.chance(0.1) ? dice.pick(TIMES) : '2026-04-10T02:00',
  productId: idOf(dice),
  userId: idOf(dice),
  gender: 'F',
  age: 34,
  ...(dice.chance(0.7) && { orderId: idOf(dice) }),
  ...(dice.chance(0.5) ? { quantity: 2, price: 3 } : { items: [{ productId: 'p', quantity: 1, price: 3 }] }),
});

const aProduct = (dice) => ({
  productId: idOf(dice),
  name: 'Tote',
  price: 3,
  url: '/p',
  categories: ['women/bags', 'sale'],
  hidden: false,
  variantIds: [idOf(dice)],
});

const aShopper = (dice) => ({ userId: idOf(dice), gender: 'F', birthYear: 1990 });

/** A refusal must say why, and anything else must be a success. */
function expectAnswered({ status, meta }, sent) {
  expect([200, 400], `${JSON.stringify(sent)?.slice(0, 1000)}: ${meta.message}`).toContain(status);
  if (status === 400) expect(meta.message).toMatch(/\w+ \w+/);
}

test.each([
  ['POST', 'events', anEvent],
  ['PUT', 'products', aProduct],
  ['PUT', 'shoppers', aShopper],
])('%s %s accounts for every odd entry, and survives broken bytes', async (method, path, make) => {
  const dice = new Dice(1);
  const send = (body) => shop.call(method, `/api/v1/${path}`, { key: INGEST_KEY, body });
  for (let round = 0; round < 5; round++) {
    const { status, data } = await send(Array.from({ length: 200 }, () => spoilt(dice, make(dice))));
    expect(status).toBe(200);
    expect(data.accepted + (data.duplicates ?? 0) + data.rejected.length).toBe(200);
    expect(data.rejected.filter(({ reason }) => /PostgreSQL|^undefined$/.test(reason))).toEqual([]);
  }
  for (let round = 0; round < 20; round++) {
    const bytes = Buffer.from(JSON.stringify([make(dice), make(dice)]));
    bytes[dice.below(bytes.length)] = dice.below(256);
    const body = dice.chance(0.2) ? bytes.subarray(0, dice.below(bytes.length)) : bytes;
    expectAnswered(await send(body), body.toString());
  }
});

test('odd queries get a board or a reason', async () => {
  const dice = new Dice(2);
  const facets = { ranking: 'SALES', period: 'DAILY', date: 'today', gender: 'ALL', category: ['women'] };
  const post = {
    facets: {
      periodFacetInput: { type: 'DAILY', date: 'today' },
      categoryFacetInputs: [{ largeId: 'women', middleId: 'bags' }],
    },
    userSegment: { age: 'ALL' },
  };
  const pageRequest = { page: 1, size: 5 };
  const get = (path, query) => ['GET', `${path}?${search({ ...spoilt(dice, query) })}`];
  const requests = Array.from({ length: 25 }, () => [
    get('rankings', { ...facets, ...pageRequest, fill: false, cursor: '' }),
    get('admin/rankings', { ...facets, payload: JSON.stringify(spoilt(dice, { weights: { units: 1 } })) }),
    get('ranks', { ...facets, productId: ['p', 'q'] }),
    get(`products/${dice.pick(['p', '%00', '%FF', '%', 'a%2Fb', 'x'.repeat(257)])}`, facets),
    ['POST', 'best/items', spoilt(dice, { ...post, pageRequest })],
    ['POST', 'ranks', spoilt(dice, { ...post, productIds: ['p'] })],
  ]).flat();
  for (const [method, path, body] of requests)
    expectAnswered(await shop.call(method, `/api/v1/${path}`, { key: ADMIN_KEY, body }), [path, body]);
});

test('boards are still made from all that was taken, at any date', async () => {
  for (const date of [undefined, '0001-01-01', '1883-11-18', '2026-03-08'])
    expect(await shop.scored({ period: 'MONTHLY', date })).toMatchObject({ stale: false });
  expect(await shop.scores()).not.toEqual([]);
});
