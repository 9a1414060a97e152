import { eraseShopper, listImports, prune, putProducts, undoImport } from '@bestboard/ledger';
import { cellsOf, DAY_MS } from '@bestboard/ranking';
import { describe, expect, test } from 'vitest';
import { importProducts, importShoppers } from '../src/import/index.ts';

import {
  advanceClock,
  catalogue,
  events,
  ledger,
  live,
  ndjson,
  orders,
  problems,
  save,
  signals,
} from './importing.ts';

describe('identity', () => {
  test('equal rows of a file all count, and an overlapping export adds only what is new', async () => {
    const views = (count: number) => `time,type,sku\n${'2026-04-10 10:00,view,p\n'.repeat(count)}`;
    expect(await events([views(2), views(3)])).toMatchObject({ accepted: 3, duplicates: 2 });
    const sameRowsAsJson = ndjson(
      ...Array(4).fill({ timestamp: '2026-04-10T01:00:00Z', type: 'PRODUCT_VIEWED', productId: 'p' }),
    );
    expect(await events(sameRowsAsJson)).toMatchObject({ accepted: 1, duplicates: 3 });
    expect(await signals()).toEqual({ 'p views': 4 });
  });

  test('a row just ahead of the clock is the same row later', async () => {
    const file = 'time,type,sku\n2026-04-20T00:03:00Z,view,p';
    await events(file);
    advanceClock(DAY_MS);
    expect(await events(file)).toMatchObject({ accepted: 0, duplicates: 1 });
  });

  test('rows are the same events as those sent live, even after live ids have expired', async () => {
    const occurredAt = '2026-04-10T10:00:00';
    const item = (productId: string, quantity: number) => ({ productId, quantity, unitPrice: 1 });
    await live(
      { eventId: 'v', type: 'view', productId: 'a', occurredAt },
      { eventId: 'o', type: 'order', orderId: '1', items: [item('a', 5), item('b', 5)], occurredAt },
      { eventId: 'c', type: 'cancel', orderId: '1', items: [item('a', 1), item('b', 2)], occurredAt },
    );
    const before = await signals();
    const rows = ['v,view,,a,', 'o,order,1,a,5', 'o,order,1,b,5', 'c,refund,1,a,-1', 'c,refund,1,b,2'];
    const file = `event_id,type,order_id,sku,qty,price,time\n${rows.map((row) => `${row},1,${occurredAt}\n`).join('')}`;
    expect(await events(file)).toMatchObject({ accepted: 0, duplicates: 5 });
    advanceClock(40 * DAY_MS);
    await prune(ledger);
    await events(file);
    expect(await signals()).toEqual(before);
  });

  test('an event repeated in a file counts once, with all of its items', async () => {
    const items = [
      { productId: 'a', price: 2 },
      { productId: 'a', price: 3 },
      { productId: 'b', price: 1 },
    ];
    const order = { eventId: 1, type: 'order', orderId: 'o', createdAt: '2026-04-10', items };
    const ownOrder = { eventId: 2, type: 'order', createdAt: '2026-04-10', items };
    const cancel = {
      eventId: 3,
      type: 'cancel',
      orderId: 'o',
      productId: 'a',
      quantity: 1,
      createdAt: '2026-04-11',
    };
    await events(ndjson(order, order, ownOrder, cancel, cancel));
    expect(await signals()).toMatchObject({ 'a orders': 2, 'a units': 3, 'a revenue': 7.5, 'b units': 2 });
    await events(ndjson({ type: 'cancel', orderId: 'o', createdAt: '2026-04-12' }));
    expect(await signals()).toMatchObject({ 'a orders': 1, 'b units': 1 });
  });
});

describe('orders', () => {
  const files = [
    '2026-04-12 09:00,C9,p,-3,0,u\n2026-04-11 00:01,1,p,1,20,u\n',
    '2026-04-10 23:59,1,p,1,10,u\n2026-04-10 23:59,1,p,1,10,u\n2026-04-11 12:00,2,p,2,5,u\n2026-04-13 12:00,3,p,9,1,u\n',
  ];

  test.each([[files], [files.toReversed()]])(
    'sums lines and matches returns in any order of files',
    async (rows) => {
      expect(await orders(rows)).toMatchObject({ accepted: 6, rejected: 0 });
      expect(await signals('2026-04-10')).toEqual({ 'p orders': 1, 'p units': 2, 'p revenue': 26.667 });
      expect(await signals('2026-04-11')).toEqual({});
      expect(await orders(rows)).toMatchObject({ accepted: 0, duplicates: 6 });
      expect(await signals()).toMatchObject({ 'p units': 11 });
    },
  );

  test('a negative row takes from the order that it names, if that has the line', async () => {
    await orders(
      '2026-04-10,1,p,2,1,u\n2026-04-11,2,p,2,1,u\n2026-04-12,1,p,-2,n/a,u\n2026-04-12,7,q,-1,1,u\n2026-04-12,2,,-1,1,u',
    );
    expect([await signals('2026-04-10'), await signals('2026-04-11')]).toMatchObject([{}, { 'p units': 2 }]);
    expect(await signals()).toMatchObject({ 'p units': 2 });
    expect(problems).toEqual([
      '1.txt line 6: productId is missing',
      expect.stringMatching(/^1.txt line 5: nothing is left/),
    ]);
  });

  test('a return with no shopper leaves guests’ numbered orders alone', async () => {
    await orders('2026-04-10,1,p,5,1,\n2026-04-10,,p,1,1,\n2026-04-11,C1,p,-3,1,');
    expect(await signals()).toMatchObject({ 'p orders': 1, 'p units': 5 });
  });

  test('a returned mark cancels its row, also when only a later export has it', async () => {
    const exported = (mark: string) =>
      `time,order_id,sku,qty,price,returned\n2026-04-10,1,p,2,1,${mark}\n2026-04-10,1,p,3,1,no\n2026-04-10,,q,1,1,${mark}\n`;
    await events(exported(''), { type: 'order' });
    for (const _ of [1, 2]) await events([exported('no'), exported('Yes')], { type: 'order' });
    expect(await signals()).toEqual({ 'p orders': 1, 'p units': 3, 'p revenue': 3 });
  });

  test('a line is summed across the batches of a large file', async () => {
    const rows = Array.from({ length: 10_500 }, (_, row) => `2026-04-10,${row % 3500},p,1,1,\n`);
    await orders(rows.join(''));
    expect(await signals()).toMatchObject({ 'p orders': 3500, 'p units': 10_500 });
  });
});

