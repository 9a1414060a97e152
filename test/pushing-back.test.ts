import { readBytes } from '@bestboard/api';
import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { limitWorkInProgress } from '../services/ingest/src/http/limit-work.ts';
import { postgresOf } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { event, INGEST_KEY, startShop, views } from './support/shop.ts';

test('a body of unknown length counts by the bytes that have come', async () => {
  const MB = 1024 * 1024;
  const app = new Hono()
    .onError((error, c) => c.text(error.message))
    .post('/', limitWorkInProgress({ refuseIfFull() {} }, 5 * MB), async (c) =>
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
