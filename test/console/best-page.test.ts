import { setSplit, switchOff } from '@bestboard/flags';
import { createKey } from '@bestboard/ledger';
import { expect, test } from 'vitest';
import { event, startShop, views } from '../support/shop.ts';
import {
  BAG,
  COAT,
  click,
  expectCards,
  expectText,
  expectTexts,
  flagsOf,
  SOCKS,
  startBoutique,
  withBrowser,
} from './browser.ts';

const open = withBrowser();

test('an event moves a card, and a flag reorders the page, with no reload, key or shopper id', async () => {
  const shop = await startBoutique();
  const sent = [];
  const page = await open(shop, '/', { before: (opened) => opened.on('request', (each) => sent.push(each)) });
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);
  await expectTexts(page.locator('.price')).toEqual(['₩289,000', '₩9,000', '₩158,000']);
  expect(await page.getByText(COAT).getAttribute('lang')).toBe('ko');
  expect(await page.getByRole('link', { name: COAT }).getAttribute('href')).toBe(`${shop.url}/p/coat`);
  const loadedFonts = () =>
    [...document.fonts]
      .filter((font) => font.status === 'loaded')
      .map((font) => font.family)
      .join();
  await expect.poll(() => page.evaluate(loadedFonts)).toContain('Noto Sans KR');

  await shop.send(views('socks', 11));
  await expectCards(page).toEqual([SOCKS, COAT, BAG]);
  await setSplit(flagsOf(shop), 'POPULARITY', [{ name: 'linear', percent: 100 }]);
  await expectCards(page).toEqual([BAG, SOCKS, COAT]);
  await switchOff(flagsOf(shop), 'POPULARITY');
  await expectCards(page).toEqual([SOCKS, COAT, BAG]);

  expect(sent.filter((each) => each.isNavigationRequest())).toHaveLength(1);
  expect(sent.filter((each) => each.url().includes('/admin/'))).toEqual([]);
  expect(sent.flatMap((each) => Object.keys(each.headers())).join()).not.toMatch(
    /authorization|x-user|x-session/,
  );
});

test('every facet is in the address, and survives going back and reloading', async () => {
  const shop = await startBoutique({ public: { days: null } });
  await shop.send(views('socks', 1, { occurredAt: '2026-03-02T09:10:00+09:00' }));
  const page = await open(shop, '/');
  await page.getByRole('radio', { name: 'Weekly' }).click();
  await page.getByRole('radio', { name: 'Women' }).click();
  await expectCards(page).toEqual([COAT, BAG]);
  await page.getByLabel('Gender').selectOption('F');
  await page.getByLabel('Age', { exact: true }).selectOption('THIRTIES');
  await expectCards(page).toEqual([COAT]);
  await page.getByRole('radio', { name: 'Bags' }).click();
  await page.getByText('Nothing is ranked here yet').waitFor();
  await page.goBack();
  await page.reload();
  await expectCards(page).toEqual([COAT]);
  expect(new URL(page.url()).search).toBe('?period=WEEKLY&category=women&gender=F&age=THIRTIES');

  await page.goto('/?period=monthly');
  await page.getByLabel('Date').fill('2026-03-02');
  await expectCards(page).toEqual([SOCKS]);
  await page.getByRole('radio', { name: 'Hourly' }).click();
  await page.getByLabel('Hour', { exact: true }).selectOption('09');
  await page.getByText('2 March 2026, 09:00 to 09:59').waitFor();
  await expectCards(page).toEqual([SOCKS]);
  await click(page, 'Back to now');
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);

  await page.getByRole('radio', { name: 'Monthly' }).click();
  await page.getByRole('radio', { name: 'Trending' }).click();
  expect(new URL(page.url()).search).toBe('?ranking=TRENDING');
});

test('cards show their movement, and pages turn', async () => {
  const shop = await startShop({ now: '2026-04-10T15:30:00+09:00' });
  const yesterday = { occurredAt: '2026-04-09T12:00:00+09:00' };
  await shop.send(views('a', 1, yesterday), views('b', 2, yesterday), views('a', 9), views('b', 5));
  await shop.send(Array.from({ length: 29 }, (_, at) => event('view', `z${at + 10}`)));
  const page = await open(shop, '/?date=2026-04-10');
  const cards = page.getByRole('listitem');
  await cards.nth(0).getByRole('img', { name: 'up 1' }).waitFor();
  await cards.nth(1).getByRole('img', { name: 'down 1' }).waitFor();
  await expectText(cards.nth(2)).toContain('New');
  await click(page, 'Next');
  await expectCards(page).toEqual(['z10']);
  await expectTexts(page.locator('.card .rank')).toEqual(['31']);
});

test('it says when it is loading, refused, cut off or stale, and recovers by itself', async () => {
  const shop = await startBoutique();
  const held = [];
  const rankings = /api\/v1\/rankings/;
  const page = await open(shop, '/', {
    before: (opened) => opened.route(rankings, (route) => held.push(route)),
  });
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  await expect.poll(() => held.length).toBe(1);
  await held[0].abort();
  await expectText(page.getByRole('alert')).toContain('The server cannot be reached. Trying again');
  await page.unrouteAll();
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);

  await page.route(rankings, async (route) => {
    const reply = await (await route.fetch()).json();
    await route.fulfill({ json: { ...reply, data: { ...reply.data, stale: true } } });
  });
  await page.getByText('the latest activity may be missing').waitFor();
  expect(await page.getByText('Live', { exact: true }).count()).toBe(0);
  await page.unrouteAll({ behavior: 'wait' });

  await page.goto('/?age=OLD');
  await expectText(page.getByRole('alert')).toMatch(/OLD.*TEENS/);
  await page.getByLabel('Age', { exact: true }).selectOption('ALL');
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);

  await shop.stop();
  await page.getByText('Not up to date').waitFor();
  await expectCards(page).toEqual([COAT, SOCKS, BAG]);
});

test('a merchandiser signs in, and sees what needs a key until signing out', async () => {
  const shop = await startBoutique();
  await shop.send(views('socks', 1, { occurredAt: '2020-03-02T09:10:00+09:00' }));
  const old = '/?date=2020-03-02';
  const page = await open(shop, old);
  await page.getByText('needs a key').waitFor();
  await page.goto(`${old}#key=${await createKey(shop.ledger, 'minji', 'merchandiser')}`);
  await expectCards(page).toEqual([SOCKS]);
  for (const view of ['Operations', 'Experiments', 'Products']) {
    await page.getByRole('link', { name: view, exact: true }).click();
    await page.waitForResponse((reply) => reply.url().includes('/admin/') && reply.ok());
  }
  await page.getByRole('link', { name: 'Best', exact: true }).click();
  await expectCards(page).toEqual([SOCKS]);
  await click(page, 'Sign out');
  await page.getByText('needs a key').waitFor();
  await expectCards(page).toEqual([]);

  await page.goto(`/console/lab#key=${await createKey(shop.ledger, 'storefront', 'read')}`);
  await page.getByText('That key does not open the console.').waitFor();
});
