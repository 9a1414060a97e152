import { createHmac } from 'node:crypto';
import { ACCESS_RULES, KEY_ROLES } from '@bestboard/api';
import { createKey } from '@bestboard/ledger';
import { afterAll, expect, test } from 'vitest';
import { ADMIN_KEY, INGEST_KEY, startShop, views } from './support/shop.ts';
import { SECRET, SEGMENT_PATH, track } from './support/webhooks.ts';

const environment = { BESTBOARD_SHOPIFY_SECRET: SECRET, BESTBOARD_SEGMENT_SECRET: SECRET };
const shop = await startShop({ keepOpen: true, environment });
afterAll(() => shop.stop());
await shop.putProducts({ productId: 'p', name: 'Tote' });
await shop.send(views('p', 1));
const keys = { none: undefined, foreign: 'some.other.token' };
for (const role of KEY_ROLES) keys[role] = await createKey(shop.ledger, role, role);

const ANYONE = Object.keys(keys);
const SENDERS = ['ingest', 'admin'];
const CONSOLE = ['merchandiser', 'admin'];
const PIN = { productId: 'p', place: 1, endsAt: '2099-01-01' };
const idOf = async (path, body) => (await shop.admin('POST', path, body)).id;

/** Written out apart from the server's own table: who gets through, a body, and the way to a fresh `{id}`. */
const EXPECTED = {
  'GET /': [ANYONE],
  'GET /console': [ANYONE],
  'GET /console/{view}': [ANYONE],
  'GET /assets/{file}': [
    ANYONE,
    undefined,
    async () => /assets\/([^"]+)/.exec(await (await fetch(shop.url)).text())[1],
  ],
  'GET /healthz': [ANYONE],
  'GET /readyz': [ANYONE],
  'GET /openapi.json': [ANYONE],
  'GET /docs': [ANYONE],
  'GET /api/v1/rankings': [ANYONE],
  'POST /api/v1/best/items': [ANYONE, {}],
  'GET /api/v1/products/{id}': [ANYONE],
  'GET /api/v1/products/{id}/places': [ANYONE],
  'GET /api/v1/ranks': [ANYONE],
  'POST /api/v1/ranks': [ANYONE, { productIds: ['p'] }],
  'GET /api/v1/facets': [ANYONE],
  'POST /api/v1/events': [SENDERS, []],
  'PUT /api/v1/products': [SENDERS, []],
  'PUT /api/v1/shoppers': [SENDERS, []],
  'POST /api/v1/webhooks/segment': [SENDERS, []],
  'POST /api/v1/webhooks/shopify': [[], {}],
  'GET /metrics': [['metrics', 'admin']],
  'GET /api/v1/admin/status': [['metrics', ...CONSOLE]],
  'GET /api/v1/admin/rejects': [CONSOLE],
  'GET /api/v1/admin/audit': [CONSOLE],
  'GET /api/v1/admin/rankings': [CONSOLE],
  'GET /api/v1/admin/algorithms': [CONSOLE],
  'GET /api/v1/admin/products': [CONSOLE],
  'GET /api/v1/admin/products/{id}/explain': [CONSOLE],
  'PATCH /api/v1/admin/products/{id}': [CONSOLE, { hidden: false }],
  'GET /api/v1/admin/pins': [CONSOLE],
  'POST /api/v1/admin/pins': [CONSOLE, PIN],
  'DELETE /api/v1/admin/pins/{id}': [CONSOLE, undefined, () => idOf('/pins', PIN)],
  'GET /api/v1/admin/experiments': [CONSOLE],
  'GET /api/v1/admin/experiments/{ranking}': [CONSOLE, undefined, () => 'SALES'],
  'GET /api/v1/admin/exclusions': [CONSOLE],
  'POST /api/v1/admin/exclusions': [['admin'], { shoppers: ['u1'] }],
  'DELETE /api/v1/admin/exclusions/{id}': [
    ['admin'],
    undefined,
    () => idOf('/exclusions', { shoppers: ['u2'] }),
  ],
  'DELETE /api/v1/admin/shoppers/{id}': [['admin']],
  'GET /api/v1/admin/suspects': [['admin']],
  'GET /api/v1/admin/products/{id}/shoppers': [['admin']],
};

const served = new Set(
  shop.routes
    .filter(({ method }) => method !== 'ALL')
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`),
);
const newestEntry = async () => (await shop.admin('GET', '/audit?size=1')).list[0];

test.each([...served])('%s lets in its own roles alone, and an admin change is audited', async (route) => {
  expect(ACCESS_RULES[route], 'its rule in libs/api/src/access/rules.ts').toBeDefined();
  expect(EXPECTED[route], 'its row in this test').toBeDefined();
  const [allowed, body, makeId = () => 'p'] = EXPECTED[route];
  const [method, pattern] = route.split(' ');

  for (const [who, key] of Object.entries(keys)) {
    const path =
      pattern.replace(/{\w+}/, await makeId()) + (route === 'GET /api/v1/ranks' ? '?productId=p' : '');
    const headers = key ? { authorization: `Bearer ${key}` } : {};
    const before = await newestEntry();
    const reply = await fetch(shop.url + path, { method, headers, body: JSON.stringify(body) });
    await reply.arrayBuffer();
    expect(reply.status, who).toBe(allowed.includes(who) ? 200 : 401);
    const after = await newestEntry();
    if (reply.ok && method !== 'GET' && path.includes('/admin/'))
      expect([after.key, after.id > before.id], who).toEqual([who, true]);
    else expect(after, who).toEqual(before);
  }
});

test('no other spelling of a request gets past its rule', async () => {
  for (const [method, path] of [
    ['HEAD', '/api/v1/admin/status'],
    ['HEAD', '/metrics'],
    ['GET', '/api/v1/%61dmin/status'],
    ['GET', '/api/v1/admin/p%69ns'],
  ])
    expect((await fetch(shop.url + path, { method })).status, `${method} ${path}`).toBe(401);
});

test('the built-in keys have their roles, and a refusal names the roles that would do', async () => {
  const post = (key) => shop.call('POST', '/api/v1/events', { key, body: [] });
  expect([(await post(INGEST_KEY)).status, (await post(ADMIN_KEY)).status]).toEqual([200, 200]);
  expect((await shop.call('GET', '/api/v1/admin/pins', { key: INGEST_KEY })).status).toBe(401);
  expect((await post(keys.read)).meta.message).toContain('the role ingest or admin, not read');
});

test('only the roles that read lift the keyless limits', async () => {
  const opened = [];
  for (const [who, key] of Object.entries(keys))
    if ((await shop.call('GET', '/api/v1/rankings?page=51', { key })).status === 200) opened.push(who);
  expect(opened).toEqual(['read', 'ingest', 'merchandiser', 'admin']);
});

test("Segment's signature stands in for a key", async () => {
  const body = JSON.stringify(track('Product Viewed', { product_id: 'p' }));
  const headers = { 'x-signature': createHmac('sha1', SECRET).update(body).digest('hex') };
  expect((await shop.call('POST', SEGMENT_PATH, { body, headers })).data.accepted).toBe(1);
});
