import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { BestboardError, createClient } from '@bestboard/client';
import { expect, onTestFinished, test } from 'vitest';
import { INGEST_KEY, startShop } from './support/shop.ts';

const view = (productId, fields = {}) => ({ type: 'view', productId, ...fields });

/** A client of a real shop, through a proxy under a path. Each request meets the next of `faults`, if any. */
async function connect(options = {}) {
  const shop = await startShop({ now: null });
  const faults = [];
  const requests = [];
  const proxy = createServer(async (request, response) => {
    const body = await buffer(request);
    requests.push({ atMs: Date.now(), headers: request.headers, body: body.toString() });
    const fault = faults.shift();
    if (fault === 'hang') return;
    if (fault?.status) return response.writeHead(fault.status, fault.headers).end('<h1>Proxy</h1>');
    const reply = await fetch(shop.url + request.url.replace(/^\/best/, ''), {
      method: request.method,
      headers: { authorization: request.headers.authorization ?? '' },
      body: body.length > 0 ? body : undefined,
    });
    const text = await reply.text();
    if (fault === 'lose reply') response.destroy();
    else if (fault === 'cut reply') response.write(text.slice(0, 20), () => response.destroy());
    else if (fault !== 'stay silent') response.writeHead(reply.status).end(text);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const rejections = [];
  const errors = [];
  const client = createClient({
    url: `http://127.0.0.1:${proxy.address().port}/best`,
    ingestKey: INGEST_KEY,
    onRejected: (rejection) => rejections.push(rejection),
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(async () => {
    await client.close().catch(() => {});
    proxy.close().closeAllConnections();
  });
  return { shop, client, faults, requests, rejections, errors };
}

test('writes the catalogue and profiles, and reads boards, pages, ranks and facets', async () => {
  const { client, requests } = await connect();
  const ids = ['a/b?c#%', '가방', 'c', 'd', 'e'];
  const products = ids.map((productId) => ({ productId, price: 5, categories: ['women/bags'] }));
  expect(await client.putProducts([...products, { productId: 'x', price: Number.NaN }])).toEqual({
    accepted: 5,
    rejected: [{ index: 5, reason: 'price: expected number, not "NaN"' }],
  });
  await client.putShoppers([{ userId: 1, gender: 'F' }]);
  await client.send(ids.map((productId, at) => ({ type: 'order', userId: 1, productId, quantity: 9 - at })));

  const board = { ranking: 'SALES', gender: 'F', category: ['women/bags'] };
  await expect.poll(async () => (await client.list(board)).list.length).toBe(5);
  const pages = [];
  for await (const { list } of client.pages({ ...board, size: 2 }))
    pages.push(list.map((entry) => entry.productId));
  expect(pages).toEqual([ids.slice(0, 2), ids.slice(2, 4), ids.slice(4)]);
  expect(await client.rank(ids[0], board)).toMatchObject({ productId: ids[0], rank: 1 });
  expect((await client.ranks(['가방', 'none'], board)).list.map(({ rank }) => rank)).toEqual([2, null]);
  expect((await client.places('c', { ranking: 'SALES' })).places).toContainEqual({
    category: 'women',
    rank: 3,
  });
  expect((await client.facets({ userId: '민지' })).categories[0].path).toBe('women');
  expect(Buffer.from(requests.at(-1).headers['x-user-id'], 'latin1').toString()).toBe('민지');
  expect(requests.at(-1).headers.authorization).toBeUndefined();

  const requestCount = requests.length;
  const error = await client.list({ period: 'YEARLY' }).catch((error) => error);
  expect(error).toBeInstanceOf(BestboardError);
  expect(error).toMatchObject({
    status: 400,
    code: 'BAD_REQUEST',
    message: expect.stringContaining('HOURLY'),
  });
  expect(requests).toHaveLength(requestCount + 1);
});

test('sends in batches by itself, with each event as it was at the call', async () => {
  const { shop, client, requests } = await connect();
  const event = view('a');
  for (let count = 0; count < 2500; count++) client.track(event);
  const afterMs = Date.now();
  event.productId = 'changed';
  await expect.poll(() => shop.scores()).toEqual([['a', 250]]);
  const batches = requests.map(({ body }) => JSON.parse(body));
  expect(batches.map((batch) => batch.length)).toEqual([1000, 1000, 500]);
  expect(Date.parse(batches[2].at(-1).occurredAt)).toBeLessThanOrEqual(afterMs);
});

test('counts each event once when replies are lost, cut short or never come', async () => {
  const { shop, client, faults, requests, rejections } = await connect({ timeoutMs: 2000 });
  faults.push('lose reply', 'cut reply', 'stay silent', { status: 502 });
  client.track(view('a'));
  client.track({ type: 'order', productId: 'b', unitPrice: 5 });
  await client.flush();
  expect(requests.length).toBeGreaterThanOrEqual(5);
  expect(new Set(requests.map(({ body }) => body)).size).toBe(1);
  expect(Object.fromEntries(await shop.scores())).toEqual({ a: 0.1, b: 0.7 });
  expect(rejections).toEqual([]);
});

test('waits as long as Retry-After says, or gives the error if that is too long', async () => {
  const { client, faults, requests } = await connect();
  faults.push({ status: 429, headers: { 'retry-after': '1' } });
  expect((await client.send([view('a')])).accepted).toBe(1);
  expect(requests[1].atMs - requests[0].atMs).toBeGreaterThanOrEqual(1000);
  faults.push({ status: 503, headers: { 'retry-after': '120' } });
  await expect(client.list()).rejects.toMatchObject({
    code: 'BAD_REPLY',
    status: 503,
    retryAfterMs: 120_000,
  });
});

test('a read can be aborted', async () => {
  const { client, faults, requests } = await connect();
  const controller = new AbortController();
  faults.push('hang');
  const reading = client.list({}, { signal: controller.signal });
  await expect.poll(() => requests.length).toBe(1);
  controller.abort();
  await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
});

test('reports each rejection with its event, or with its index across batches', async () => {
  const { client, faults, rejections } = await connect();
  client.track(view('a', { eventId: 'bad time', occurredAt: new Date('nonsense') }));
  await client.flush();
  faults.push({ status: 413 });
  client.track(view('a', { eventId: 'too large' }));
  await client.flush();
  expect(rejections.map(({ event, reason }) => [event.eventId, reason])).toEqual([
    ['bad time', expect.stringContaining('"Invalid Date" is not a time')],
    ['too large', expect.stringContaining('413')],
  ]);
  expect(await client.send([...Array(1200).fill(view('a')), view('')])).toMatchObject({
    accepted: 1200,
    rejected: [{ index: 1200, reason: 'productId is missing' }],
  });
});

test('keeps a bounded buffer through an outage, and sends it afterwards by itself', async () => {
  const { shop, client, faults, rejections, errors } = await connect({ retries: 0, maxBufferedEvents: 2 });
  faults.push({ status: 503 });
  expect(['a', 'b', 'c'].map((id) => client.track(view(id)))).toEqual([true, true, false]);
  expect(rejections).toMatchObject([{ event: { productId: 'c' }, reason: '2 events are waiting already' }]);
  await expect.poll(() => shop.ids()).toEqual(['b', 'a']);
  expect(errors).toMatchObject([{ status: 503 }]);
});

test('close sends what is left, or hands it back', async () => {
  const good = await connect({ flushAfterMs: 60_000 });
  good.client.track(view('a'));
  await good.client.close();
  expect(await good.shop.scores()).toEqual([['a', 0.1]]);
  expect(good.client.track(view('late'))).toBe(false);

  const { client, rejections } = await connect({ ingestKey: 'wrong' });
  client.track(view('a'));
  await expect(client.flush()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  expect(rejections).toEqual([]);
  await expect(client.close()).rejects.toMatchObject({ status: 401 });
  expect(rejections).toMatchObject([{ event: { productId: 'a', eventId: expect.any(String) } }]);
});

test('names a mistake in its options', () => {
  expect(() => createClient({ url: 'localhost:3000' })).toThrow('url must look like');
  expect(() => createClient({ url: 'http://127.0.0.1', retries: Number.NaN })).toThrow('retries');
  expect(() => createClient({ url: 'http://127.0.0.1' }).track(view('a'))).toThrow('ingestKey');
});
