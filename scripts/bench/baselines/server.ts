// One baseline design as a server. Arguments: the design, and for the floor a file with the reply to send.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { crc32 } from 'node:zlib';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { Redis } from 'ioredis';
import pg from 'pg';
import type { Facets } from '../../load/workload.ts';
import { ALGORITHMS } from '../plain-sum.ts';
import { boardKey, DESIGNS, type Design, SCHEMA } from './designs.ts';

const [design, replyFile] = process.argv.slice(2);
const { record, rank } = DESIGNS[design as Design];
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const redis = new Redis(process.env.REDIS_URL ?? '');
await pool.query(SCHEMA);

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
    await pool.query(
      `insert into products select "productId", name, brand, price, categories[1] from json_to_recordset($1)
         as given ("productId" text, name text, brand text, price integer, categories text[])`,
      [await c.req.text()],
    );
    await pool.query('analyze products');
    return c.json({ data: { rejected: [] } });
  })
  .get('/api/v1/rankings', async (c) => {
    const query = c.req.query();
    const variant = ALGORITHMS[crc32(c.req.header('x-user-id') ?? '') % ALGORITHMS.length] as string;
    const ids = await redis.zrevrange(boardKey(query as Facets, variant), 0, Number(query.size) - 1);
    const { rows } = await pool.query('select * from products where product_id = any($1)', [ids]);
    const products = new Map(rows.map((row) => [row.product_id, row]));
    const list = ids.map((productId, index) => ({
      rank: index + 1,
      productId,
      product: products.get(productId),
    }));
    return c.json({ meta: { result: 'SUCCESS' }, data: { list, variant } });
  });

const listener = getRequestListener(app.fetch);
const reply = replyFile && readFileSync(replyFile);
const server = createServer((request, response) => {
  if (!reply || request.method !== 'GET') return listener(request, response);
  response.writeHead(200, { 'content-type': 'application/json', 'content-length': reply.length }).end(reply);
});
server.listen(0, '127.0.0.1', () =>
  console.log(`running at http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
process.on('disconnect', () => process.exit());
