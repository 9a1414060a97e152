import { execFileSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { shippedFile } from '@bestboard/runtime';
import { findChromium } from '@bestboard/testkit';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ADMIN_KEY, event, INGEST_KEY, runCli, startShop, views } from './support/shop.ts';

const SHOPIFY_SECRET = 'shopify-secret';
const readShipped = (path) => readFileSync(shippedFile(path), 'utf8');
const isConsolePage = (path) => /^\/($|console|assets\/)/.test(path);

const shop = await startShop({
  now: null,
  keepOpen: true,
  environment: { BESTBOARD_SHOPIFY_SECRET: SHOPIFY_SECRET },
});
const document = await (await fetch(`${shop.url}/openapi.json`)).json();
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    path,
    method: method.toUpperCase(),
  })),
);
afterAll(() => shop.stop());

/** Checks a value against a schema of the document. A field that the schema does not name is a fault too. */
function faultsOf(schema, value) {
  const closed = JSON.parse(JSON.stringify({ ...schema, components: document.components }), (_, part) =>
    part?.type === 'object' && part.properties ? { additionalProperties: false, ...part } : part,
  );
  const check = addFormats(new Ajv2020({ strict: false })).compile(closed);
  return check(value) ? [] : check.errors;
}

test('the document is valid OpenAPI 3.1', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(JSON.stringify(document)).not.toMatch(/schemas\/(unnamed|__shared)/);
});

test('the document and the manual list exactly the routes that the server has', () => {
  const served = shop.routes
    .filter(({ method, path }) => method !== 'ALL' && !isConsolePage(path))
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`);
  const documented = operations.map(({ method, path }) => `${method} ${path}`);
  expect(documented.toSorted()).toEqual([...new Set(served)].sort());
  const manual = readShipped('docs/api.md');
  expect(documented.filter((route) => !manual.includes(`\`${route}\``))).toEqual([]);
  expect(Object.keys(document.components.responses).filter((code) => !manual.includes(code))).toEqual([]);
});

test('every operation takes its example, needs its key, and replies as described', async () => {
  await shop.putProducts({ productId: 'p7', name: 'Tote', categories: ['women/bags'] });
  await shop.send(views('p7', 2), views('uncatalogued', 1), event('view', ''));
  await shop.admin('POST', '/pins', { productId: 'p7', place: 1, endsAt: '2099-01-01' });
  expect(await runCli(shop.environment, 'flags', 'split', 'POPULARITY', 'count=50', 'log=50')).toMatchObject({
    code: 0,
  });
  await expect.poll(async () => (await shop.admin('GET', '/experiments')).list.length).toBe(1);
  await expect.poll(() => shop.ids({}, { 'x-user-id': 'u1' })).toHaveLength(2);

  for (const { method, path, security, parameters, requestBody, responses } of operations) {
    const { schema, example = {} } = requestBody?.content['application/json'] ?? {};
    const body = schema && JSON.stringify(example);
    const filled = path
      .replace(/(pins|exclusions)\/{id}/, '$1/1')
      .replace('{id}', 'p7')
      .replace('{ranking}', 'POPULARITY');
    const needed = parameters.filter((each) => each.in === 'query' && each.required);
    const url = `${shop.url}${filled}?${needed.map(({ name }) => `${name}=p7`).join('&')}`;
    const credentials = {
      ingestKey: { authorization: `Bearer ${INGEST_KEY}` },
      adminKey: { authorization: `Bearer ${ADMIN_KEY}` },
      shopifySignature: {
        'x-shopify-hmac-sha256': createHmac('sha256', SHOPIFY_SECRET).update('{}').digest('base64'),
      },
    }[Object.keys(security[0] ?? {})[0]];
    if (schema) expect(faultsOf(schema, example), path).toEqual([]);

    for (const [status, headers] of [...(credentials ? [[401, {}]] : []), [200, credentials]]) {
      const reply = await fetch(url, { method, headers, body });
      expect(reply.status, `${method} ${path}`).toBe(status);
      const { $ref, ...inline } = responses[status];
      const { content } = $ref ? document.components.responses[$ref.split('/').at(-1)] : inline;
      const described = content[reply.headers.get('content-type').split(';')[0]];
      if (described.schema) expect(faultsOf(described.schema, await reply.json()), path).toEqual([]);
    }
  }
});

test('parameters keep their choices and limits, and a failure with a receipt is described', async () => {
  const parameters = (path) =>
    Object.fromEntries(document.paths[path].get.parameters.map((each) => [each.name, each]));
  expect(parameters('/api/v1/rankings')).toMatchObject({
    size: { required: false, schema: { type: 'integer', maximum: 1000 } },
    gender: { schema: { enum: ['ALL', 'F', 'M'] } },
    category: { schema: { type: 'array', maxItems: 10 } },
  });
  expect(parameters('/api/v1/ranks').productId.required).toBe(true);
  const { meta, data } = await shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: [{}] });
  expect(faultsOf(document.components.schemas.Failure, { meta, data })).toEqual([]);
});

test('the reference page shows every operation, and asks for nothing else', async () => {
  const browser = await chromium.launch({ executablePath: await findChromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 375, height: 800 } });
  const requested = [];
  const complaints = [];
  page.on('request', (request) => requested.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  await page.goto(`${shop.url}/docs`);
  expect(await page.locator('h3').allTextContents()).toEqual(
    expect.arrayContaining(operations.map((each) => each.summary)),
  );
  const targets = await page.$$eval('a[href^="#"]', (links) => links.map((link) => link.hash.slice(1)));
  const ids = await page.$$eval('[id]', (elements) => elements.map(({ id }) => id));
  expect(targets.filter((target) => !ids.includes(target))).toEqual([]);
  expect(await page.innerText('body')).not.toMatch(/undefined|\[object/);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  expect([requested, complaints]).toEqual([[`${shop.url}/docs`], []]);
});

test("the config file's committed schema is the generated one (npm run config:schema)", () => {
  const committed = JSON.parse(readShipped('config/bestboard.schema.json'));
  const generator = ['--import', 'tsx', shippedFile('scripts/config-schema.ts')];
  expect(committed).toEqual(JSON.parse(execFileSync(process.execPath, generator, { encoding: 'utf8' })));
  const check = new Ajv().compile(committed);
  expect(check(JSON.parse(readShipped('config/bestboard.json')))).toBe(true);
  expect(check({ currency: 'KRW', retention: { logMinutes: 5 } })).toBe(true);
  expect(check({ rankings: { A: { carryOver: 0.7, algorithms: { a: { weights: { views: 1 } } } } } })).toBe(
    true,
  );
  expect(check({ rankings: { A: { algorithms: { a: { weights: { veiws: 1 } } } } } })).toBe(false);
});
