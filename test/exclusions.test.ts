import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createExclusion, prune, runNextRecount } from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import { expect, test } from 'vitest';
import { order as purchase, START_MS, startExperiment } from './support/experiment.ts';
import { during, postgresOf } from './support/faults.ts';
import { on, startShopWithHistory, withHistory } from './support/history.ts';
import { ADMIN_KEY, event, runCli, shopEnvironment, startShop, views } from './support/shop.ts';

const RING = Array.from({ length: 200 }, (_, index) => `fake-${index}`);
const MONTH = { period: 'MONTHLY' };

const doEverything = (productId, fields) => [
  ...['view', 'cart', 'like'].map((type) => event(type, productId, fields)),
  event('order', productId, { quantity: 2, unitPrice: 5, ...fields }),
];

async function startGamedShop(settings = {}) {
  const shop = await startShopWithHistory(settings);
  await shop.send(
    RING.flatMap((userId) => doEverything('gamed', { userId, ...on('03') })),
    ['gamed', 'honest'].flatMap((productId) => doEverything(productId, { userId: 'real', ...on('03') })),
    views('honest', 5),
  );
  return shop;
}

test('200 fake accounts, found a week later, are taken out, kept out and given back', async () => {
  const shop = await startGamedShop();
  const [gamed, clean] = [
    [
      ['gamed', 201],
      ['honest', 1.5],
    ],
    [
      ['honest', 1.5],
      ['gamed', 1],
    ],
  ];
  const preview = await shop.admin('POST', '/exclusions?dryRun=true', { shoppers: RING });
  expect(preview.taken).toMatchObject({
    events: 800,
    viewers: 200,
    carts: 200,
    likes: 200,
    buyers: 200,
    revenue: 2000,
  });
  expect(preview.products).toEqual([{ productId: 'gamed', taken: preview.taken }]);
  expect([await shop.scores(MONTH), await shop.admin('GET', '/exclusions')]).toEqual([gamed, { list: [] }]);

  const exclusion = await shop.exclude({ shoppers: [...RING, 'not yet'], note: 'one seller' });
  expect(exclusion).toMatchObject({
    state: 'applied',
    progress: 1,
    shopperCount: 201,
    note: 'one seller',
    taken: preview.taken,
  });
  expect(exclusion.warnings).toEqual(['No event has named 1 of the shoppers, such as "not yet".']);
  expect(await shop.scores(MONTH)).toEqual(clean);

  expect(await shop.send(doEverything('gamed', { sessionId: 'not yet' }))).toMatchObject({ accepted: 4 });
  expect(await shop.scores(MONTH)).toEqual(clean);
  expect((await shop.admin('GET', '/exclusions')).list).toMatchObject([{ laterEvents: 4 }]);

  await shop.lift(exclusion);
  expect(await shop.scores(MONTH)).toEqual([['gamed', 202], gamed[1]]);
  expect(await shop.admin('GET', '/exclusions')).toEqual({ list: [] });
});

