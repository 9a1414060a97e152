import { foldLog } from '@bestboard/ledger';
import { describe, expect, test } from 'vitest';
import { differencesIn, queryOn } from './support/faults.ts';
import { on, startShopWithHistory } from './support/history.ts';
import { event, INGEST_KEY } from './support/shop.ts';

const item = (productId, quantity, unitPrice, lineId = undefined) => ({
  productId,
  quantity,
  unitPrice,
  lineId,
});
const flat = (line, fields = {}) => ({ ...event('order'), orderId: 'o1', ...line, ...on('09'), ...fields });
const whole = (items, fields = {}) => flat({ items }, fields);
const cancel = (productId, quantity, fields = {}) =>
  event('cancel', productId, { orderId: 'o1', quantity, ...on('10'), ...fields });
const rows = (...lines) =>
  `time,type,order_id,sku,qty,price,user_id\n${lines.map((line) => `2026-04-${line}\n`).join('')}`;
const REVENUE = { ranking: 'SALES', period: 'MONTHLY' };

describe('lines', () => {
  test('two products under one eventId and orderId both count, and so do their cancels', async () => {
    const shop = await startShopWithHistory();
    const sales = [flat(item('a', 3, 10), { eventId: 'e' }), flat(item('b', 3, 1), { eventId: 'e' })];
    const returns = ['a', 'b'].map((productId) => cancel(productId, 1, { eventId: 'e' }));
    expect(await shop.send(sales, returns)).toMatchObject({ accepted: 4 });
    const together = { ...returns[0], items: [item('a', 1), item('b', 1)] };
    expect(await shop.send(sales, returns, together)).toMatchObject({ accepted: 0, duplicates: 5 });
    expect(await shop.scores(REVENUE)).toEqual([
      ['a', 20],
      ['b', 2],
    ]);
  });

  test.each(['lineId', 'orderItemId', 'line_item_id', 'optionId'])(
    'sizes told apart by %s add up to one order',
    async (name) => {
      const shop = await startShopWithHistory();
      const sizes = [
        flat(item('a', 1, 10), { [name]: 1, eventId: 'e' }),
        flat(item('a', 2, 40), { [name]: 2, eventId: 'e' }),
      ];
      expect(await shop.send(sizes, sizes, { ...sizes[0], eventId: 'other' })).toMatchObject({
        accepted: 2,
        duplicates: 3,
      });
      expect(await shop.signalsOf('a')).toEqual({ orders: 1, buyers: 1, units: 3, revenue: 90 });
      await shop.send(cancel('a', undefined, { [name]: 2 }));
      expect(await shop.signalsOf('a')).toMatchObject({ units: 1, revenue: 10 });
    },
  );

  test('a flat event that differs from its line is rejected, and counts once it has a lineId', async () => {
    const shop = await startShopWithHistory();
    const second = flat(item('a', 2, 40));
    await shop.send(flat(item('a', 1, 10)));
    for (const _ of [1, 2]) expect((await shop.send(second)).rejected[0].reason).toMatch(/lineId.*items/);
    expect(await shop.send({ ...second, lineId: 'large' })).toMatchObject({ accepted: 1 });
    expect(await shop.send(flat(item('a', 1, 10)))).toMatchObject({ duplicates: 1 });
    expect(await shop.scores(REVENUE)).toEqual([['a', 90]]);
  });

  test("an edit stands at the line's own time, and a retry of the first statement does not undo it", async () => {
    const shop = await startShopWithHistory();
    const first = whole([item('a', 1, 10), item('b', 1, 5), item('c', 1, 1)], { eventId: 'o1' });
    await shop.send(first, cancel('a', 1));
    expect(
      await shop.send(whole([item('a', 3), item('b', 0)], { eventId: 'o1', ...on('10') })),
    ).toMatchObject({ accepted: 1 });
    expect(await shop.send(first)).toMatchObject({ duplicates: 1 });
    expect(await shop.scores({ ranking: 'SALES', date: '2026-04-09' })).toEqual([
      ['a', 20],
      ['c', 1],
    ]);
  });

  test('updatedAt decides between edits, whichever way they arrive', async () => {
    const shop = await startShopWithHistory();
    const arrivals = [
      [1, 2, 3],
      [3, 2, 1],
      [2, 3, 1],
      [1, 3, 2],
    ];
    for (const versions of arrivals) {
      const id = versions.join('');
      const version = (n) =>
        whole([item(id, n, 10)], { orderId: id, updatedAt: on(`0${n}`).occurredAt, ...on(`0${n}`) });
      await shop.send(versions.map(version));
      expect(await shop.signalsOf(id, { period: 'DAILY', date: '2026-04-01' })).toMatchObject({
        revenue: 30,
      });
    }
  });

  test('a later file edits a line, unless its updatedAt is older', async () => {
    const shop = await startShopWithHistory();
    await shop.importRows(rows('09,order,1,MUG,1,10,'));
    expect(await shop.importRows(rows('09,order,1,MUG,3,10,', '09,order,1,JUG,1,15,'))).toMatchObject({
      accepted: 2,
    });
    expect(await shop.scores(REVENUE)).toEqual([
      ['MUG', 30],
      ['JUG', 15],
    ]);
    const dated = (day, quantity) =>
      `time,type,order_id,sku,qty,price,updated_at\n2026-04-09,order,1,MUG,${quantity},10,2026-04-${day}`;
    await shop.importRows(dated('10', 5));
    expect(await shop.importRows(dated('09', 4))).toMatchObject({ duplicates: 1 });
    const log = [whole([item('POT', 1, 7)]), whole([item('POT', 2, 7)], on('10'))];
    await shop.importRows(log.map((each) => JSON.stringify(each)).join('\n'));
    expect(await shop.scores(REVENUE)).toEqual([
      ['MUG', 50],
      ['JUG', 15],
      ['POT', 14],
    ]);
  });

  test('a file with no line ids is the same goods as live events that have them, in either order', async () => {
    const shop = await startShopWithHistory();
    const live = (orderId) => [
      flat(item('a', 1, 10, 's'), { orderId }),
      flat(item('a', 1, 10, 'm'), { orderId }),
    ];
    await shop.send(live('1'));
    await shop.importRows(rows('09,order,1,a,2,10,', '09,order,2,a,2,10,'));
    await shop.send(live('2'));
    expect(await shop.signalsOf('a')).toMatchObject({ orders: 2, units: 4 });
  });

  test('quantities count to three decimals', async () => {
    const shop = await startShopWithHistory();
    await shop.send(
      whole([item('cheese', 0.5, 30), item('bread', 2, 4), item('salt', 0.3, 1), item('oil', 0.1236, 1000)]),
    );
    await shop.send(cancel('salt', 0.1), cancel('salt', '0.2'));
    expect(await shop.scores({ ...REVENUE, algorithm: 'units' })).toEqual([
      ['bread', 2],
      ['cheese', 0.5],
      ['oil', 0.124],
    ]);
    expect(await shop.scores(REVENUE)).toEqual([
      ['oil', 124],
      ['cheese', 15],
      ['bread', 8],
    ]);
  });

  test('a nightly export keeps a few copies of a line, and a line takes a bounded number of events', async () => {
    const shop = await startShopWithHistory();
    for (let night = 0; night < 8; night++) await shop.importRows(rows('09,order,1,a,1,10,u'));
    const { rows: stored } = await queryOn(
      shop,
      'select json_array_length(statements) as count from order_lines',
    );
    expect(stored).toEqual([{ count: 5 }]);
    const { accepted, rejected } = await shop.send(
      Array.from({ length: 1001 }, (_, n) => flat(item('b', 1, 1, n))),
    );
    expect([accepted, rejected[0].reason]).toEqual([1000, expect.stringContaining('1000 events')]);
  });
});

