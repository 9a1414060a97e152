import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { shippedFile } from '@bestboard/runtime';
import { Command } from 'commander';
import { max, range } from 'd3-array';
import { request } from 'undici';
import { startChild } from '../load/child.ts';
import { runTool, scoped } from '../load/cleanup.ts';
import { type Cell, printTable } from '../load/report.ts';
import { ShopApi } from '../load/shop-api.ts';
import { secondsOf, until } from '../load/timing.ts';
import { startStores } from './stores.ts';

const AT_ONCE = 12;
const READ_PAUSE_MS = 10;
const KEYS = { ingest: 'bench-ingest', admin: 'bench-admin' };
const SECRET = 'bench-secret';

const padded = (id: string, length: number) => id.padEnd(length, '.');
const lines = <Line>(count: number, lineOf: (productId: string, at: number) => Line) =>
  range(count).map((at) => lineOf(`p${at}`, at));

/** By name: the route, and the body of each sender. All but the exclusion's are of about 9 MB. */
const KINDS: Record<string, [route: string, bodyOf: (sender: number) => unknown]> = {
  orders: [
    'POST /events',
    (sender) =>
      range(20).map((order) => ({
        eventId: `o${sender}-${order}`,
        type: 'order',
        orderId: `o${sender}-${order}`,
        userId: `u${order}`,
        items: lines(10_000, (productId) => ({ productId, unitPrice: 1_000_000.5 })),
      })),
  ],
  segment: [
    'POST /webhooks/segment',
    (sender) =>
      range(25).map((order) => ({
        type: 'track',
        event: 'Order Completed',
        messageId: `m${sender}-${order}`,
        userId: `u${order}`,
        properties: {
          order_id: `o${sender}-${order}`,
          products: lines(10_000, (id) => ({ product_id: id, price: 1000 })),
        },
      })),
  ],
  shopify: [
    'POST /webhooks/shopify',
    (sender) => ({
      id: sender + 1,
      line_items: lines(10_000, (id, at) => ({
        id: at + 1,
        product_id: id,
        quantity: 1,
        price: '10.00',
        properties: range(20).map((property) => ({ name: `property ${property}`, value: 1234567890 })),
      })),
    }),
  ],
  products: [
    'PUT /products',
    (sender) =>
      lines(10_000, (productId, at) => ({
        productId,
        name: `Tote ${sender}`,
        categories: range(75).map((step) => `c${(at + step) % 500}/bags`),
      })),
  ],
  variants: [
    'PUT /products',
    (sender) =>
      lines(10_000, (id) => ({
        productId: `${sender}${id}`,
        variantIds: range(20).map((at) => padded(`${sender}${id}-${at}`, 40)),
      })),
  ],
  shoppers: [
    'PUT /shoppers',
    (sender) =>
      range(10_000).map((at) => ({
        userId: padded(`u${sender}-${at}`, 250),
        gender: padded('F', 620),
        birthYear: 1990,
      })),
  ],
  exclusions: [
    'POST /admin/exclusions?dryRun=true',
    (sender) => ({
      shoppers: range(100_000).map((at) => padded(`u${sender}-${at}`, 256)),
    }),
  ],
};

async function measure(name: string, cli: string): Promise<Cell[]> {
  const [route = '', bodyOf] = KINDS[name] ?? [];
  if (!bodyOf) throw new Error(`the kinds are ${Object.keys(KINDS).join(', ')}`);
  const stores = await startStores();
  const env = {
    ...stores.environment,
    PORT: '0',
    BESTBOARD_DATA_DIR: join(stores.folder, 'shop'),
    BESTBOARD_TIME_ZONE: 'UTC',
    BESTBOARD_INGEST_KEY: KEYS.ingest,
    BESTBOARD_ADMIN_KEY: KEYS.admin,
    BESTBOARD_SHOPIFY_SECRET: SECRET,
    BESTBOARD_LOG_LEVEL: 'warn',
  };
  const { match } = await startChild(process.execPath, [cli, 'serve'], /running at (\S+)/, { env });
  const api = new ShopApi(match[1] ?? '', KEYS);
  await until('the board is warm', () => api.page({}).then(Boolean, () => false));

  const [method, path = ''] = route.split(' ');
  const requests = range(AT_ONCE).map((sender) => {
    const body = Buffer.from(JSON.stringify(bodyOf(sender)));
    const headers = {
      authorization: `Bearer ${path.startsWith('/admin') ? KEYS.admin : KEYS.ingest}`,
      'x-shopify-topic': 'orders/create',
      'x-shopify-hmac-sha256': createHmac('sha256', SECRET).update(body).digest('base64'),
    };
    return { method, headers, body };
  });
  let taken: number | undefined;
  const sending = secondsOf(async () => {
    const statuses = requests.map(async (options) => {
      const { statusCode, body } = await request(`${api.url}/api/v1${path}`, options);
      const text = await body.text();
      if (statusCode !== 200 && statusCode !== 503) throw new Error(`${statusCode}: ${text.slice(0, 300)}`);
      return statusCode;
    });
    taken = (await Promise.all(statuses)).filter((status) => status === 200).length;
  });
  const waits: number[] = [];
  const reading = async () => {
    for (; taken === undefined; await delay(READ_PAUSE_MS)) waits.push(await secondsOf(() => api.page({})));
  };
  const [seconds] = await Promise.all([sending, reading()]);
  return [name, (requests[0]?.body.length ?? 0) / 1e6, taken, seconds, waits.length, max(waits)];
}

await runTool(
  new Command('large-bodies')
    .description(`Times warm reads while ${AT_ONCE} large requests come at once`)
    .argument('[kinds...]', 'of request', Object.keys(KINDS))
    .option('--cli <path>', 'another build to measure', shippedFile('services/cli/bin/bestboard.js'))
    .action(async (kinds: string[], { cli }: { cli: string }) => {
      const rows: Cell[][] = [];
      for (const name of kinds) rows.push(await scoped(() => measure(name, cli)));
      printTable(['Requests', 'MB each', 'Taken', 'Seconds', 'Reads meanwhile', 'Longest read, s'], rows);
    }),
);
