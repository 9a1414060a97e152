import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startShop } from './support/shop.ts';

const DATA = join(import.meta.dirname, '../../shared/data');

const RETAIL_COLUMNS = {
  orderId: 'InvoiceNo',
  productId: 'StockCode',
  name: 'Description',
  quantity: 'Quantity',
  occurredAt: 'InvoiceDate',
  unitPrice: 'UnitPrice',
  userId: 'CustomerID',
};

const SETS = [
  {
    set: 'online-retail',
    timeZone: 'Europe/London',
    flags: [
      '--type',
      'order',
      ...Object.entries(RETAIL_COLUMNS).flatMap((pair) => ['--map', pair.join('=')]),
    ],
  },
  {
    set: 'rees46',
    timeZone: 'Asia/Seoul',
    flags: ['--map', 'category=category_code', '--category-separator', '.'],
  },
];

test.for(SETS)(
  '$set gives the boards that another program computed, also when imported twice',
  async ({ set, timeZone, flags }, { skip }) => {
    skip(!existsSync(join(DATA, set)), `the public data sets are not in ${DATA}`);
    const boards = JSON.parse(readFileSync(join(DATA, 'expected.json'), 'utf8')).filter(
      (board) => board.set === set,
    );
    const files = readdirSync(join(DATA, set))
      .filter((name) => name.endsWith('.csv'))
      .map((name) => join(DATA, set, name));
    const shop = await startShop({ timeZone, now: null });
    expect(boards).not.toEqual([]);

    for (const isRepeat of [false, true]) {
      const { code, stdout, stderr } = await runCli(
        shop.environment,
        'import',
        'events',
        ...files,
        ...flags,
        '--json',
      );
      expect(code, stderr).toBe(0);
      expect(JSON.parse(stdout).accepted === 0).toBe(isRepeat);
      for (const { query, products, top } of boards) {
        expect(await shop.scores({ ...query, size: 10 }), JSON.stringify(query)).toEqual(top);
        const last = await shop.scored({ ...query, size: 1, page: products });
        expect(last, JSON.stringify(query)).toMatchObject({
          list: [{ rank: products }],
          pagination: { hasNext: false },
        });
      }
    }
  },
);