describe('bad input', () => {
  test('bad rows are reported and the rest count', async () => {
    const rows = [
      '2026-04-10,view,p,n/a',
      '2026-04-10,order,p,n/a',
      '2026-04-10,order,p,',
      ',view,p,',
      '2026-04-10,wave,p,',
      '2026-04-10,STOCK_ADJUSTED,,',
      '2026-04-10,view',
    ];
    expect(await events(`time,type,sku,price\n${rows.join('\n')}`)).toMatchObject({
      accepted: 1,
      ignored: 1,
      rejected: 5,
    });
    expect(problems.sort()).toEqual([
      '1.txt line 3: unitPrice: "n/a" is not a number',
      expect.stringContaining('line 4: unitPrice is missing'),
      '1.txt line 5: occurredAt is missing',
      expect.stringContaining('line 6: unknown type "wave"'),
      expect.stringContaining('line 8: the row is cut short'),
    ]);
  });

  test('one file that cannot be understood keeps all of them out', async () => {
    const good = '2026-04-10,1,p,1,1,u';
    await expect(orders([good, '03/04/2026,1,p,1,1,u'])).rejects.toThrow(/2.txt: line 2: .*--date-order/);
    await expect(orders('soon,1,p,1,1,u')).rejects.toThrow('every row was rejected');
    await expect(orders(good, { type: 'lease' })).rejects.toThrow('unknown --type "lease"');
    expect([await signals(), await listImports(ledger, 10)]).toEqual([{}, []]);
  });

  test('a dry run tells what would happen and writes nothing', async () => {
    await orders('2026-04-10,1,p,1,1,u');
    const summary = await orders('2026-04-10,1,p,1,1,u\n2026-04-10,2,p,1,1,u\n2026-04-10,3,p,1,,u', {
      dryRun: true,
    });
    expect(summary).toMatchObject({ importId: null, accepted: 1, duplicates: 1, rejected: 1 });
    expect(await signals()).toMatchObject({ 'p orders': 1 });
    expect(await listImports(ledger, 10)).toHaveLength(1);
  });
});

test('fills in only the products that the catalogue lacks, from the first row that has a value', async () => {
  await putProducts(ledger, [{ productId: 'listed', name: 'Kept', variantIds: ['size'] }]);
  const rows = [
    'listed,New,,',
    'size,Small,,',
    'p,,Acme\\N,ALL',
    'p,First,Other,women.bags',
    'p,Second,,men',
  ];
  const file = `sku,name,brand,category,time\n${rows.map((row) => `${row},2026-04-10\n`).join('')}`;
  expect(await events(file, { type: 'view', categorySeparator: '.' })).toMatchObject({
    accepted: 5,
    productsFilledIn: 1,
  });
  expect(await catalogue()).toMatchObject([
    { product_id: 'listed', name: 'Kept' },
    { product_id: 'p', name: 'First', brand: 'Acme\\N', categories: ['women/bags'] },
  ]);
  expect(problems).toEqual([expect.stringMatching(/line 4: category "ALL".*counts without it/)]);
});