describe('a return that several routes report', () => {
  const sale = flat(item('a', 3, 100), { userId: 'u' });
  const segment = (shop) =>
    shop.call('POST', '/api/v1/webhooks/segment', {
      key: INGEST_KEY,
      body: {
        messageId: 'm',
        event: 'Order Refunded',
        timestamp: on('10', '01:00').occurredAt,
        properties: { order_id: 'o1', products: [{ product_id: 'a', quantity: 1 }] },
      },
    });
  const REPORTS = {
    live: (shop) => shop.send(cancel('a', 1)),
    'live with no order': (shop) => shop.send(cancel('a', 1, { orderId: undefined, userId: 'u' })),
    segment,
    file: (shop) => shop.importRows(rows('09 10:00,order,o1,a,3,100,u', '10 12:00,order,o1,a,-1,100,u')),
    'credit note': (shop) => shop.importRows(rows('10 12:00,order,C7,a,-1,100,u')),
  };
  const pairs = [
    ['live', 'file'],
    ['live', 'credit note'],
    ['live with no order', 'file'],
    ['live with no order', 'credit note'],
    ['segment', 'live'],
  ];

  test.each([...pairs, ...pairs.map((pair) => pair.toReversed())])(
    'counts once: %s, then %s',
    async (...names) => {
      const shop = await startShopWithHistory();
      // A newer order, which a return with no order would otherwise take from.
      await shop.send(sale, flat(item('a', 1, 1), { orderId: 'o2', userId: 'u', ...on('09', '20:00') }));
      for (const name of names) await REPORTS[name](shop);
      const namesOrder = names.some((name) => !/no order|credit/.test(name));
      expect(await shop.signalsOf('a')).toMatchObject({ units: 3, revenue: namesOrder ? 201 : 300 });
    },
  );

  test('is matched one for one, and only on the same day and quantity', async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('a', 20, 1), { userId: 'u' }), cancel('a', 1), cancel('a', 1));
    const returns = ['10 01:00,cancel,o1,a,1,,', '10 02:00,cancel,o1,a,1,,', '10 03:00,cancel,o1,a,1,,'];
    const summary = await shop.importRows(
      rows(...returns, '09 23:59,cancel,o1,a,1,,', '10 04:00,cancel,o1,a,2,,'),
    );
    expect(summary).toMatchObject({ accepted: 3, duplicates: 2 });
    expect(await shop.signalsOf('a')).toMatchObject({ units: 14 });
    await shop.undo(summary.importId);
    expect(await shop.signalsOf('a')).toMatchObject({ units: 18 });
  });
});

