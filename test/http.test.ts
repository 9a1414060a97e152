import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { ADMIN_KEY, event, INGEST_KEY, startShop, views } from './support/shop.ts';

const shop = await startShop({ keepOpen: true, config: { corsOrigins: ['https://shop.example'] } });
await shop.putProducts({ productId: 'a/{b} 가', name: '"</script>', categories: ['10/20'] });
await shop.send(views('a/{b} 가', 2, { gender: 'F', age: 34 }), views('other', 1));
await shop.scored();
afterAll(() => shop.stop());

const postEvents = (body) => shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body });
const line = (fields = {}) => JSON.stringify(event('cart', 'c', fields));

test('POST and GET are one query, and a public reply holds no score', async () => {
  const body = {
    facets: {
      periodFacetInput: { type: 'HOURLY', date: 2026041015, order: 'DESC' },
      rankingFacetInput: { type: 'POPULARITY' },
      categoryFacetInputs: [{ largeId: 10, middleId: '20', smallId: null }],
    },
    userSegment: { gender: 'F', age: 'THIRTIES' },
    pageRequest: { page: 1, size: 5 },
  };
  const { data } = await shop.call('POST', '/api/v1/best/items', { body });
  expect(data).toEqual(
    await shop.get('/rankings', {
      period: 'HOURLY',
      date: '2026041015',
      category: '10/20',
      gender: 'F',
      age: 'THIRTIES',
      size: 5,
    }),
  );
  expect(data).toMatchObject({
    list: [{ rank: 1, productId: 'a/{b} 가', product: { name: '"</script>' } }],
    variant: 'people',
    stale: false,
  });
  expect(JSON.stringify(data)).not.toMatch(/score|signal|weight/i);
  expect(await shop.get(`/products/${encodeURIComponent('a/{b} 가')}`)).toMatchObject({ rank: 1 });
});

test.each([
  ['/rankings?peroid=DAILY', 'unknown field "peroid"; the choices are ranking, period'],
  ['/rankings?period=DAYLY', 'period: unknown value "DAYLY"; the choices are HOURLY, DAILY'],
  ['/rankings?ranking=constructor', 'the choices are POPULARITY, SALES'],
  ['/rankings?category=10/21', 'unknown category "10/21"; the choices are 10, 10/20'],
  ['/rankings?size=1001', 'size: '],
  ['/rankings?page=0', 'page: '],
  ['/rankings?fill=yes', 'fill: '],
  ['/rankings?algorithm=log', 'unknown field "algorithm"'],
  ['/rankings?__proto__=1', 'unknown field'],
  ['/rankings?date=2026-02-30', 'write it as 2026-04-10'],
  ['/rankings?date=2027-01-01', 'is in the future'],
  ['/rankings?period=HOURLY&date=today', 'write it as 2026-04-10T15'],
  ['/admin/rankings?algorithm=units', 'the choices are people, count, log, linear'],
])('%s is a 400 that names the cause', async (path, message) => {
  expect(await shop.call('GET', `/api/v1${path}`, { key: ADMIN_KEY })).toMatchObject({
    status: 400,
    meta: { result: 'FAIL', errorCode: 'BAD_REQUEST', message: expect.stringContaining(message) },
  });
});

test.each([
  ['{"facets": ', 'the body is not valid JSON'],
  [{ facets: { periodFacetInput: { typ: 'DAILY' } } }, 'facets.periodFacetInput: unknown field "typ"'],
  [{ facets: { categoryFacetInputs: [{ middleId: 20 }] } }, 'needs largeId before middleId'],
  [{ userSegment: { age: 'SIXTIES' } }, 'the choices are ALL, TEENS'],
])('the body %j is a 400 that names the cause', async (body, message) => {
  expect(await shop.call('POST', '/api/v1/best/items', { body })).toMatchObject({
    status: 400,
    meta: { message: expect.stringContaining(message) },
  });
});

test('a wrong method is a 405, and a wrong path a 404', async () => {
  const statusOf = async (path) => (await shop.call('GET', path)).status;
  expect(await Promise.all(['/api/v1/events', '/api/v1/nope'].map(statusOf))).toEqual([405, 404]);
});

test('a CDN can tell shoppers apart, and only listed origins may read', async () => {
  const headersOf = async (headers) =>
    Object.fromEntries((await shop.call('GET', '/api/v1/rankings', { headers })).headers);
  const vary = expect.stringMatching(/^(?=.*x-user-id)(?=.*x-session-id)(?=.*origin)/i);
  for (let asked = 0; asked < 2; asked++) {
    expect(await headersOf({})).toMatchObject({ 'cache-control': 'public, max-age=1', vary });
    expect(await headersOf({ 'x-session-id': 's' })).toMatchObject({
      'cache-control': 'private, no-cache',
      vary,
    });
    expect(await headersOf({ origin: 'https://shop.example' })).toMatchObject({
      'access-control-allow-origin': 'https://shop.example',
    });
    expect(await headersOf({ origin: 'https://other.example' })).not.toHaveProperty(
      'access-control-allow-origin',
    );
  }
});

