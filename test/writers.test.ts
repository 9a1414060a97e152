// A writer remembers shoppers and marks, and sends statements without waiting. Neither may change what counts.
import { expect, test } from 'vitest';
import { queryOn } from './support/faults.ts';
import { event, startShop } from './support/shop.ts';

const roles = ['ingest'];
const view = (userId, productId = 'a', fields = {}) => event('view', productId, { userId, ...fields });
const at = (time) => ({ occurredAt: `2026-04-10T${time}:00+09:00` });

test('a repeat view is known whichever server took the first, for new shoppers and on new days', async () => {
  const one = await startShop({ roles });
  const other = await startShop({ roles, environment: one.environment });
  const counted = async (shop, ...events) => (await shop.send(events)).accepted;
  expect(await counted(one, view('first'))).toBe(1);
  expect(await counted(one, view('later'), view('first'))).toBe(1);
  expect(await counted(one, view('later'), view('later', 'b'))).toBe(1);
  expect(await counted(other, view('later', 'b'), view('later', 'c'), view('last'))).toBe(2);
  expect(await counted(one, view('later', 'c'), view('last'), view('last', 'b'))).toBe(1);

  for (const shop of [one, other]) shop.setNow('2026-04-11T09:00:00+09:00');
  expect(await counted(one, view('first'))).toBe(1);
  expect(await counted(one, view('first'), view('first', 'a', at('15:00')))).toBe(0);
  expect(await counted(other, view('first'), view('first', 'b'))).toBe(1);
  expect(await counted(one, view('first', 'c'))).toBe(1);
  expect(await counted(one, view('first', 'b'), view('first', 'c'))).toBe(0);
});

test("a server's memory of a shopper undoes neither another's news nor its erasure", async () => {
  const one = await startShop({ roles });
  const other = await startShop({ environment: one.environment });
  const keys = async () => (await queryOn(one, 'select key, first_seen_ms, seen_day from shopper_keys')).rows;
  await one.send(view('u', 'a', at('15:00')));
  await other.send(event('like', 'a', { userId: 'u', ...at('10:00') }));
  await one.send(view('u', 'a', at('12:00')));
  expect(await keys()).toEqual([
    { key: 2, first_seen_ms: Date.parse(at('10:00').occurredAt), seen_day: null },
  ]);

  await other.admin('DELETE', '/shoppers/u');
  expect(await one.send(view('u', 'a', at('15:00')))).toMatchObject({ accepted: 1 });
  expect(await keys()).toMatchObject([{ key: 3 }]);
});

test.each(['visit_marks', 'order_lines'])(
  'a value that %s refuses rejects its event alone, and its shopper is not remembered',
  async (table) => {
    const shop = await startShop({ roles });
    const check = { visit_marks: 'mark < 1024', order_lines: "sku <> 'bad'" }[table];
    await queryOn(shop, `alter table ${table} add check (${check})`);
    const order = (productId, userId) => event('order', productId, { userId, unitPrice: 1 });
    const bad = table === 'order_lines' ? order('bad', 'refused') : event('cart', 'a', { userId: 'refused' });
    expect(await shop.send(view('u'), order('a', 'u'), bad, view('v'))).toMatchObject({
      accepted: 3,
      rejected: [{ index: 2, reason: 'PostgreSQL refused the event with code 23514' }],
    });
    expect(await shop.send(view('refused'), view('v'))).toMatchObject({ accepted: 1, duplicates: 1 });
    const { rows } = await queryOn(shop, 'select id from shopper_keys order by key');
    expect(rows.map(({ id }) => id)).toEqual(['u:u', 'u:v', 'u:refused']);
  },
);

test('a batch that takes several statements counts each event once', async () => {
  const shop = await startShop({ roles });
  const events = Array.from({ length: 4500 }, (_, index) => view(`u${index}`));
  expect(await shop.send(events, events)).toMatchObject({ accepted: 4500, duplicates: 4500 });
  const repeats = events.map(({ userId }) => view(userId));
  expect(await shop.send(events, repeats)).toMatchObject({ accepted: 0, duplicates: 9000 });
  expect((await queryOn(shop, 'select count(*) from event_ids')).rows).toEqual([{ count: 9000 }]);
});
