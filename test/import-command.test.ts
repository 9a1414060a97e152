import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startShop } from './support/shop.ts';

const SALES = { ranking: 'SALES', period: 'DAILY', date: '2026-04-03' };

async function shopWithFile(name: string, content: string) {
  const shop = await startShop({ now: null });
  const path = join(shop.environment.BESTBOARD_DATA_DIR, name);
  writeFileSync(path, content);
  return { shop, path, run: (...args: string[]) => runCli(shop.environment, 'import', ...args) };
}

test('an import read the wrong way is undone and made again', async () => {
  const { shop, path, run } = await shopWithFile(
    'orders.csv',
    'Date;Article;Name;Price\n03/04/2026;p1;Bag;1,234\n',
  );
  const importWith = (...flags: string[]) =>
    run('events', '--map', 'productId=Article', path, '--type', 'order', ...flags);

  expect(await run('events', path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Try: --map productId=Article --type TYPE'),
  });
  expect(await importWith('--date-order', 'dmy')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/line 2: unitPrice "1,234" is ambiguous.*--decimal-mark/),
  });
  const wrong = await importWith('--date-order', 'dmy', '--decimal-mark', ',');
  expect(wrong.stdout).toMatch(/accepted +1\n[\s\S]*2026-04-03 00:00[\s\S]*bestboard import undo 1/);
  expect(await shop.scores(SALES)).toEqual([['p1', 1.234]]);

  expect(await run('undo', '1')).toMatchObject({ code: 0, stdout: 'Import 1 is undone.\n' });
  expect(await shop.scores(SALES)).toEqual([]);
  await importWith('--date-order', 'dmy', '--decimal-mark', '.');
  expect((await shop.scored(SALES)).list).toMatchObject([{ score: 1234, product: { name: 'Bag' } }]);
  expect((await run('list')).stdout).toMatch(/2 .* done .*orders.csv\n.*1 .* undone /);
});

test('bad rows are reported in text that a terminal will not obey, and fail only a strict import', async () => {
  const content = 'id,price,\u001b[2Jnote\np1,5,\np2,\u009b31m,\n';
  const { path, run } = await shopWithFile('\u001b[31mproducts.csv', content);
  const lenient = await run('products', path);
  expect(lenient).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/products.csv: line 3: price: .* is not a number/),
  });
  const refused = await run('shoppers', path, '--map', 'userId=nobody');
  expect([lenient.stdout, lenient.stderr, refused.stderr].join('').replaceAll('\n', '')).not.toMatch(
    /\p{Cc}/u,
  );
  expect(await run('products', path, '--strict')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/duplicates +1/),
  });
});

test('flags settle what a file leaves open, and the summary says what was recognised', async () => {
  const content = `amazon-order-id,purchase-date,event,order-status,sku,item-price
1,2026-04-03,a=b,Lost,p1,5
2,2026-04-03,a=b,Shipped,p2,7`;
  const { shop, path, run } = await shopWithFile('orders.csv', content);
  const flags = ['--type-name', 'a=b=order'];
  expect(await run('events', path, ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--status-name Lost=sold'),
  });
  const { stdout } = await run('events', path, '--ignore-column', 'event', '--status-name', 'lost=cancelled');
  expect(stdout).toMatch(/recognised +Amazon order report\n[\s\S]*not sold +1 line /);
  expect(await shop.scores(SALES)).toEqual([['p2', 7]]);
});
