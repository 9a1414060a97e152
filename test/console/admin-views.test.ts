import { setSplit } from '@bestboard/flags';
import { expect, test } from 'vitest';
import { ADMIN_KEY, event } from '../support/shop.ts';
import {
  BAG,
  COAT,
  click,
  expectCards,
  expectText,
  expectTexts,
  flagsOf,
  region,
  SOCKS,
  startBoutique,
  withBrowser,
} from './browser.ts';

const open = withBrowser();

test('signing in takes the right key, which never stays in the address', async () => {
  const shop = await startBoutique();
  const page = await open(shop, '/console/operations');
  await page.getByLabel('Admin key').fill('틀린 key');
  await click(page, 'Sign in');
  await expectText(page.getByRole('alert')).toBe('That key does not open the console.');
  await page.goto(`/console/operations#key=${ADMIN_KEY}`);
  await page.getByText('PostgreSQL').waitFor();
  expect(page.url()).toBe(`${shop.url}/console/operations`);
  await page.reload();
  await click(page, 'Sign out');
  await page.getByLabel('Admin key').waitFor();
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});

test('the lab compares algorithms, warns of a drowning signal, and previews weights', async () => {
  const page = await open(await startBoutique(), '/console/lab', { signedIn: true });
  const [baseline, third] = [region(page, 'Baseline'), region(page, 'Third')];
  await expectTexts(baseline.locator('.name')).toEqual([COAT, SOCKS, BAG]);
  await baseline.getByRole('img', { name: 'Viewers 41.7%, Buyers 58.3%' }).waitFor();
  await expectTexts(third.locator('.name')).toEqual([BAG, COAT, SOCKS]);
  await third.getByRole('img', { name: 'up 2' }).waitFor();
  await expectText(third).toContain('Revenue drowns the other signals. A weight near 0.00003');
  expect(await page.getByText('drowns').count()).toBe(1);

  await page.getByRole('slider', { name: 'Revenue', exact: true }).press('Home');
  await page.getByLabel('Orders weight').fill('2');
  await expectTexts(third.locator('.name')).toEqual([COAT, BAG, SOCKS]);
  await click(page, 'Copy Unleash payload');
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    '{"weights":{"views":0.1,"likes":0.2,"orders":2}}',
  );
  await page.reload();
  await expectTexts(third.locator('.name')).toEqual([COAT, BAG, SOCKS]);

  await page.getByLabel('Orders weight').fill('0.0000001');
  await expectText(third.getByRole('alert')).toContain('at most 6 decimals');
});

test('the product view explains a score, and pins, hides and sells out', async () => {
  const shop = await startBoutique();
  const page = await open(shop, '/console/products', { signedIn: true });
  await page.getByLabel('Search').fill('nothing like it');
  await page.getByText('No product matches').waitFor();
  await page.getByLabel('Search').fill('tote');
  await expectTexts(page.locator('.results .name:not(.muted)')).toEqual([BAG]);
  await page.getByRole('link', { name: BAG }).click();
  await expectTexts(page.locator('.figure dd')).toEqual(['3', '1.2']);
  const cells = (section, row) => region(page, section).getByRole('row', { name: row }).getByRole('cell');
  await expectTexts(cells('Why this score', 'Viewers')).toEqual(['5', '× 0.1', '0.5', '41.7%']);
  await expectTexts(cells('Ranks now', 'Sales')).toEqual(['1', '1', '1', '1']);
  await page.getByRole('link', { name: 'No. 2 in Women', exact: true }).waitFor();
  await expect.poll(() => page.locator('.recharts-bar-rectangle path').count()).toBe(2);

  await click(page, 'Pin');
  await expectText(region(page, 'Pins')).toContain('bag at 1');
  await expect.poll(() => shop.ids()).toEqual(['bag', 'coat', 'socks']);
  expect(await shop.ids({ period: 'WEEKLY' })).toEqual(['coat', 'socks', 'bag']);
  await click(page, 'Unpin');
  await page.getByText('Nothing is pinned').waitFor();
  for (const [change, undo] of [
    ['Hide', 'Show again'],
    ['Mark sold out', 'Mark in stock'],
  ]) {
    await click(page, change);
    await expect.poll(() => shop.ids()).toEqual(['coat', 'socks']);
    await click(page, undo);
    await expect.poll(() => shop.ids()).toEqual(['coat', 'socks', 'bag']);
  }
});

