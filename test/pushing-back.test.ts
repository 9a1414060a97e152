import { once } from 'node:events';
import { request } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { limitBytesInProgress, readBytes } from '@bestboard/api';
import { inTurn, mapInTurns } from '@bestboard/runtime';
import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { postgresOf } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { ADMIN_KEY, event, INGEST_KEY, startShop, views } from './support/shop.ts';
import { SEGMENT_PATH, toShopify, WITH_SHOPIFY } from './support/webhooks.ts';

test('a body of unknown length counts by the bytes that have come', async () => {
  const MB = 1024 * 1024;
  const app = new Hono()
    .onError((error, c) => c.text(error.message))
    .post('/', limitBytesInProgress(5 * MB, 1), async (c) =>
      c.text(`read ${(await readBytes(c.req, 10 * MB)).length / MB}`),
    );
  const send = async (body) => (await app.request('/', { method: 'POST', body, duplex: 'half' })).text();
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const slow = send(readable);
  await writer.write(new Uint8Array(3 * MB));
  await writer.write(new Uint8Array(0));
  expect(await send(new Uint8Array(3 * MB))).toContain('too many requests are in progress');
  await writer.close();
  expect(await slow).toBe('read 3');
  expect(await send(new Uint8Array(4 * MB))).toBe('read 4');
});

test("an order's items fill the queue as events do", async () => {
  const shop = await startShop({ config: { limits: { queuedEvents: 10_000 } } });
  const postgres = await postgresOf(shop.environment);
  await postgres.query('begin; select from ledger_head for update');
  const waiting = shop.send(event('order', 'a', { items: Array(10_000).fill({ productId: 'a', price: 1 }) }));
  await expect.poll(() => metricOf(shop, 'bestboard_queued_events')).toBe(10_000);
  const refusal = await shop.call('POST', '/api/v1/events', { key: INGEST_KEY, body: views('b', 1) });
  await postgres.query('commit');
  expect([refusal.status, (await waiting).accepted]).toEqual([503, 1]);
  expect((await shop.send(views('b', 1))).accepted).toBe(1);
});

/** Resolves once a writer is waiting for the lock that `postgres` holds. */
const writerWaitsFor = (postgres) =>
  expect
    .poll(
      async () =>
        (
          await postgres.query(
            'select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))',
          )
        ).rowCount,
    )
    .toBeGreaterThan(0);

test('beside a large request, every route refuses another without parsing it, and takes a small one', async () => {
  const shop = await startShop({
    ...WITH_SHOPIFY,
    roles: ['ingest'],
    config: { limits: { queuedEvents: 10_000 } },
  });
  const postgres = await postgresOf(shop.environment);
  await postgres.query('begin; select from ledger_head for update');
  const upload = shop.putShoppers(Array.from({ length: 10_000 }, (_, at) => ({ userId: `u${at}` })));
  await writerWaitsFor(postgres);

  // Parsed, it is a 400.
  const body = `[${' '.repeat(100_000)}`;
  const statuses = async () => {
    const routes = [
      ['POST', '/api/v1/events'],
      ['PUT', '/api/v1/products'],
      ['PUT', '/api/v1/shoppers'],
      ['POST', SEGMENT_PATH],
    ];
    const replies = routes.map(([method, path]) => shop.call(method, path, { key: INGEST_KEY, body }));
    return (await Promise.all([...replies, toShopify(shop, 'orders/create', body)])).map(
      ({ status }) => status,
    );
  };
  expect(await statuses()).toEqual([503, 503, 503, 503, 503]);
  const live = shop.send(views('a', 1));
  await expect.poll(() => metricOf(shop, 'bestboard_queued_events')).toBe(1);
  await postgres.query('commit');
  expect([(await upload).accepted, (await live).accepted]).toEqual([10_000, 1]);
  expect(await statuses()).toEqual([400, 400, 400, 400, 200]);
});

test('a second large exclusion is refused before its body is sent', async () => {
  const shop = await startShop({ roles: ['bff'] });
  const body = '{"anonymous": true}'.padEnd(17 * 1024 * 1024);
  const announce = async () => {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'content-length': body.length };
    const sent = request(`${shop.url}/api/v1/admin/exclusions`, { method: 'POST', headers }).on(
      'error',
      () => {},
    );
    sent.flushHeaders();
    const [reply] = await once(sent, 'response');
    sent.destroy();
    return reply.statusCode;
  };
  const postgres = await postgresOf(shop.environment);
  await postgres.query('begin; select from ledger_head for update');
  const first = shop.admin('POST', '/exclusions', body);
  await writerWaitsFor(postgres);
  expect(await announce()).toBe(503);
  await postgres.query('commit');
  expect([(await first).id, (await shop.admin('POST', '/exclusions', body)).id]).toEqual([1, 2]);
});

test('large orders are stored in parts, in order, with one receipt', async () => {
  const shop = await startShop();
  const items = Array(6000).fill({ productId: 'a', unitPrice: 1 });
  const order = (orderId) => event('order', undefined, { orderId, userId: 'u', items });
  const first = order('o1');
  const looseCancel = event('cancel', 'a', { userId: 'u', quantity: 5 });
  expect(await shop.send(first, order('o2'), { type: 'view' }, first, looseCancel)).toMatchObject({
    accepted: 3,
    duplicates: 1,
    rejected: [{ index: 2 }],
  });
  const commits = await shop.ledger.db.selectFrom('log').select('event_count').orderBy('seq').execute();
  expect(commits.map((commit) => commit.event_count)).toEqual([1, 1, 1]);
  expect(await shop.scores({ ranking: 'SALES' })).toEqual([['a', 11_995]]);
  expect(await metricOf(shop, 'bestboard_queued_events')).toBe(0);
});

test('the event loop turns between long pieces of work, and a failure is its own', async () => {
  let loopTurns = 0;
  const longStep = () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    return loopTurns;
  };
  const failing = expect(inTurn(() => JSON.parse('{'))).rejects.toThrow();
  let seen = [];
  void Promise.all([inTurn(longStep), inTurn(longStep), mapInTurns([1, 2], longStep)]).then((turns) => {
    seen = turns.flat();
  });
  for (; seen.length === 0; await setImmediate()) loopTurns++;
  await failing;
  expect(new Set(seen).size).toBe(4);
});