describe('undo', () => {
  test('lets the live events count that the import had shadowed, as they were sent', async () => {
    const shop = await startShopWithHistory();
    const file = `event_id,time,type,order_id,sku,qty,price,user_id
v,2026-04-01 10:00,view,,a,,,
w,2026-04-09 10:00,view,,a,,,u
l,2026-04-01 10:00,like,,a,,,u
o,2026-04-01 10:00,order,o1,a,3,100,u
p,2026-04-01 10:00,order,o2,a,1,999,u
c,2026-04-02 10:00,cancel,o1,a,1,,u`;
    const { importId } = await shop.importRows(file);
    const live = [
      { ...event('view', 'a', on('09')), eventId: 'v' },
      event('view', 'a', { userId: 'u', ...on('09', '10:30') }),
      { ...event('like', 'a', { userId: 'u', ...on('09') }), eventId: 'l' },
      flat(item('a', 3, 100), { eventId: 'o', userId: 'u' }),
      cancel('a', 1, { eventId: 'c' }),
      flat(item('a', 1, 9), { orderId: 'o2', userId: 'u' }),
    ];
    expect(await shop.send(live)).toMatchObject({ accepted: 0, duplicates: 5 });

    await shop.undo(importId);
    const earned = { views: 2, viewers: 2, likes: 1, orders: 2, buyers: 1, units: 3, revenue: 209 };
    expect(await shop.signalsOf('a', { period: 'DAILY', date: '2026-04-09' })).toEqual(earned);
    expect(await shop.send(live)).toMatchObject({ accepted: 0, rejected: [] });
    expect(await shop.signalsOf('a')).toEqual(earned);
  });

  test('takes back an edit, and matches a return with no order again', async () => {
    const shop = await startShopWithHistory();
    await shop.send(flat(item('a', 2, 10), { userId: 'u' }));
    const { importId } = await shop.importRows(
      rows('09 10:00,order,o1,a,5,10,u', '09 12:00,order,o2,a,1,7,u'),
    );
    await shop.send(cancel('a', 1, { orderId: undefined, userId: 'u' }));
    expect(await shop.signalsOf('a')).toMatchObject({ revenue: 50 });
    await shop.undo(importId);
    expect(await shop.signalsOf('a')).toMatchObject({ revenue: 10 });
  });

  test('parts the variants that an import had listed', async () => {
    const shop = await startShopWithHistory();
    const all = (sku) => [
      ...['view', 'like'].map((type) => event(type, sku, { userId: 'u' })),
      flat(item(sku, 1, 5), { userId: 'u' }),
    ];
    await shop.send(all('s'));
    const { importId } = await shop.importCatalogue('id,variants\ncoat,s|m');
    await shop.send(all('m'));
    const once = { views: 1, viewers: 1, likes: 1, orders: 1, buyers: 1 };
    expect(await shop.signalsOf('coat')).toEqual({ ...once, units: 2, revenue: 10 });
    await shop.undo(importId);
    const each = { ...once, units: 1, revenue: 5 };
    expect(await Promise.all(['coat', 's', 'm'].map((id) => shop.signalsOf(id)))).toEqual([{}, each, each]);
    expect(await shop.send(event('view', 'm', { userId: 'u' }))).toMatchObject({ duplicates: 1 });
  });
});

