import { join } from 'node:path';
import { backUp, restore, scratchFolder } from '@bestboard/testkit';
import { expect, test } from 'vitest';
import { dumpedCopyOf, runTool } from './support/backups.ts';
import { differencesIn, keysOf, ownPostgres, postgresOf, queryOn, redisAt } from './support/faults.ts';
import { runCli, startShop, views } from './support/shop.ts';

const product = (productId, fields = {}) => ({ productId, name: productId, ...fields });
const hide = (shop, productId) => shop.admin('PATCH', `/products/${productId}`, { hidden: true });

async function startFilledShop(environment, now = undefined) {
  const shop = await startShop({ environment, now });
  await shop.putProducts(product('a'), product('b'), product('c'));
  await shop.send(views('a', 30), views('b', 20), views('c', 10));
  await expect.poll(() => shop.ids()).toEqual(['a', 'b', 'c']);
  return shop;
}

/** What a restore will take away. Each is an entry in the log, and `lost` gets a product number. */
async function goOnAfterBackup(shop) {
  await expect.poll(() => shop.send(views('lost', 50))).toMatchObject({ accepted: 50 });
  await expect.poll(() => hide(shop, 'b')).toBeDefined();
  await shop.putProducts(product('c', { name: 'renamed' }));
  await expect.poll(() => shop.ids()).toEqual(['lost', 'a', 'c']);
}

/** The new history grows past the lost one, with the same numbers. */
async function goOnAfterRestore(shop) {
  for (let batch = 0; batch < 5; batch++) {
    const events = views('new', 8);
    await expect.poll(() => shop.send(events)).toMatchObject({ accepted: 8 });
  }
  await shop.putProducts(product('a', { hidden: true }));
}

async function expectRestoredBoards(shop) {
  const scores = Object.entries({ new: 4, b: 2, c: 1 });
  await expect.poll(() => shop.scores()).toEqual(scores);
  await expect.poll(() => shop.ids()).toEqual(['new', 'b', 'c']);
  expect(await shop.scores({ period: 'MONTHLY', date: '2026-04-10' })).toEqual(scores);
  expect((await shop.scored()).list[2].product.name).toBe('c');
  expect(await differencesIn(shop)).toEqual([]);
}

test('running processes go on from a restored backup, and the lost boards are deleted', async () => {
  const postgres = await ownPostgres();
  const shop = await startFilledShop({ DATABASE_URL: postgres.url });
  const ingest = await startShop({ environment: shop.environment, roles: ['ingest'] });
  const before = { ledger: { ...shop.ledger } };
  const backup = join(scratchFolder(), 'backup');
  await backUp(postgres, backup);
  await goOnAfterBackup({ ...shop, send: ingest.send });
  // A restart that lost nothing has kept the boards.
  expect(shop.ledger.boardSpace).toBe(before.ledger.boardSpace);

  await restore(postgres, backup);
  await expect.poll(() => shop.ids()).toEqual(['a', 'b', 'c']);
  await goOnAfterRestore({ ...shop, send: ingest.send });
  await expectRestoredBoards(shop);
  const redis = redisAt();
  await expect.poll(() => keysOf(redis, before)).toEqual([]);
});

test('boards that outlive a restore are not trusted, even once the log has grown past them', async () => {
  const postgres = await ownPostgres();
  const first = await startFilledShop({ DATABASE_URL: postgres.url });
  const { environment } = first;
  const backup = join(scratchFolder(), 'backup');
  await backUp(postgres, backup);
  await goOnAfterBackup(first);
  await first.stop();

  await restore(postgres, backup);
  await goOnAfterRestore(
    await startShop({ environment: { ...environment, REDIS_URL: 'redis://127.0.0.1:1' }, roles: ['ingest'] }),
  );
  const { stdout } = await runCli(environment, 'top', '--date', '2026-04-10', '--json');
  expect(JSON.parse(stdout).data.list.map((entry) => entry.productId)).toEqual(['new', 'b', 'c']);
  await expectRestoredBoards(await startShop({ environment }));
});

test('a rebuild after a restore makes everything again, though one had been asked for since the backup', async () => {
  const shop = await startFilledShop({}, null);
  expect(await runCli(shop.environment, 'rebuild')).toMatchObject({ code: 0 });
  await queryOn(shop, 'update shop set generation = 0');
  const redis = redisAt();
  const [board] = await keysOf(redis, shop, '{POPULARITY:ALL:ALL}:board:DAILY:viewers*');
  await redis.zincrby(board, 7, 'c');
  expect(await runCli(shop.environment, 'rebuild')).toMatchObject({ code: 0 });
  expect(await differencesIn(shop)).toEqual([]);
});

test('a dump that is restored under running processes is waited for, and then taken up', async () => {
  const shop = await startFilledShop({});
  const { DATABASE_URL: url, BESTBOARD_SCHEMA: schema } = shop.environment;
  const client = await postgresOf(shop.environment);
  const dump = join(scratchFolder(), 'dump');
  await runTool(client, 'pg_dump', url, '--schema', schema, '--format=custom', '--file', dump);
  await goOnAfterBackup(shop);

  await expect.poll(() => client.query(`drop schema ${schema} cascade`)).toBeDefined();
  for (const section of ['pre-data', 'data', 'post-data']) {
    await expect(shop.ledger.reopen()).rejects.toThrow('missing or half restored');
    await expect(shop.send(views('early', 1))).rejects.toThrow('safe to send again');
    await runTool(client, 'pg_restore', url, '--exit-on-error', '--section', section, dump);
  }
  await goOnAfterRestore(shop);
  await expectRestoredBoards(shop);
});

async function expectApart(production, stagingUrl) {
  const staging = await startShop({ environment: { ...production.environment, DATABASE_URL: stagingUrl } });
  await staging.send(views('unlaunched', 90));
  await hide(staging, 'a');
  await production.send(views('c', 30));
  await expect.poll(() => staging.ids()).toEqual(['unlaunched', 'b', 'c']);
  expect(await production.scores()).toEqual(Object.entries({ c: 4, a: 3, b: 2 }));
  expect([await differencesIn(production), await differencesIn(staging)]).toEqual([[], []]);
  return staging;
}

test("a copy made by pg_dump keeps out of the original's boards, on the same Redis", async () => {
  const production = await startFilledShop({});
  const { environment } = await dumpedCopyOf(production);
  const staging = await expectApart(production, environment.DATABASE_URL);

  // The next copy knows of neither. It deletes the last one's keys, but not those of a shop whose ranker is down.
  const next = await dumpedCopyOf(production);
  await startShop({ environment: production.environment, roles: ['bff'] });
  await production.stop();
  const redis = redisAt();
  const boardsOf = async (shop) => (await keysOf(redis, shop, '*:board:*')).sort();
  const boards = await boardsOf(production);
  await staging.stop();
  expect(Math.min(boards.length, (await boardsOf(staging)).length)).toBeGreaterThan(0);
  await startShop(next);
  await expect.poll(() => keysOf(redis, staging)).toEqual([]);
  expect(await boardsOf(production)).toEqual(boards);
});

test("so does a copy of the server's files", async () => {
  const [original, copy] = await Promise.all([ownPostgres(), ownPostgres()]);
  const production = await startFilledShop({ DATABASE_URL: original.url });
  const backup = join(scratchFolder(), 'backup');
  await backUp(original, backup);
  await restore(copy, backup);
  await expect.poll(() => production.putProducts(product('since'))).toBeDefined();
  await expect.poll(() => production.scored()).toBeDefined();
  await expectApart(production, copy.url);
});
