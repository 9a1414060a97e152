import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openShop, startPlatform } from '@bestboard/cli';
import { shippedFile } from '@bestboard/runtime';
import { scratchFolder, testServers } from '@bestboard/testkit';
import { onTestFinished } from 'vitest';

export const INGEST_KEY = 'test-ingest-key';
export const ADMIN_KEY = 'test-admin-key';
export const BIN = shippedFile('services/cli/bin/bestboard.js');

/** The variables of a new, empty shop on the suite's PostgreSQL and Redis. */
export function shopEnvironment({ timeZone = 'Asia/Seoul', config = undefined, environment = {} } = {}) {
  const folder = scratchFolder();
  if (config) writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  return {
    DATABASE_URL: testServers().databaseUrl,
    REDIS_URL: testServers().redisUrl,
    PORT: '0',
    BESTBOARD_SCHEMA: `test_${randomBytes(8).toString('hex')}`,
    BESTBOARD_DATA_DIR: folder,
    BESTBOARD_TIME_ZONE: timeZone,
    BESTBOARD_INGEST_KEY: INGEST_KEY,
    BESTBOARD_ADMIN_KEY: ADMIN_KEY,
    BESTBOARD_LOG_LEVEL: process.env.BESTBOARD_LOG_LEVEL ?? 'error',
    ...(config && { BESTBOARD_CONFIG: join(folder, 'config.json') }),
    ...environment,
  };
}

/** Runs the built CLI to its end. */
export function runCli(environment, ...args) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...environment }, maxBuffer: 1e8 };
    execFile(process.execPath, [BIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const search = (query = {}) =>
  new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) =>
      [value ?? []].flat().map((each) => [name, String(each)]),
    ),
  ).toString();

/** The HTTP API of the server at `url`. Only `call` returns a failure; the others throw it. */
export function apiAt(url) {
  const call = async (method, path, { body = undefined, key = undefined, headers = {} } = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, ...(await response.json()) };
  };
  const dataOf = async (method, path, options) => {
    const { data, meta } = await call(method, path, options);
    if (meta.result !== 'SUCCESS') throw new Error(`${method} ${path}: ${meta.message}`);
    return data;
  };
  const get = (path, query = {}, headers = {}) =>
    dataOf('GET', `/api/v1${path}?${search(query)}`, { headers });
  const admin = (method, path, body = undefined) =>
    dataOf(method, `/api/v1/admin${path}`, { key: ADMIN_KEY, body });
  const scored = (query = {}) => admin('GET', `/rankings?${search(query)}`);
  return {
    url,
    call,
    get,
    admin,
    /** The admin query, which holds every event accepted before it. */
    scored,
    scores: async (query = {}) =>
      (await scored(query)).list.map(({ productId, score }) => [productId, score]),
    /** The public query's product ids. It may be a moment behind, so poll it. */
    ids: async (query = {}, headers = {}) =>
      (await get('/rankings', query, headers)).list.map((entry) => entry.productId),
    /** Gives the receipt, also when every event was rejected. */
    async send(...events) {
      const { data, meta } = await call('POST', '/api/v1/events', { key: INGEST_KEY, body: events.flat() });
      if (!data) throw new Error(meta.message);
      return data;
    },
    putProducts: (...products) =>
      dataOf('PUT', '/api/v1/products', { key: INGEST_KEY, body: products.flat() }),
    putShoppers: (...shoppers) =>
      dataOf('PUT', '/api/v1/shoppers', { key: INGEST_KEY, body: shoppers.flat() }),
  };
}

/**
 * The whole platform in this process, stopped when the test ends unless `keepOpen`. Its clock stands at
 * `now` until `setNow` moves it; `now: null` is the real one. Pass another's `environment` for a replica.
 */
export async function startShop({
  now = '2026-04-10T15:30:00+09:00',
  roles = undefined,
  keepOpen = false,
  ...settings
} = {}) {
  const environment = shopEnvironment(settings);
  let nowMs = new Date(now).getTime();
  const shop = await openShop({ environment, clock: now === null ? Date.now : () => nowMs });
  if (!keepOpen) onTestFinished(() => shop.close());
  const { url, routes } = await startPlatform(shop, roles);
  const setNow = (time) => {
    nowMs = new Date(time).getTime();
  };
  return { ...apiAt(url), routes, environment, shop, ledger: shop.ledger, setNow, stop: () => shop.close() };
}

let eventCount = 0;

/** An event with an id of its own. */
export const event = (type, productId, fields = {}) => ({
  eventId: `e${++eventCount}`,
  type,
  productId,
  ...fields,
});

/** Views by no known shopper, so that each counts. */
export const views = (productId, count, fields = {}) =>
  Array.from({ length: count }, () => event('view', productId, fields));
