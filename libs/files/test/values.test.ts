import { describe, expect, test } from 'vitest';
import { read, readColumn } from './samples.ts';

describe('numbers', () => {
  test.each(
    Object.entries({
      '1,234.5': 1234.5,
      '1.234,5': 1234.5,
      '1\u202f234,50 €': 1234.5,
      "CHF 1'234.50": 1234.5,
      '1,23,456': 123_456,
      '₩1,234,000': 1_234_000,
      '32000원': 32_000,
      'kr.50': 50,
      '$.50': 0.5,
      '0,125': 0.125,
      '12,-': 12,
      '-$3': -3,
      '(3)': -3,
      '3-': -3,
      '2 pcs': 2,
      '１２．５': 12.5,
      '1.25e+02': 125,
      '5.000E+01': 50,
    }),
  )('%s is %d', async (written, number) => {
    expect(await readColumn('unitPrice', [written])).toEqual([number]);
  });

  test.each(['n/a', '1.2k', 'about 3', '1-2', '12%', '1,2,3', '#DIV/0!', '--3', '1e999', '5¢'])(
    '%s is reported',
    async (written) => {
      expect(await readColumn('unitPrice', [written])).toEqual([expect.stringContaining('is not a number')]);
    },
  );

  test('1,234 is settled by its column, its file, other files or the flag, in that order', async () => {
    expect(await readColumn('unitPrice', ['1,234', '2,5'])).toEqual([1.234, 2.5]);
    expect(await read('qty;price\n1.200;2,5')).toEqual([{ quantity: 1200, unitPrice: 2.5 }]);
    const files = ['sku;price\np;1,234', 'sku;price\np;2.5'];
    expect(await read(files)).toMatchObject([{ unitPrice: 1234 }, { unitPrice: 2.5 }]);
    expect(await read(['sku;price\np;1,234\np;2,5', 'sku;price\np;2.5'])).toMatchObject([
      { unitPrice: 1.234 },
      {},
      {},
    ]);
    expect(await read(files, { decimalMark: ',' })).toMatchObject([
      { unitPrice: 1.234 },
      expect.stringContaining('"2.5"'),
    ]);
  });

  test('evidence counts however far down it is', async () => {
    const values = await readColumn('unitPrice', ['1,234', ...Array(40_000).fill('7'), '2.5']);
    expect([values[0], values.length]).toEqual([1234, 40_002]);
  });

  test.each([[['7', '1,234']], [['2.5', '1,234', '2,5']]])(
    'stops where nothing settles %j',
    async (cells) => {
      await expect(readColumn('unitPrice', cells)).rejects.toThrow(
        'line 3: unitPrice "1,234" is ambiguous. Pass --decimal-mark . for 1234 or --decimal-mark , for 1.234',
      );
    },
  );

  test('a second currency is reported', async () => {
    expect(await readColumn('unitPrice', ['$1', '2 USD', '€3'])).toEqual([
      1,
      2,
      expect.stringContaining('not in $'),
    ]);
  });
});

describe('times', () => {
  test.each([
    '2026-04-13 15:04',
    '2026/4/13 15:04:00',
    '13/04/2026 15:04',
    '4/13/26 3:04 PM',
    '13.04.2026, 15:04',
    '13-Apr-26 15:04',
    'Monday, April 13th, 2026 at 3:04 p.m.',
    '13. April 2026 15:04',
    '2026. 4. 13. 오후 3:04:00',
    '2026년 4월 13일 (월) 15:04',
    '20260413150400',
    '20260413T1504',
    '46125.627778',
  ])('%s', async (written) => {
    expect(await readColumn('occurredAt', [written])).toEqual(['2026-04-13T15:04:00']);
  });

  test.each(
    Object.entries({
      '2026-04-13 15:04:05 UTC': '2026-04-13T15:04:05Z',
      '2026-04-13 15:04:05.25 +0900': '2026-04-13T15:04:05.25+09:00',
      '2026-04-13T15:04:05-05': '2026-04-13T15:04:05-05:00',
      'Mon, 13 Apr 2026 12:04:05 AM GMT': '2026-04-13T00:04:05Z',
      '2026-04-13 15': '2026-04-13T15:00:00',
      '20260413': '2026-04-13T00:00:00',
      '04/04/2026': '2026-04-04T00:00:00',
      '1776092645': 1_776_092_645,
      '1776092645123456': 1_776_092_645_123,
    }),
  )('%s is %s', async (written, time) => {
    expect(await readColumn('occurredAt', [written])).toEqual([time]);
  });

  test.each([
    '31/02/2026',
    '2026-04-13 25:00',
    '2026-04-13 15:04 CST',
    '15:04',
    '7',
    '1.77609E+12',
    'Apr 13',
  ])('%s is reported', async (written) => {
    expect(await readColumn('occurredAt', [written])).toEqual([expect.stringContaining('is not a date')]);
  });

  test('03/04/2026 is settled by other dates or the flag, or stops the import', async () => {
    expect((await readColumn('occurredAt', ['03/04/2026', '13/04/2026']))[0]).toBe('2026-04-03T00:00:00');
    expect(await readColumn('occurredAt', ['03/04/2026'], { dateOrder: 'mdy' })).toEqual([
      '2026-03-04T00:00:00',
    ]);
    await expect(readColumn('occurredAt', ['03/04/2026'])).rejects.toThrow(
      /line 2: .*"03\/04\/2026".*--date-order dmy/,
    );
  });

  test('joins a date column with a time column, and heeds UTC in a name', async () => {
    expect(await read('Date,Time\n13/04/2026,3:04 pm')).toEqual([{ occurredAt: '2026-04-13T15:04:00' }]);
    expect(await read('sku,created_at_utc\np,2026-04-13 15:04')).toMatchObject([
      { occurredAt: '2026-04-13T15:04:00Z' },
    ]);
  });
});

test('ids lose a spreadsheet’s .0, and are reported when it has ruined them', async () => {
  expect(await readColumn('userId', ['17850.0', '007', '1.000', '12E5', 'NaN', 'NULL', '1.23E+15'])).toEqual([
    '17850',
    '007',
    '1.000',
    '12E5',
    undefined,
    undefined,
    expect.stringContaining('digits a spreadsheet has lost'),
  ]);
  expect(await read('{"productId": 12345678901234567890}')).toEqual([expect.stringContaining('too large')]);
});

test('reads products and shoppers', async () => {
  const products =
    'ID;Title;Category;Sold out;Variants\np1;Bag;Women > Totes/Bags|Sale;Yes;v1, v2\np2;;;maybe;';
  expect(await read(products, { kind: 'products', categorySeparator: '>' })).toEqual([
    {
      productId: 'p1',
      name: 'Bag',
      categories: ['Women/Totes∕Bags', 'Sale'],
      soldOut: true,
      variantIds: ['v1', 'v2'],
    },
    'soldOut: "maybe" is not yes or no',
  ]);
  expect(await read('Customer ID,Sex,Birth year\n7.0,F,1990.0', { kind: 'shoppers' })).toEqual([
    { userId: '7', gender: 'F', birthYear: 1990 },
  ]);
});
