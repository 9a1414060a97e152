// One baseline design as a server. Arguments: the design, and for the floor a file with the reply to send.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { crc32 } from 'node:zlib';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import pg from 'pg';
import { ALGORITHMS } from '../plain-sum.ts';
import { boardKey, categories } from './boards.ts';
import { DESIGNS, type Design, SCHEMA } from './designs.ts';

const PAGE_TTL_MS = 1000;
const MAX_PAGES = 10_000;
const KEEP_ALIVE_MS = 60_000;

const [design, replyFile] = process.argv.slice(2);
const { record, rank } = DESIGNS[design as Design];
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const redis = new Redis(process.env.REDIS_URL ?? '');
await pool.query(SCHEMA);
const learnCategories = (rows: { product_id: string; category: string }[]) => {
  for (const { product_id, category } of rows) categories.set(product_id, category);
};
learnCategories((await pool.query('select product_id, category from products')).rows);

async function makePage(query: Record<string, string>, variant: string): Promise<string> {
  const { period = 'DAILY', gender = 'ALL', age = 'ALL', category = 'ALL' } = query;
  const size = Number(query.size);
  const ids = await redis.zrevrange(boardKey({ period, gender, age, category }, variant), 0, size - 1);
  const { rows } = await pool.query('select * from products where product_id = any($1)', [ids]);
  const products = new Map(rows.map((row) => [row.product_id, row]));
  const list = ids.map((productId, index) => ({
    rank: index + 1,
    productId,
    product: products.get(productId),
  }));
  const pagination = { hasNext: ids.length === size };
  return JSON.stringify({ meta: { result: 'SUCCESS' }, data: { list, pagination, variant } });
}

/** Ready bytes. Readers of a page that has expired share one query for it. */
const pages = new LRUCache<string, Buffer<ArrayBuffer>, () => Promise<string>>({
  max: MAX_PAGES,
  ttl: PAGE_TTL_MS,
  fetchMethod: async (_key, _old, { context: make }) => Buffer.from(await make()),
});

const app = new Hono()
  .post('/api/v1/events', async (c) => {
    const events = await c.req.json();
    const db = await pool.connect();
    await db.query('begin');
    const fresh = await record(db, events);
    await db.query('commit');
    db.release();
    await rank(redis, fresh);
    return c.json({
      data: { accepted: fresh.length, duplicates: events.length - fresh.length, rejected: [] },
    });
  })
  .put('/api/v1/products', async (c) => {
    const { rows } = await pool.query(
      `insert into products select "productId", name, brand, price, categories[1] from json_to_recordset($1)
         as given ("productId" text, name text, brand text, price integer, categories text[])
         returning product_id, category`,
      [await c.req.text()],
    );
    learnCategories(rows);
    return c.json({ data: { rejected: [] } });
  })
  .get('/api/v1/rankings', async (c) => {
    const variant = ALGORITHMS[crc32(c.req.header('x-user-id') ?? '') % ALGORITHMS.length] as string;
    const make = () => makePage(c.req.query(), variant);
    const page = await (design === 'cached'
      ? pages.forceFetch(variant + c.req.url, { context: make })
      : make());
    return new Response(page, { headers: { 'content-type': 'application/json' } });
  });

const listener = getRequestListener(app.fetch);
const reply = replyFile && readFileSync(replyFile);
const server = createServer((request, response) => {
  if (!reply || request.method !== 'GET') return listener(request, response);
  response.writeHead(200, { 'content-type': 'application/json', 'content-length': reply.length }).end(reply);
});
server.keepAliveTimeout = KEEP_ALIVE_MS;
server.listen(0, '127.0.0.1', () =>
  console.log(`running at http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
process.on('disconnect', () => process.exit());