test('a bad line or bad bytes spoil only their own event', async () => {
  const body = Buffer.concat([
    Buffer.from(`\uFEFF${line()}\r\n\r\n{"cardNo": "4111111111111111" oops\n`),
    Buffer.from(`${line({ userId: '\xff' })}\n`, 'latin1'),
    Buffer.from(line()),
  ]);
  const { status, data } = await postEvents(body);
  expect([status, data.accepted, data.rejected.map((each) => each.index)]).toEqual([200, 2, [1, 2]]);
  const { rejects } = await shop.admin('GET', '/rejects');
  expect(rejects).toContainEqual(
    expect.objectContaining({ source: 'http', reason: data.rejected[0].reason }),
  );
  expect(JSON.stringify([data, rejects])).not.toContain('4111');
});

test('a request with nothing of use is a 400, and one past a limit a 413', async () => {
  expect(await postEvents({ type: 'view' })).toMatchObject({
    status: 400,
    data: { accepted: 0, rejected: [{ index: 0 }] },
  });
  expect(await postEvents('')).toMatchObject({ status: 400, meta: { message: 'the body is empty' } });
  expect(await postEvents(Array(10_001).fill({}))).toMatchObject({ status: 413 });
  expect(await postEvents('{}\n'.repeat(10_001))).toMatchObject({ status: 413 });
  expect(await postEvents(' '.repeat(10 * 1024 * 1024 + 1))).toMatchObject({ status: 413 });
  expect(await postEvents(Array.from({ length: 10_000 }, () => event('cart', 'c')))).toMatchObject({
    data: { accepted: 10_000 },
  });
});

test('the choices for a misspelt category leave out those of hidden products', async () => {
  await shop.putProducts({ productId: 'launch', hidden: true, categories: ['secret/line', '10/secret'] });
  for (const [category, choices] of [
    ['nope', 'ALL, 10'],
    ['10/nope', '10, 10/20'],
    ['secret/nope', 'ALL, 10'],
  ]) {
    const { meta } = await shop.call('GET', `/api/v1/rankings?category=${category}`);
    expect(meta.message).toBe(`unknown category "${category}"; the choices are ${choices}`);
  }
});

test('a URL full of empty parameters means what it would without them', async () => {
  const empty = Array.from({ length: 7000 }, (_, index) => index.toString(36)).join('&');
  const { data } = await shop.call('GET', `/api/v1/ranks?productId=x&${empty}&productId=&productId=y`);
  expect(data.list.map((entry) => entry.productId)).toEqual(['x', 'y']);
});

test('a body may open a million lists and objects, however they nest', async () => {
  const nested = (depth) => line({ extra: 0 }).replace(':0}', `:${'['.repeat(depth)}${']'.repeat(depth)}}`);
  const tooLarge = { status: 413, meta: { message: expect.stringContaining('1000000 lists and objects') } };
  expect(await postEvents(nested(999_999))).toMatchObject({ data: { accepted: 1 } });
  expect(await postEvents(nested(1_000_000))).toMatchObject(tooLarge);
  expect(await postEvents(`${nested(600_000)}\n${nested(600_000)}`)).toMatchObject(tooLarge);
  const body = `[${'{},'.repeat(1_000_000)}{}]`;
  expect(await shop.call('PUT', '/api/v1/products', { key: INGEST_KEY, body })).toMatchObject(tooLarge);
});

test('a URL that is not percent-encoded is told so, and oversized headers are a 431', async () => {
  const { hostname, port } = new URL(shop.url);
  const socket = connect(Number(port), hostname);
  socket.write('GET /api/v1/rankings?category=Küche HTTP/1.1\r\nHost: shop\r\n\r\n');
  const [head, body] = (await text(socket)).split('\r\n\r\n');
  expect(head).toContain('400 Bad Request');
  expect(JSON.parse(body).meta.message).toContain('percent-encoded');
  expect((await fetch(shop.url, { headers: { cookie: 'x'.repeat(33 * 1024) } })).status).toBe(431);
});

test('a catalogue with too many categories is refused whole', async () => {
  const products = Array.from({ length: 1001 }, (_, product) => ({
    productId: `many-${product}`,
    categories: Array.from({ length: 100 }, (_, category) => `${product}-${category}`),
  }));
  await expect(shop.putProducts(products)).rejects.toThrow('up to 100000 categories');
  expect(await shop.get('/products/many-0')).toMatchObject({ product: null });
});

test("a product's text comes back as it was sent, whatever PostgreSQL would make of it", async () => {
  const product = {
    name: 'tab\there\r\n\\N "quoted" \\',
    brand: '\\N',
    price: 1e-7,
    url: '/a\\b',
    categories: ['NULL', '{a,b}', 'back\\slash/"7" frame'],
  };
  await shop.putProducts({ productId: 'odd\\text', variantIds: ['odd\\N'], ...product });
  await shop.putProducts({ productId: 'odd\\text', soldOut: true });
  expect((await shop.admin('GET', '/products?search=quoted')).products).toEqual([
    { productId: 'odd\\text', hidden: false, product: { ...product, soldOut: true } },
  ]);
  await expect(shop.putProducts({ productId: 'odd\\N', variantIds: ['x'] })).rejects.toThrow(
    'itself a variant',
  );
});