test('an event must match every part, and the next one counts in its place', async () => {
  const shop = await startShopWithHistory();
  await shop.putProducts({ productId: 'a', variantIds: ['a-s'] });
  const by = (type, productId, time, fields = {}) =>
    event(type, productId, { userId: 'u', ...on('09', time), ...fields });
  await shop.send(
    by('view', 'a', '10:00', { sessionId: 'hijacked', gender: 'M' }),
    by('view', 'a-s', '10:30', { gender: 'F' }),
    by('like', 'a', '09:00'),
    by('unlike', 'a', '10:00', { sessionId: 'hijacked' }),
    by('order', undefined, '11:00', {
      items: ['a-s', 'b'].map((productId) => ({ productId, unitPrice: 1 })),
    }),
    views('a', 2, on('08', '23:59')),
    views('a', 3, on('09', '00:00')),
  );
  const bought = { orders: 1, buyers: 1, units: 1, revenue: 1 };
  const outcomes = [
    [{ shoppers: ['hijacked'] }, { views: 6, viewers: 6, likes: 1, ...bought }],
    [
      { anonymous: true, to: '2026-04-08' },
      { views: 4, viewers: 4, ...bought },
    ],
    [
      { anonymous: true, from: '2026-04-09', productIds: ['b'] },
      { views: 6, viewers: 6, ...bought },
    ],
    [
      { productIds: ['a'], types: ['view', 'unlike'] },
      { likes: 1, ...bought },
    ],
    [{ productIds: ['a-s'] }, { views: 6, viewers: 6 }],
    [
      { shoppers: ['u'], from: '2026-04-09T10:00', to: '2026-04-09T10:30' },
      { views: 5, viewers: 5, likes: 1, ...bought },
    ],
  ];
  for (const [terms, signals] of outcomes) {
    const exclusion = await shop.exclude(terms);
    expect([await shop.signalsOf('a'), await shop.signalsOf('b')], JSON.stringify(terms)).toEqual([
      signals,
      bought,
    ]);
    if (terms.shoppers?.[0] === 'hijacked')
      expect(await shop.signalsOf('a', { gender: 'F' })).toEqual({ views: 1, viewers: 1 });
    await shop.lift(exclusion);
    expect(await shop.signalsOf('a')).toEqual({ views: 6, viewers: 6, ...bought });
  }
});

test('what two exclusions take stays out until both are lifted, also once the shopper is erased', async () => {
  const shop = await startGamedShop();
  const postgres = await postgresOf(shop.environment);
  const [ring, product] = [
    await shop.exclude({ shoppers: RING }),
    await shop.exclude({ productIds: ['gamed'] }),
  ];
  for (const userId of RING.slice(0, 3)) await shop.admin('DELETE', `/shoppers/${userId}`);
  await shop.send(doEverything('gamed', { userId: RING[0] }));
  await shop.lift(product);
  expect(await shop.signalsOf('gamed')).toMatchObject({ viewers: 1, likes: 1, buyers: 1 });
  const idsLike = async (pattern) =>
    (await postgres.query('select from shopper_keys where id like $1', [pattern])).rowCount;
  expect([await idsLike(`%${RING[0]}`), await idsLike('x:%')]).toEqual([0, 6]);

  await shop.lift(ring);
  expect(await shop.signalsOf('gamed')).toMatchObject({ viewers: 202, buyers: 202 });
  expect(await idsLike('x:%')).toBe(0);
});

test('a recount that is cut off is finished by a ranker, while events go on', async () => {
  const ingest = await startShop({ roles: ['ingest'] });
  const visits = (day, hour) =>
    RING.map((userId) => event('view', 'a', { userId, sessionId: `s${hour}`, ...on(day, `${hour}:00`) }));
  const days = ['05', '06', '07', '08'];
  await ingest.send(days.flatMap((day) => [...visits(day, 10), ...visits(day, 11)]));
  await createExclusion(ingest.ledger, { shoppers: ['s10'] });
  await runNextRecount(ingest.ledger, AbortSignal.abort());
  // As a process leaves it that dies in the middle.
  const postgres = await postgresOf(ingest.environment);
  const { rows } = await postgres.query(
    "update recounts set runner = 'gone', claimed_until = now() + '1 s' returning progress",
  );
  expect(rows).toEqual([{ progress: expect.toSatisfy((share) => share > 0 && share < 1) }]);

  const shop = await startShopWithHistory({ environment: ingest.environment });
  const isApplied = async () => (await shop.admin('GET', '/exclusions')).list[0].state === 'applied';
  await during(expect.poll(isApplied).toBe(true).then(), () =>
    ingest.send(days.flatMap((day) => visits(day, 12))),
  );
  expect(await shop.signalsOf('a')).toEqual({ views: 1600, viewers: 800 });
  expect((await shop.admin('GET', '/exclusions')).list[0].taken).toMatchObject({ events: 800, views: 800 });
});

