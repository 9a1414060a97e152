import { listImports, undoImport } from '@bestboard/ledger';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { importProducts } from '../src/import/index.ts';
import { catalogue, events, ledger, live, ndjson, orders, problems, save, signals } from './importing.ts';

const sale = (units: number, revenue: number) => ({ 'p orders': 1, 'p units': units, 'p revenue': revenue });
const exported = (...rows: string[]) =>
  `order_id,time,sku,status,qty,price\n${rows.map((row) => `1,2026-04-10,p,${row}\n`).join('')}`;
const importOrders = (...contents: string[]) => events(contents, { type: 'order' });
const liveOrder = (productId: string) =>
  live({
    eventId: 1,
    type: 'order',
    orderId: '1',
    productId,
    quantity: 2,
    unitPrice: 5,
    occurredAt: '2026-04-10',
  });

describe('a later export', () => {
  test.each(['cancelled,2,5', 'refunded,2,', 'cancelled,0,', 'failed,2,5'])(
    'takes back a sale with "%s", until it is undone',
    async (row) => {
      await liveOrder('p');
      await importOrders(exported('paid,2,5'));
      expect(await importOrders(exported(row))).toMatchObject({ accepted: 1, notSold: 1 });
      expect(await signals()).toEqual({});
      expect(await importOrders(exported(row))).toMatchObject({ accepted: 0, duplicates: 1 });
      await undoImport(ledger, 3);
      await undoImport(ledger, 2);
      expect(await signals()).toEqual(sale(2, 10));
    },
  );

  test('cannot bring back a cancelled order, but can a failed one', async () => {
    await importOrders(exported('failed,2,5'));
    await importOrders(exported('paid,2,5'));
    expect(await signals()).toEqual(sale(2, 10));
    await importOrders(exported('cancelled,2,5'));
    await importOrders(exported('paid,2,5'));
    expect(await signals()).toEqual({});
  });

  test.each([
    [['paid,1,5'], ['paid,3,5'], sale(3, 15)],
    [['paid,1,5', 'paid,2,5'], ['paid,1,5'], sale(1, 5)],
    [['failed,2,5'], ['paid,2,5'], sale(2, 10)],
    [['pending,2,5'], ['failed,2,5'], {}],
    [['cancelled,2,5'], ['paid,2,5'], {}],
    [['paid,1,5', 'paid,2,5'], ['paid,1,5', 'returned,2,5'], sale(1, 5)],
  ])('in the same command as %j, with %j, says how the line stands', async (older, newer, expected) => {
    await importOrders(exported(...older), exported(...newer));
    expect(await signals()).toEqual(expected);
  });

  test("of Shopify cancels the order that a webhook reported under its products' own ids", async () => {
    await liveOrder('7001');
    await events(
      'Name,Id,Financial Status,Created at,Lineitem quantity,Lineitem sku\n#9,1,refunded,2026-04-10,2,p',
    );
    expect(await signals()).toEqual({});
  });

  test('of orders without their products takes back the cancelled ones, if asked to', async () => {
    await orders('2026-04-10,1,p,2,5,\n2026-04-10,2,q,1,5,');
    const content =
      'order_id,order_status,order_purchase_timestamp\n1,delivered,2026-04-10\n2,canceled,2026-04-10';
    await expect(importOrders(content)).rejects.toThrow('--map productId= takes back the cancelled ones');
    expect(await events(content, { type: 'order', map: [['productId', '']] })).toMatchObject({
      accepted: 1,
      ignored: 1,
    });
    expect(await signals()).toEqual(sale(2, 10));
  });
});

describe('several rows for one line', () => {
  const log = (...rows: string[]) =>
    `order_id,sku,price,time,updated_at,status,qty\n${rows.map((row) => `1,p,5,2026-04-${row}\n`).join('')}`;

  test.each([
    [['10,2026-04-10,pending,2', '10,2026-04-12,shipped,2', '10,2026-04-11,paid,2'], sale(2, 10)],
    [['12,,refunded,1', '10,,paid,3'], sale(2, 10)],
    [['10,,delivered,1', '10,,returned,1'], sale(1, 5)],
  ])('%j', async (rows, expected) => {
    await importOrders(log(...rows));
    expect(await signals()).toEqual(expected);
  });

  test.each([
    ['status', {}],
    ['lineStatus', sale(1, 5)],
  ])('that are paid and refunded at one time need --map %s', async (field, expected) => {
    const content = log('10,,paid,1', '10,,refunded,1');
    await expect(importOrders(content)).rejects.toThrow(`--map ${field}=status if`);
    await events(content, { type: 'order', map: [[field, 'status']] });
    expect(await signals()).toEqual(expected);
  });
});

