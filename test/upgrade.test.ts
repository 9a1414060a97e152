import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listImports, undoImport } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { EVENTS_FILE, LIVE_EVENTS, readShop, UPGRADE_MS } from './format-1/history.ts';
import { postgresOf } from './support/faults.ts';
import { withHistory } from './support/history.ts';
import { event, shopEnvironment, startShop } from './support/shop.ts';
import { toSegment, toShopify, track, WITH_SHOPIFY } from './support/webhooks.ts';

const fixture = (name) => join(import.meta.dirname, 'format-1', name);
const SERVED = JSON.parse(readFileSync(fixture('served.json'), 'utf8'));

/** A shop that 8ce1728 wrote and that nothing has opened since. */
async function restoreStore() {
  const environment = shopEnvironment();
  const postgres = await postgresOf(environment);
  const schema = environment.BESTBOARD_SCHEMA;
  await postgres.query(readFileSync(fixture('store.sql'), 'utf8').replaceAll('format_1', schema));
  // Shops with one id share their Redis keys and leases.
  await postgres.query(`set search_path = ${schema}; update shop set shop_id = '${schema}'`);
  copyFileSync(fixture('flags.json'), join(environment.BESTBOARD_DATA_DIR, 'flags.json'));
  return { environment, postgres };
}

async function upgradedShop() {
  const { environment, postgres } = await restoreStore();
  const shop = await startShop({ now: UPGRADE_MS, environment });
  return { ...withHistory(shop), postgres };
}

test('the store of format 1 has every kind of row, and reads the same once two processes have opened it', async () => {
  const { environment, postgres } = await restoreStore();
  const { rows } = await postgres.query('select tablename from pg_tables where schemaname = current_schema');
  for (const { tablename } of rows)
    expect((await postgres.query(`select from ${tablename}`)).rowCount, tablename).toBeGreaterThan(0);
  expect((await postgres.query('select distinct grain from totals')).rowCount).toBe(3);

  const [shop] = await Promise.all([1, 2].map(() => startShop({ now: UPGRADE_MS, environment })));
  expect(await readShop(shop)).toEqual(SERVED);
  expect((await listImports(shop.ledger, 10)).map(({ state }) => state)).toEqual([
    'undone',
    'done',
    'done',
    'done',
  ]);
  // What a process of format 1 begins each write with.
  await expect(postgres.query('select seq from log_head for update')).rejects.toThrow('does not exist');
});

test('earlier views are viewers, and earlier orders have their buyers', async () => {
  const shop = await upgradedShop();
  expect(await shop.signalsOf('mug')).toMatchObject({ views: 4, viewers: 4, orders: 2, buyers: 1, units: 3 });
  expect(await shop.signalsOf('가방')).toMatchObject({ orders: 2, buyers: 2 });
});

test('nothing that was stored counts again, by any route', async () => {
  const shop = await upgradedShop();
  expect(await shop.send(LIVE_EVENTS)).toMatchObject({ accepted: 0, rejected: [] });
  expect(await shop.importRows(EVENTS_FILE)).toMatchObject({ accepted: 0, rejected: 0 });
  const withVisitors = EVENTS_FILE.replace(/\n/g, ',v1\n').replace('name,v1', 'name,visitor_id');
  expect(await shop.importRows(withVisitors)).toMatchObject({ accepted: 0, rejected: 0, keptAsReadBy: [1] });
  const overlap = `time,type,sku,user_id,order_id,line_id,qty,price
2026-04-02 10:30,view,mug,ann,,,,
2026-04-05 10:00,order,mug,ann,o1,first,3,100
2026-04-07 10:00,order,mug,ann,o1,,-1,100
2026-04-09 10:00,order,jug,bob,C2,,-2,15`;
  expect(await shop.importRows(overlap)).toMatchObject({ accepted: 0, duplicates: 4 });
  expect(await readShop(shop)).toEqual(SERVED);
});

test('earlier orders, cancels and likes go on as before', async () => {
  const shop = await upgradedShop();
  shop.setNow(UPGRADE_MS + 60_000);
  const before = { mug: await shop.signalsOf('mug'), jug: await shop.signalsOf('jug') };
  await shop.send(
    event('order', 'mug', { orderId: 'not-yet', quantity: 2, unitPrice: 1 }),
    event('cancel', 'mug', { userId: 'ann' }),
    event('like', 'jug', { userId: 'bob' }),
    // The erased shopper's order came with no id either, and is not for this one to take.
    event('cancel', 'jug', { quantity: 9 }),
  );
  expect(await shop.signalsOf('mug')).toEqual({ ...before.mug, buyers: 2, revenue: 201 });
  expect(await shop.signalsOf('jug')).toEqual({
    ...before.jug,
    likes: 2,
    orders: 2,
    buyers: 2,
    units: 4,
    revenue: 47,
  });
});