test('experiments show the split and the verdict, and a preview enters nobody', async () => {
  const shop = await startBoutique();
  const page = await open(shop, '/console/experiments', { signedIn: true });
  await page.getByText('No experiment has run').waitFor();
  await setSplit(flagsOf(shop), 'POPULARITY', [
    { name: 'count', percent: 50 },
    { name: 'linear', percent: 50 },
  ]);
  const variantOf = async (userId) => (await shop.get('/rankings', {}, { 'x-user-id': userId })).variant;
  const report = () => shop.admin('GET', '/experiments/POPULARITY');
  const entered = async () => (await report()).variants.reduce((sum, { shoppers }) => sum + shoppers, 0);
  await expect.poll(async () => (await report()).status).toBe('running');
  const dealt = { count: [], linear: [] };
  for (let at = 0; at < 500; at++) dealt[await variantOf(`u${at}`)].push(`u${at}`);
  await expect.poll(entered).toBe(500);
  const buyers = [...dealt.count.slice(0, 10), ...dealt.linear.slice(0, 150)];
  await shop.send(buyers.map((userId) => event('order', 'socks', { userId, unitPrice: 10 })));

  await page.reload();
  await expectText(region(page, 'Verdict')).toContain('linear wins');
  await expectTexts(page.locator('.split li')).toEqual(['count 50%', 'linear 50%']);
  await expectText(page.getByRole('row', { name: 'Winner' })).toMatch(
    new RegExp(`${dealt.linear.length}\\s+150`),
  );
  await page.getByRole('figure', { name: 'Conversion' }).locator('.recharts-errorBar').waitFor();

  await page.getByRole('link', { name: 'See the page as a shopper' }).click();
  const show = async (userId) => {
    await page.getByLabel('user id').fill(userId);
    await click(page, 'Show their page');
    await expectText(page.locator('.served')).toContain(`${userId} is served`);
  };
  await show(dealt.linear[0]);
  await expectCards(page).toEqual([BAG, SOCKS, COAT]);
  await show(dealt.count[0]);
  await expectCards(page).toEqual([SOCKS, COAT, BAG]);
  await show('처음 온 손님');
  await variantOf('one-more');
  await expect.poll(entered).toBe(501);
});

test('operations show the rate, lags, dependencies and rejects', async () => {
  const shop = await startBoutique();
  const page = await open(shop, '/console/operations', { signedIn: true });
  await page.getByText('No event has been rejected').waitFor();
  await expectTexts(page.locator('.dependencies li')).toEqual(
    expect.arrayContaining(['PostgreSQL Up', 'Redis Up', 'Flags file Up']),
  );
  await expectText(page.locator('.figures')).toMatch(/Popularity lag\s+0 s\s+Sales lag\s+0 s/);
  await page.locator('.recharts-area-curve').waitFor({ state: 'attached' });
  await shop.send(event('veiw', 'coat'));
  await page.reload();
  await expectText(region(page, 'Recent rejects')).toContain('veiw');
});

test('a flag that lives in Unleash is linked to', async () => {
  const url = 'https://unleash.example/projects/default/features/ranking-popularity';
  const inUnleash = async (route) => {
    const reply = await (await route.fetch()).json();
    reply.data.rankings[0].flag.url = url;
    await route.fulfill({ json: reply });
  };
  const before = (page) => page.route(/admin\/algorithms/, inUnleash, { times: 1 });
  const page = await open(await startBoutique(), '/console/experiments', { signedIn: true, before });
  expect(await page.getByRole('link', { name: 'Open the flag in Unleash' }).getAttribute('href')).toBe(url);
});