test("GA4's refund with no items takes an order back only if it is for all of it", async () => {
  const event = (event_name: string, refund_value?: number, items: object[] = []) =>
    ndjson({
      event_name,
      event_timestamp: 1775811600000000,
      user_pseudo_id: '1',
      ecommerce: { transaction_id: 'T', refund_value },
      items,
    });
  const purchase = event('purchase', undefined, [{ item_id: 'p', price: 5, quantity: 2 }]);
  expect(await events([purchase, event('refund', 3)])).toMatchObject({ accepted: 1, ignored: 1 });
  expect(await signals()).toEqual(sale(2, 10));
  await events(event('refund', 10));
  expect(await signals()).toEqual({});
});

test("a catalogue's price in another currency than the shop's is not taken as it is", async () => {
  await orders('2026-04-10,1,p,1,5 USD,');
  const onProblem = ({ reason }) => problems.push(reason);
  await importProducts(ledger, save('sku,price\nq,1500 JPY\nr,9 USD'), { onProblem });
  expect(problems).toEqual([expect.stringContaining('"exchangeRates": {"JPY"')]);
  expect(await catalogue()).toContainEqual(expect.objectContaining({ product_id: 'r', price: 9 }));
});

describe('the same file', () => {
  const content = 'time,type,sku,who,label\n2026-04-10,view,p,u,Bag\n2026-04-10,click,p,u,Bag';

  test('is refused under another mapping, until its import is undone', async () => {
    await events(content);
    const withShopper = () => events(content, { map: [['userId', 'who']] });
    await expect(withShopper()).rejects.toThrow('First run: bestboard import undo 1');
    await undoImport(ledger, 1);
    await withShopper();
    await expect(events(content)).rejects.toThrow('import undo 2');
    expect(await signals()).toEqual({ 'p views': 1 });
  });

  test('is refused where a type, or a status that cancelled, gets another meaning', async () => {
    await events(content, { typeNames: [['click', 'like']] });
    await expect(events(content, { typeNames: [['click', 'view']] })).rejects.toThrow('import undo 1');
    const lostAs = (meaning: string) =>
      events(exported('lost,1,5'), { type: 'order', statusNames: [['lost', meaning]] });
    await lostAs('sold');
    await lostAs('cancelled');
    await expect(lostAs('sold')).rejects.toThrow('import undo 3');
  });

  test('is taken with flags that leave its rows what they were', async () => {
    await events(content);
    expect(await events(content, { map: [['name', 'label']] })).toMatchObject({
      duplicates: 1,
      productsFilledIn: 1,
    });
    expect(await events(content, { typeNames: [['click', 'view']] })).toMatchObject({
      accepted: 1,
      duplicates: 1,
    });
  });

  test('adds nothing to what release 0.1 made of fewer columns, and takes back what is cancelled', async () => {
    const rows = ['view,p,v,,,', 'view,p,v,,,', 'order,p,v,5,1,paid', 'order,q,v,9,0,cancelled'];
    const file = `time,type,sku,visitor_id,price,discount_amount,status\n${rows.map((row) => `2026-04-10,${row}\n`).join('')}`;
    await events(file, { ignoredColumns: ['visitor_id', 'discount_amount', 'status'] });
    // That release kept no readings, and knew an order with no id by the key that its lines still carry.
    await sql`
      update imports set readings = null;
      insert into event_ids (key, received_minute, import_id) select substr(order_id, 2)::uuid, 0, 1 from order_lines
    `.execute(ledger.db);
    expect(await events(`${file}2026-04-11,view,q,v,,,`)).toMatchObject({
      accepted: 2,
      duplicates: 3,
      keptAsReadBy: [1],
    });
    expect(await signals()).toEqual({ 'p views': 2, ...sale(1, 5), 'q views': 1 });

    await undoImport(ledger, 1);
    await events(file);
    expect(await signals()).toEqual({ 'p views': 1, ...sale(1, 4), 'q views': 1 });
  });
});

