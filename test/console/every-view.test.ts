import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { event, startShop, views } from '../support/shop.ts';
import {
  BAG,
  COAT,
  click,
  expectCards,
  expectText,
  region,
  SOCKS,
  startBoutique,
  withBrowser,
} from './browser.ts';

const open = withBrowser();

/** As a link would, with no reload. The way leads through a page that is not there, so no old view is read. */
async function goTo(page, path) {
  await page.evaluate(() => history.pushState(null, '', '/console/nowhere'));
  await page.getByText('There is no such page').waitFor();
  await page.evaluate((to) => history.pushState(null, '', to), path);
}

test('hostile text stays text, and fits a phone, in every view', async () => {
  const shop = await startBoutique();
  const productId = '<b id=x>/?#%&';
  const name = `<img id=x src=x onerror=alert(1)>${'W'.repeat(200)}`;
  const brand = '</script><script id=x>alert(2)</script>';
  await shop.putProducts({
    productId,
    name,
    brand,
    categories: ['<i id=x>'],
    imageUrl: '/x" onload="alert(3)',
  });
  await shop.send(views(productId, 99), event('<svg id=x onload=alert(4)>', 'coat'));
  const page = await open(shop, '/', { signedIn: true, width: 360 });
  const paths = {
    '/': name,
    '/console/lab': name,
    '/console/products': name,
    [`/console/products?id=${encodeURIComponent(productId)}`]: name,
    '/console/shopper?shopper=<u id=x>': name,
    '/console/experiments': 'No experiment',
    '/console/operations': '<svg id=x',
  };
  for (const [path, text] of Object.entries(paths)) {
    await goTo(page, path);
    await page.getByText(text).first().waitFor();
    expect(await page.locator('#x').count(), path).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(360);
  }
});

test('a script address is no link or picture, even if the API were to hand one out', async () => {
  const spoil = async (route) => {
    const reply = await (await route.fetch()).json();
    for (const { product } of reply.data.list)
      Object.assign(product, { url: ' jav\tascript:alert(1)', imageUrl: 'data:image/svg+xml,<svg/>' });
    await route.fulfill({ json: reply });
  };
  const page = await open(await startBoutique(), '/', {
    before: (opened) => opened.route(/v1\/rankings/, spoil),
  });
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);
  expect(await page.locator('.card :is(a, img)').count()).toBe(0);
  await page.unrouteAll({ behavior: 'wait' });
});

test('the keyboard alone picks a board, opens a product and hides it', async () => {
  const shop = await startBoutique();
  const page = await open(shop, '/', { signedIn: true });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (target) => {
    await target.waitFor();
    await expect
      .poll(() => press('Tab').then(() => target.evaluate((it) => it === document.activeElement)))
      .toBe(true);
  };
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);
  await press('Tab', 'Enter', 'Tab', 'ArrowRight');
  await expectCards(page).toEqual([BAG]);
  await tabTo(page.getByRole('link', { name: BAG }));
  await press('Enter');
  await tabTo(page.getByRole('button', { name: 'Hide' }));
  await press('Space');
  await expect.poll(() => shop.ids()).toEqual(['coat', 'socks']);
});

test('each admin view has an empty state and an error state', async () => {
  const page = await open(await startShop({ now: null }), '/', { signedIn: true });
  const emptyWords = {
    '/console/lab': 'Nothing is ranked here yet',
    '/console/products': 'The catalogue is empty',
    '/console/products?id=p1': 'It earned no points',
    '/console/shopper?shopper=u1': 'Nothing is ranked here yet',
    '/console/experiments': 'No experiment has run',
    '/console/operations': 'No event has been rejected',
  };
  for (const [path, words] of Object.entries(emptyWords)) {
    await goTo(page, path);
    await expectText(page.getByRole('main')).toContain(words);
  }
  await page.route(/v1\/admin\//, (route) => route.fulfill({ status: 502, body: 'Bad gateway' }));
  await page.reload();
  for (const path of Object.keys(emptyWords)) {
    await goTo(page, path);
    await expectText(page.getByRole('alert').first()).toContain('status 502');
  }
});

test('an export holds the whole board, and a spreadsheet keeps its text as text', async () => {
  const shop = await startBoutique();
  const marked = [
    '=1+1',
    '+82',
    '-2',
    '@SUM(A1)',
    '=A1\n=A2',
    '00123',
    '8801234567890123',
    '1E5',
    '3/4',
    'MAR-1',
    'TRUE',
  ];
  const plain = ['17850', 'Coat, "long"', '501 jeans', 'May'];
  const texts = [...marked, ...plain];
  const idOf = (text) => text.replace('\n', '');
  await shop.putProducts(texts.map((name) => ({ productId: idOf(name), name })));
  await shop.send(
    texts.flatMap((text, at) => views(idOf(text), 17 - at)),
    views('bag', 20),
  );
  await shop.send(Array.from({ length: 1100 }, (_, at) => event('view', `p${at}`)));
  const page = await open(shop, '/', { signedIn: true });
  const exported = async (scope) => {
    const [download] = await Promise.all([page.waitForEvent('download'), click(scope, 'Export CSV')]);
    const bytes = await readFile(await download.path());
    expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    expect(download.suggestedFilename()).toMatch(/^best-popularity-daily-[\w-]+\.csv$/);
    return parse(bytes, { bom: true, columns: true });
  };

  const rows = await exported(page);
  expect(rows.map((row) => Number(row.rank))).toEqual(Array.from({ length: 1118 }, (_, at) => at + 1));
  expect(rows[1]).toMatchObject({ productId: 'coat', name: COAT, price: '289000', currency: 'KRW' });
  expect(rows[1]).not.toHaveProperty('score');
  const expected = [...marked.map((text) => `'${text}`), ...plain];
  expect(rows.slice(3, 18).map((row) => [row.productId, row.name])).toEqual(
    expected.map((text) => [idOf(text), text]),
  );

  await page.getByRole('link', { name: 'Algorithm lab' }).click();
  const [first] = await exported(region(page, 'Baseline'));
  expect(first).toMatchObject({ productId: 'bag', score: '3.2', views: '25', revenue: '158000' });
});