describe('currencies', () => {
  const coat = flat(item('coat', 1, 200), { currency: 'usd' });
  const pin = flat(item('pin', 1, 900), { orderId: 'o2', currency: 'JPY' });

  test("the first that an order names is the shop's, and another is rejected with advice", async () => {
    const shop = await startShopWithHistory();
    const { rejected } = await shop.send(pin, coat, event('view', 'coat', { currency: 'EUR' }));
    expect(rejected).toEqual([
      { index: 1, reason: expect.stringMatching(/in USD.*is JPY.*"exchangeRates": {"USD"/) },
    ]);
    await expect.poll(async () => (await shop.get('/facets')).currency).toBe('JPY');
  });

  test.each([{ currency: 'USD' }, {}])(
    'one with a rate is converted, and a new rate edits nothing: %o',
    async (own) => {
      const shop = await startShopWithHistory({ config: { ...own, exchangeRates: { JPY: 0.0065 } } });
      expect(await shop.send(pin, coat)).toMatchObject({ accepted: 2 });
      shop.ledger.config.exchangeRates.JPY = 0.007;
      const file = 'time,type,order_id,sku,price,currency\n2026-04-09,order,o2,pin,900,JPY';
      expect(await shop.importRows(file)).toMatchObject({ duplicates: 1 });
      expect(await shop.scores(REVENUE)).toEqual([
        ['coat', 200],
        ['pin', 5.85],
      ]);
    },
  );

  test('one that only an undone import had named is forgotten', async () => {
    const shop = await startShopWithHistory();
    await shop.undo(
      (await shop.importRows('time,type,sku,price,currency\n2026-04-09,order,pin,900,JPY')).importId,
    );
    expect(await shop.send(coat)).toMatchObject({ accepted: 1 });
  });
});

test.each(['in one request', 'between reads', 'after they were summed'])(
  '200 orders of 1e12 that are cancelled %s leave 19.99 as it is',
  async (when) => {
    const shop = await startShopWithHistory();
    const ids = Array.from({ length: 200 }, (_, index) => `huge-${index}`);
    const orders = [
      flat(item('a', 1, 19.99)),
      ...ids.map((orderId) => flat(item('a', 1, 1e12), { orderId })),
    ];
    const cancels = ids.map((orderId) => event('cancel', undefined, { orderId }));
    const queries = [REVENUE, { ...REVENUE, period: 'WEEKLY' }, { algorithm: 'linear', date: '2026-04-10' }];
    const scores = () => Promise.all(queries.map(async (query) => (await shop.scores(query))[0]?.[1]));
    await scores();
    if (when === 'in one request') await shop.send(orders, cancels);
    else {
      await shop.send(orders);
      expect((await scores())[0]).toBeGreaterThanOrEqual(2e14);
      if (when === 'after they were summed') await foldLog(shop.ledger);
      for (const half of [cancels.slice(0, 100), cancels.slice(100)]) await shop.send(half);
    }
    expect(await scores()).toEqual([19.99, 19.99, 1.3993]);
    expect(await shop.scores({ ranking: 'SALES', date: '2026-04-09' })).toEqual([['a', 19.99]]);
    expect(await shop.signalsOf('a')).toMatchObject({ revenue: 19.99 });
    await foldLog(shop.ledger);
    expect(await differencesIn(shop)).toEqual([]);
  },
);