describe('undo', () => {
  test('takes back all that an import added and nothing else, and the file can be imported again', async () => {
    const occurredAt = '2026-04-09';
    await live(
      {
        eventId: 1,
        type: 'order',
        orderId: 'live',
        productId: 'p',
        quantity: 5,
        unitPrice: 1,
        userId: 'u',
        occurredAt,
      },
      { eventId: 2, type: 'like', productId: 'p', userId: 'u', occurredAt },
    );
    const before = await signals();
    const rows = [
      'view,p,u,,',
      'cart,p,,,',
      'like,q,,,',
      'like,q,u,,',
      'unlike,p,u,,',
      'order,q,u,9,2',
      'order,p,u,C1,-2',
    ];
    const file = `type,sku,user_id,order_id,qty,price,name,time\n${rows.map((row) => `${row},3,Bag,2026-04-10\n`).join('')}`;
    await events(file);
    const imported = await signals();
    expect(imported).toMatchObject({
      'p views': 1,
      'p carts': 1,
      'q likes': 2,
      'p units': 3,
      'q revenue': 6,
    });
    await putProducts(ledger, [{ productId: 'q', price: 4 }]);

    await undoImport(ledger, 1);
    expect(await signals()).toEqual(before);
    expect(await catalogue()).toMatchObject([{ product_id: 'q', name: 'Bag' }]);
    expect(await listImports(ledger, 10)).toMatchObject([
      { importId: 1, state: 'undone', counts: { accepted: 7 } },
    ]);
    await expect(undoImport(ledger, 1)).rejects.toThrow('undone already');
    await expect(undoImport(ledger, 9)).rejects.toThrow('there is no import 9');

    expect(await events(file)).toMatchObject({ accepted: 7 });
    expect(await signals()).toEqual(imported);
  });

  test('follows views that have moved to a product since', async () => {
    await events('time,type,sku\n2026-04-10,view,size');
    await putProducts(ledger, [{ productId: 'p', variantIds: ['size'] }]);
    await undoImport(ledger, 1);
    expect(await signals()).toEqual({});
  });

  test('an interrupted import is listed so, and can be completed or undone', async () => {
    const file = 'time,type,sku,price\n2026-04-10,view,p,\n2026-04-10,order,p,1';
    const stop = new AbortController();
    const onProgress = (stage: string) => stage === 'counting' && stop.abort();
    await expect(events(file, { signal: stop.signal, onProgress })).rejects.toThrow('aborted');
    expect(await listImports(ledger, 10)).toMatchObject([{ state: 'unfinished' }]);
    expect(await events(file)).toMatchObject({ accepted: 1, duplicates: 1 });
    await undoImport(ledger, 1);
    expect(await signals()).toEqual({ 'p views': 1, 'p orders': 1, 'p units': 1, 'p revenue': 1 });
    await undoImport(ledger, 2);
    expect(await signals()).toEqual({});
  });

  test('restores products, but for what was changed again', async () => {
    await putProducts(ledger, [{ productId: 'p', name: 'Old', brand: 'Acme', price: 1, categories: ['a'] }]);
    const file = 'id;name;price;category;variants\np;Wrong;9,5;b;v1\nq;New;;;\nq;;2;;\nr;Bad;free;;';
    expect(await importProducts(ledger, save(file))).toMatchObject({ accepted: 3, rejected: 1 });
    expect(await catalogue()).toMatchObject([
      { name: 'Wrong', brand: 'Acme', price: 9.5 },
      { name: 'New', price: 2 },
    ]);
    expect(await importProducts(ledger, save(file))).toMatchObject({ accepted: 0, duplicates: 3 });
    await putProducts(ledger, [{ productId: 'p', price: 7 }]);

    await undoImport(ledger, 1);
    expect(await catalogue()).toEqual([
      { product_id: 'p', name: 'Old', brand: 'Acme', price: 7, categories: ['a'] },
    ]);
    expect(await ledger.db.selectFrom('variants').selectAll().execute()).toEqual([]);
  });

  test('restores shoppers, and brings back none that was erased', async () => {
    await importShoppers(ledger, save('user_id,gender,birth_year\nu,female,1990\nerased,M,1980'));
    await events('time,type,sku,user_id\n2026-04-10,view,p,u');
    expect(await signals(undefined, cellsOf({ gender: 'F', age: 'THIRTIES' }))).toEqual({ 'p views': 1 });
    await importShoppers(ledger, save('user_id,gender\nu,M\nerased,F\nnew,F'));
    await eraseShopper(ledger, 'erased');
    expect(
      await ledger.db.selectFrom('imported_edits').selectAll().where('id', '=', 'erased').execute(),
    ).toEqual([]);

    await undoImport(ledger, 3);
    expect(await ledger.db.selectFrom('shoppers').selectAll().execute()).toEqual([
      { user_id: 'u', gender: 'F', birth_year: 1990 },
    ]);
  });
});

test("an order that lists a product's own id and a variant counts both, as one event would", async () => {
  await putProducts(ledger, [{ productId: 'p', variantIds: ['size'] }]);
  await live({ eventId: 1, type: 'order', orderId: 'live', productId: 'p', unitPrice: 1 });
  const rows = '2026-04-10,o,p,1,10,u\n2026-04-10,o,size,2,10,u\n2026-04-10,live,size,1,1,u';
  expect(await orders(rows, { dryRun: true })).toMatchObject({ accepted: 2, duplicates: 1 });
  expect(await orders(rows)).toMatchObject({ accepted: 2, duplicates: 1 });
  expect(await orders(rows)).toMatchObject({ accepted: 0, duplicates: 3 });
  expect(await signals()).toEqual({ 'p orders': 2, 'p units': 4, 'p revenue': 31 });
});