test('an exclusion says when views have left the journal, and still takes orders and likes', async () => {
  const shop = await startGamedShop({ config: { retention: { journalDays: 2 } } });
  await shop.importRows(
    `time,type,sku,user_id\n2026-04-03 10:30,view,gamed,${RING[0]}\n2026-04-04 10:00,view,gamed,${RING[0]}`,
  );
  const earlier = await shop.exclude({ shoppers: [RING[1]] });
  shop.setNow(START_MS + 3 * DAY_MS);
  await prune(shop.ledger);

  const exclusion = await shop.exclude({ shoppers: RING });
  expect(exclusion.warnings).toEqual([expect.stringMatching(/further back than the journal.*2026-04-1/)]);
  expect(exclusion.taken).toMatchObject({ views: 1, likes: 199, orders: 199 });
  expect((await shop.exclude({ shoppers: ['real'], from: '2026-04-12' })).warnings).toEqual([]);
  expect((await shop.lift(earlier)).warnings).toEqual([expect.stringContaining('cannot be given back')]);
  await shop.lift(exclusion);
  // The imported repeat of a view that has expired is still a repeat.
  expect(await shop.signalsOf('gamed')).toMatchObject({ views: 201, viewers: 201, likes: 201, orders: 201 });
});

test('excluded shoppers and events leave an experiment', async () => {
  const shop = withHistory(await startExperiment());
  const shoppers = [1, 2, 3].map(() => ({ userId: shop.idIn('log') }));
  for (const shopper of shoppers) await shop.visit(shopper);
  await shop.send(shoppers.flatMap((shopper) => [purchase(undefined, shopper), event('view', 'p', shopper)]));
  const whole = await shop.exclude({ shoppers: [shoppers[0].userId] });
  await shop.exclude({ shoppers: [shoppers[1].userId], types: ['order'] });
  expect((await shop.figures()).log).toEqual([2, 1, 10, 2]);
  await shop.lift(whole);
  expect((await shop.figures()).log).toEqual([3, 2, 20, 3]);
});

test('a faulty request names its cause, and changes nothing', async () => {
  const shop = await startShop();
  const faults = [
    [{ types: ['view'] }, 'needs shoppers, anonymous or productIds'],
    [{ anonymous: false }, 'needs shoppers'],
    [{ shoppers: [] }, 'shoppers: cannot be an empty list'],
    [{ shoppers: ['u', ''] }, 'shoppers.1 is missing'],
    [{ shoppers: Array(100_001).fill('u') }, '100000'],
    [{ shoppers: ['u'], anonymous: true }, 'make an exclusion for each'],
    [{ shopper: ['u'] }, 'unknown field "shopper"'],
    [{ productIds: ['a'], types: ['click'] }, 'the choices are view'],
    [{ productIds: ['a'], from: '2026-04-10', to: '2026-04-09' }, 'to is before from'],
    [{ productIds: ['a'], to: 9e15 }, 'before the year 9999'],
  ];
  for (const [body, cause] of faults) {
    const { status, meta } = await shop.call('POST', '/api/v1/admin/exclusions', { key: ADMIN_KEY, body });
    expect([status, meta.message]).toEqual([400, expect.stringContaining(cause)]);
  }
  await expect(shop.admin('POST', '/exclusions?dryrun=true', { anonymous: true })).rejects.toThrow(
    '"dryrun"',
  );
  await expect(shop.admin('DELETE', '/exclusions/7')).rejects.toThrow('there is no exclusion "7"');
  expect(await shop.admin('GET', '/exclusions')).toEqual({ list: [] });
});

test.each([
  ['"u1"\n"u2"\n', 'quotes or several columns'],
  ['user;why\nu1;spam\n', 'quotes or several columns'],
  [Buffer.from('\uFEFFu1\r\nu2', 'utf16le'), 'not UTF-8'],
])('a file of shoppers that would match nobody is refused: %j', async (content, cause) => {
  const environment = shopEnvironment();
  const path = join(environment.BESTBOARD_DATA_DIR, 'ring.csv');
  writeFileSync(path, content);
  const { code, stderr } = await runCli(environment, 'exclude', '--shoppers-file', path);
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
});