test('an earlier import can be undone', async () => {
  const shop = await upgradedShop();
  const coat = await shop.signalsOf('coat');
  await undoImport(shop.ledger, 1);
  expect(await shop.signalsOf('pot')).toEqual({});
  expect(await shop.signalsOf('coat')).toEqual({ ...coat, views: coat.views - 1, viewers: coat.viewers - 1 });
  expect(await shop.signalsOf('mug')).toMatchObject({ likes: 1 });
  await undoImport(shop.ledger, 2);
  expect((await shop.admin('GET', '/products/mug/explain')).product.name).toBe('Mug');
  expect(await shop.importRows(EVENTS_FILE)).toMatchObject({ accepted: 9 });
});

test('an exclusion takes earlier orders, and says that it cannot reach earlier views', async () => {
  const shop = await upgradedShop();
  const { id, taken, warnings } = await shop.admin('POST', '/exclusions', { shoppers: ['ann'] });
  expect(taken).toMatchObject({ orders: 2, buyers: 1, revenue: 219.99, views: 0 });
  expect(warnings).toEqual([expect.stringContaining('before 2026-04-10T06:30:00.000Z may still count')]);
  await shop.admin('DELETE', `/exclusions/${id}`);
  await expect.poll(() => readShop(shop)).toEqual(SERVED);
});

test("a variant listed after the upgrade brings its earlier views along, and erasure takes format 1's marks", async () => {
  const shop = await upgradedShop();
  const mug = await shop.signalsOf('mug');
  await shop.putProducts({ productId: 'cup', variantIds: ['mug'] });
  expect([await shop.signalsOf('cup'), await shop.signalsOf('mug')]).toEqual([mug, {}]);

  const markCount = async () => (await shop.postgres.query('select from early_view_marks')).rowCount;
  const before = await markCount();
  await shop.admin('DELETE', '/shoppers/ann');
  expect(await markCount()).toBe(before - 3);
});

test("webhooks' orders and refunds do not count again, even once their event ids are forgotten", async () => {
  const { environment, postgres } = await restoreStore();
  const time = new Date(UPGRADE_MS - 60_000).toISOString();
  // As format 1 stored them: an order's sizes are one line, and a refund has a cancel for each.
  await postgres.query(`
    insert into order_lines (order_id, sku, product_id, occurred_at_ms, cell, quantity, amount, quantity_left, revenue_left)
    select id, id, id, ${Date.parse(time)}, 0, 4, 40, 2, 20 from unnest(array['1', '2']) as id;
    insert into cancels (order_id, sku, quantity) values ('1', '1', 1), ('1', '1', 1), ('2', '2', 1), ('2', '2', 1)`);
  const shop = await startShop({
    now: UPGRADE_MS,
    environment: { ...environment, ...WITH_SHOPIFY.environment },
  });
  const line_items = [11, 12].map((id) => ({
    id,
    product_id: 1,
    price: '10.00',
    quantity: 2,
    current_quantity: 1,
  }));
  const refund_line_items = line_items.map((line_item) => ({
    line_item_id: line_item.id,
    quantity: 1,
    line_item,
  }));
  const refund = { id: 7, order_id: 1, created_at: time, refund_line_items };
  const products = (quantity) =>
    [21, 22].map((line_item_id) => ({ product_id: 2, line_item_id, price: 10, quantity }));
  const replies = [
    await toShopify(shop, 'refunds/create', refund),
    await toShopify(shop, 'orders/updated', {
      id: 1,
      created_at: time,
      updated_at: time,
      line_items,
      refunds: [refund],
    }),
    await toSegment(shop, [
      track('Order Completed', { order_id: 2, products: products(2) }, { timestamp: time }),
      track('Order Refunded', { order_id: 2, products: products(1) }, { timestamp: time }),
    ]),
  ];
  expect(replies.map(({ data }) => [data.accepted, data.duplicates])).toEqual([
    [0, 1],
    [0, 2],
    [0, 2],
  ]);
  for (const productId of ['1', '2'])
    expect(await withHistory(shop).signalsOf(productId)).toMatchObject({ units: 2, revenue: 20 });
});
