import { join } from 'node:path';
import { findChromium } from '@bestboard/testkit';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { ADMIN_KEY, event, startShop, views } from '../support/shop.ts';

/** One Chromium for the test file. Gives a function that opens a path of a shop in a new profile. */
export function withBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: await findChromium() });
  });
  afterAll(() => browser?.close());

  return async (shop, path, { signedIn = false, width = 1280, before = undefined } = {}) => {
    const context = await browser.newContext({
      baseURL: shop.url,
      locale: 'en-US',
      viewport: { width, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on('request', (sent) => new URL(sent.url()).origin === shop.url || faults.push(sent.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await before?.(page);
    await page.goto(signedIn ? `${path}#key=${ADMIN_KEY}` : path);
    return page;
  };
}

export const COAT = '울 발마칸 코트';
export const BAG = 'Leather tote';
export const SOCKS = 'Rib socks';

/** By `count` the order is coat (3), socks (2), bag (1.2); by `linear` the bag's one order puts it first. */
export async function startBoutique(config = {}) {
  const shop = await startShop({ now: null, config: { currency: 'KRW', ...config } });
  await shop.putProducts(
    {
      productId: 'coat',
      name: COAT,
      brand: '온도',
      price: 289000,
      categories: ['women/outer'],
      url: '/p/coat',
    },
    { productId: 'bag', name: BAG, brand: 'Marlo', price: 158000, categories: ['women/bags'] },
    { productId: 'socks', name: SOCKS, brand: 'Marlo', price: 9000, categories: ['men'] },
  );
  await shop.send(
    views('coat', 30, { gender: 'F', age: 34 }),
    views('socks', 20, { gender: 'M', age: 25 }),
    views('bag', 5, { gender: 'F', age: 25 }),
    event('order', 'bag', { gender: 'F', age: 25 }),
  );
  return shop;
}

export const flagsOf = ({ ledger, shop }) => ({
  rankings: ledger.config.rankings,
  flagsFile: join(shop.folder, 'flags.json'),
});

export const expectTexts = (locator) => expect.poll(() => locator.allTextContents());
export const expectCards = (page) => expectTexts(page.locator('.card .name'));
export const expectText = (locator) => expect.poll(() => locator.innerText());
export const click = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const region = (page, name) => page.getByRole('region', { name, exact: true });
