// What the shop in store.sql was told. Both make-store.ts and the upgrade's test send parts of it.

export const UPGRADE_MS = Date.parse('2026-04-10T15:30:00+09:00');

const on = (day, time = '10:00') => ({ occurredAt: `2026-04-${day}T${time}:00+09:00` });
const item = (productId, quantity, unitPrice) => ({ productId, quantity, unitPrice });

export const LIVE_EVENTS = [
  { type: 'view', productId: 'mug', userId: 'ann', ...on('02') },
  { type: 'view', productId: 'mug', userId: 'ann', ...on('02', '12:00') },
  { type: 'view', productId: 'mug', sessionId: 'guest', gender: 'M', age: 25, ...on('10', '15:05') },
  { type: 'view', productId: 'coat-s', ...on('09') },
  { type: 'view', productId: 'late-size', ...on('03') },
  { type: 'cart', productId: '가방', userId: 'ann', ...on('10', '14:00') },
  { type: 'like', productId: 'mug', userId: 'ann', ...on('03') },
  { type: 'like', productId: 'jug', userId: 'bob', ...on('03') },
  { type: 'unlike', productId: 'jug', userId: 'bob', ...on('04') },
  { type: 'like', productId: 'jug', ...on('04') },
  { type: 'like', productId: 'coat', userId: 'leaver', ...on('04') },
  { type: 'order', orderId: 'o1', userId: 'ann', sessionId: 'phone', ...item('mug', 3, 100), ...on('05') },
  { type: 'order', orderId: 'o2', userId: 'ann', ...item('mug', 1, 19.99), ...on('05', '11:00') },
  { type: 'order', orderId: 'o3', items: [item('coat-s', 1, 80), item('coat-m', 2, 85)], ...on('06') },
  { type: 'order', orderId: 'o4', userId: 'bob', ...item('jug', 2, 15), ...on('07') },
  { type: 'order', orderId: 'o5', userId: 'bob', ...item('jug', 5, 15), ...on('08') },
  { type: 'order', orderId: 'o6', userId: 'undefined', ...item('가방', 1, 7), ...on('08') },
  { type: 'order', orderId: 'o7', userId: 'undefined', ...item('가방', 1, 7), ...on('08') },
  { type: 'order', ...item('jug', 4, 1), ...on('08') },
  { type: 'order', userId: 'leaver', ...item('jug', 1, 2), ...on('08', '11:00') },
  { type: 'cancel', orderId: 'o1', productId: 'mug', quantity: 1, ...on('07') },
  { type: 'cancel', orderId: 'o3', productId: 'coat-m', ...on('07') },
  { type: 'cancel', orderId: 'o4', ...on('08') },
  { type: 'cancel', userId: 'bob', productId: 'jug', quantity: 2, ...on('09') },
  { type: 'cancel', orderId: 'not-yet', productId: 'mug', quantity: 1, ...on('09') },
].map((event, index) => ({ eventId: `live-${index}`, ...event }));

export const EVENTS_FILE = `time,type,sku,user_id,order_id,qty,price,name
2026-04-01 09:00,view,pot,cat,,,,Pot
2026-04-01 09:00,view,pot,,,,,
2026-04-01 09:00,view,late-size,,,,,
2026-04-01 09:10,cart,pot,,,,,
2026-04-01 09:20,like,pot,,,,,
2026-04-01 09:20,like,pot,cat,,,,
2026-04-04 09:20,unlike,mug,ann,,,,
2026-04-01 09:30,order,pot,cat,f1,3,20,
2026-04-02 09:30,order,pot,cat,C1,-1,20,
`;

export const BOARDS = [
  { period: 'HOURLY' },
  { period: 'DAILY' },
  { period: 'DAILY', date: '2026-04-05' },
  { period: 'HOURLY', date: '2026-04-02T12' },
  { period: 'WEEKLY', gender: 'F' },
  { period: 'MONTHLY' },
  { period: 'MONTHLY', age: 'TWENTIES' },
  { period: 'MONTHLY', category: 'kitchen' },
].flatMap((facets) => [
  { ...facets, payload: '{"weights": {"views": 1, "carts": 1, "likes": 1, "orders": 1, "logRevenue": 1}}' },
  { ...facets, ranking: 'SALES', algorithm: 'units' },
]);

const OLD_SIGNALS = ['views', 'carts', 'likes', 'orders', 'units', 'revenue', 'logRevenue'];

/** All that a user can read of the shop, as format 1 knew it. */
export async function readShop(shop) {
  const boards = [];
  for (const query of BOARDS) {
    const { list } = await shop.scored(query);
    boards.push(
      list.map(({ productId, score, previousRank, product, signals }) =>
        [productId, product?.name, score, previousRank, ...OLD_SIGNALS.map((name) => signals[name])].join(
          ' ',
        ),
      ),
    );
  }
  const experiments = [];
  for (const { id } of (await shop.admin('GET', '/experiments')).list) {
    const { status, variants, mixedShoppers } = await shop.admin('GET', `/experiments/POPULARITY?id=${id}`);
    const figures = variants.map((each) => [
      each.name,
      each.shoppers,
      each.converted,
      each.revenue,
      each.views,
    ]);
    experiments.push({ id, status, mixedShoppers, figures });
  }
  return {
    boards,
    experiments,
    pins: await shop.admin('GET', '/pins'),
    rejects: await shop.admin('GET', '/rejects'),
  };
}
