// Makes store.sql, flags.json and served.json with format 1's own code. To make them again, check 8ce1728 out, copy
// this folder into its test folder, rename this file to make-store.test.ts, and run it there with npm test.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importEvents, importProducts, importShoppers } from '@bestboard/ingest';
import { foldLog, prune, retireOldSlots, undoImport } from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import { expect, test } from 'vitest';
import { order, startSplitShop } from '../support/experiment.ts';
import { event, startShop, views } from '../support/shop.ts';
import { EVENTS_FILE, LIVE_EVENTS, readShop, UPGRADE_MS } from './history.ts';

const here = (name) => join(import.meta.dirname, name);

test('a shop with every kind of row', async () => {
  const environment = { BESTBOARD_SCHEMA: 'format_1' };
  const shop = await startSplitShop({ now: UPGRADE_MS - 40 * DAY_MS, environment });
  const { ledger } = shop;
  const file = (content) => {
    writeFileSync(join(shop.shop.folder, 'rows.csv'), content);
    process.chdir(shop.shop.folder);
    return ['rows.csv'];
  };

  await shop.split({ count: 50, linear: 50 });
  await shop.report();
  const early = { userId: shop.idIn('linear') };
  await shop.visit(early);
  await shop.send(order('settled', early));
  await shop.split({ count: 100 });
  await shop.report();
  shop.setNow(UPGRADE_MS - 60_000);
  await prune(ledger);

  await shop.putShoppers({ userId: 'ann', gender: 'F', birthYear: 1990 });
  await shop.putProducts(
    { productId: 'mug', name: 'Mug', price: 10, categories: ['kitchen/cups'] },
    { productId: 'coat', name: 'Coat', variantIds: ['coat-s', 'coat-m'] },
  );
  expect((await shop.send(LIVE_EVENTS, event('view', ''))).accepted).toBe(LIVE_EVENTS.length);
  await importEvents(ledger, file(EVENTS_FILE));
  await importProducts(ledger, file('id,name,category\njug,Jug,kitchen\nmug,Big mug,\n'));
  await importShoppers(ledger, file('id,gender\nbob,M\n'));
  await undoImport(
    ledger,
    (await importEvents(ledger, file('time,type,sku\n2026-04-01,view,gone\n'))).importId,
  );
  await shop.putProducts({ productId: 'coat', variantIds: ['coat-s', 'coat-m', 'late-size'] });
  for (const place of [1, 2])
    await shop.admin('POST', '/pins', { productId: 'jug', place, period: 'WEEKLY', endsAt: '2099-01-01' });
  await shop.admin('DELETE', '/pins/1');

  await shop.split({ count: 50, log: 50 });
  await shop.report();
  const [buyer, guest] = [{ userId: shop.idIn('log') }, { sessionId: shop.idIn('count') }];
  for (const shopper of [buyer, guest, { userId: 'leaver' }]) await shop.visit(shopper);
  await shop.send(event('view', 'mug', buyer), event('cart', 'mug', { ...guest, userId: 'member' }));
  await shop.send(order('by-buyer', buyer, 2), order('by-member', { userId: 'member' }));
  await shop.admin('DELETE', '/shoppers/leaver');
  await foldLog(ledger);
  await retireOldSlots(ledger);
  await shop.stop();

  // With no ranker, these stay in the log.
  const ingest = await startShop({ now: UPGRADE_MS, roles: ['ingest'], environment: shop.environment });
  await ingest.send(views('jug', 2), order('unfolded', {}));
  const options = [
    '--schema=format_1',
    '--inserts',
    '--rows-per-insert=100',
    '--no-owner',
    '--no-privileges',
  ];
  const dump = execFileSync('pg_dump', [...options, shop.environment.DATABASE_URL], { encoding: 'utf8' });
  writeFileSync(here('store.sql'), dump.replace(/^(--|\\).*\n/gm, '').replace(/\n{2,}/g, '\n'));
  copyFileSync(join(shop.shop.folder, 'flags.json'), here('flags.json'));

  const reader = await startShop({ now: UPGRADE_MS, environment: shop.environment });
  writeFileSync(here('served.json'), JSON.stringify(await readShop(reader)));
});