test.each([
  ['time,type,sku,name,price\n2026-04-10,order,p,Bag,', 'every row was rejected'],
  ['time,type,sku,name,user_id\n2026-04-10,cancel,p,Bag,u', 'every row was rejected'],
  ['time,type,sku\n2026-04-10,remove_from_cart,p', 'every row was ignored'],
  ['time,type,sku\n', 'there are no rows'],
])('an import that takes no row leaves nothing: %j', async (content, cause) => {
  await expect(events([content, content])).rejects.toThrow(`${cause}, so nothing was imported`);
  expect([await catalogue(), await listImports(ledger, 10)]).toEqual([[], []]);
  expect(await ledger.db.selectFrom('order_lines').selectAll().execute()).toEqual([]);
});

describe('variants under a parent', () => {
  const stored = async () => ({
    products: await ledger.db
      .selectFrom('products')
      .select(['product_id', 'name', 'price', 'sold_out', 'hidden'])
      .orderBy('product_id')
      .execute(),
    variants: (await ledger.db.selectFrom('variants').selectAll().orderBy('variant_id').execute()).map(
      (row) => `${row.variant_id} ${row.product_id}`,
    ),
  });

  test('give it their lowest price, and sell it out together', async () => {
    const rows = ['s,tee,Tee S,12,0', 'tee,,Tee,,', 'm,tee,Tee M,10,3', 'm,cap,Cap M,5,0', 'l,cap,Cap L,6,0'];
    const onProblem = ({ reason }) => problems.push(reason);
    await importProducts(ledger, save(`sku,parent_sku,name,price,stock\n${rows.join('\n')}`), { onProblem });
    expect(await stored()).toMatchObject({
      products: [
        { product_id: 'cap', name: 'Cap M', price: 5, sold_out: true },
        { product_id: 'tee', name: 'Tee', price: 10, sold_out: false },
      ],
      variants: ['l cap', 'm tee', 's tee'],
    });
    expect(problems).toEqual(['the variant "m" stays with "tee", which lists it too']);
  });

  test('that name it by its row id keep their SKUs, with the flags that the message gives', async () => {
    const paths = save('id,parent_id,sku\n1,,tee\n2,1,s');
    await expect(importProducts(ledger, paths)).rejects.toThrow('--map productId=id --map variantIds=sku');
    await importProducts(ledger, paths, {
      map: [
        ['productId', 'id'],
        ['variantIds', 'sku'],
      ],
    });
    expect((await stored()).variants).toEqual(['2 1', 's 1', 'tee 1']);
  });

  test('in Magento are listed by it, and a store view does not rename it', async () => {
    const content = `sku,store_view_code,attribute_set_code,name,product_online,visibility,price,configurable_variations
s,,Default,Tee S,1,Not Visible Individually,12,
tee,,Default,Tee,1,"Catalog, Search",,"sku=s,size=S|sku=m,size=M"
tee,de,Default,Hemd,2,,,`;
    await importProducts(ledger, save(content));
    expect(await stored()).toMatchObject({
      products: [
        { product_id: 's', hidden: true },
        { name: 'Tee', price: 12, hidden: false },
      ],
      variants: ['m tee', 's tee'],
    });
  });
});

test('each row of an order is checked, and keeps its own values', async () => {
  const rows = ['1,p,2,5,u', '1,undefined,1,5,u', '1,q,1,-5,u', '1,r,0.5,8,u'];
  await orders(rows.map((row) => `2026-04-10,${row}\n`).join(''));
  expect(await signals()).toEqual({ ...sale(2, 10), 'r orders': 1, 'r units': 0.5, 'r revenue': 4 });
  expect(problems).toEqual([
    expect.stringContaining('line 3: productId'),
    expect.stringContaining('line 4: unitPrice'),
  ]);
});