test('the command previews, excludes, lists and lifts, with no server running', async () => {
  const shop = await startGamedShop();
  await shop.stop();
  const cli = async (...args) => {
    const { code, stdout, stderr } = await runCli(shop.environment, 'exclude', ...args);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const path = join(shop.shop.folder, 'ring.txt');
  writeFileSync(path, `\uFEFF${RING.slice(1).join('\r\n')}\r\n\r\n`);
  const flags = ['--shoppers-file', path, '--shopper', RING[0], '--type', 'view', 'like'];
  expect(await cli(...flags, '--dry-run')).toMatch(
    /would take: events 400, views 200, viewers 200, likes 200\n\nproduct.*\ngamed/,
  );
  expect(await cli(...flags, '--note', 'a ring')).toContain('Exclusion 1 is applied. It took: events 400');
  expect(await cli('list')).toMatch(/1 .* applied +200 shoppers, view\/like +events 400.* a ring/);
  expect(JSON.parse(await cli('undo', '1', '--json')).data).toMatchObject({ id: 1, state: 'lifted' });
  expect(await cli('list')).toBe('Nothing is excluded.\n');
});

test('a variant is excluded, and given back, after it has left its product', async () => {
  const shop = await startShopWithHistory();
  await shop.putProducts({ productId: 'coat', variantIds: ['small'] });
  await shop.send(doEverything('small', { userId: 'u' }));
  const earned = await shop.signalsOf('coat');
  const first = await shop.exclude({ productIds: ['small'] });
  await shop.putProducts({ productId: 'coat', variantIds: [] });
  await shop.lift(first);
  expect(await shop.signalsOf('coat')).toEqual({ ...earned, likes: 1, orders: 1 });
  await shop.exclude({ productIds: ['small'] });
  expect(await shop.signalsOf('coat')).toEqual({});
});

test('it warns of orders that it revives, of those that a file repeats, and of a mistyped product', async () => {
  const shop = await startShopWithHistory();
  const order = (orderId, userId) => event('order', 'mug', { orderId, userId, unitPrice: 5, ...on('07') });
  await shop.send(order('o1', 'ann'), order('o2', 'fake'), order('o3', 'fake'));
  await shop.send(event('cancel', undefined, { orderId: 'o1', userId: 'ann', ...on('09') }));
  await shop.importRows('time,type,order_id,sku,price\n2026-04-07 10:00,order,o2,mug,5');

  for (const [terms, warning] of [
    [{ shoppers: ['ann'], from: '2026-04-08' }, 'More is left than before of 1 of the order lines'],
    [{ shoppers: ['fake'] }, 'repeats 1 of the order lines with no shopper'],
    [{ productIds: ['mugg'] }, 'No event has named 1 of the products, such as "mugg"'],
  ]) {
    const warnings = [expect.stringContaining(warning)];
    expect(await shop.admin('POST', '/exclusions?dryRun=true', terms)).toMatchObject({ warnings });
    expect(await shop.exclude(terms)).toMatchObject({ warnings });
  }
});

test('a dry run that cannot be made is refused, and changes nothing', async () => {
  const shop = await startGamedShop();
  const { id } = await shop.exclude({ shoppers: RING });
  for (const [method, path] of [
    ['POST', '/exclusions?dryRun'],
    ['DELETE', `/exclusions/${id}?dryRun=true`],
    ['DELETE', '/shoppers/real?dryRun=true'],
  ]) {
    const reply = await shop.call(method, `/api/v1/admin${path}`, {
      key: ADMIN_KEY,
      body: { shoppers: ['real'] },
    });
    expect(reply.status, path).toBe(400);
  }
  expect(await runCli(shop.environment, 'exclude', 'undo', String(id), '--dry-run')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exclude undo takes no --dry-run'),
  });
  expect((await shop.admin('GET', '/exclusions')).list).toMatchObject([{ id, state: 'applied' }]);
});
