import { experimentListSchema, experimentReportSchema } from '@bestboard/api';
import { prune } from '@bestboard/ledger';
import { DAY_MS } from '@bestboard/ranking';
import { expect, test } from 'vitest';
import { order, START_MS, startExperiment, startSplitShop } from './support/experiment.ts';
import { queryOn } from './support/faults.ts';
import { ADMIN_KEY, event, runCli } from './support/shop.ts';

const NOBODY = [0, 0, 0, 0];

const rowsOf = async (shop, query) => (await queryOn(shop, query)).rows;

test('orders and views count from the first list on, and orders net of cancels', async () => {
  const shop = await startExperiment();
  const [early, buyer, returner] = [1, 2, 3].map(() => ({ userId: shop.idIn('log') }));
  const guest = { sessionId: shop.idIn('count') };
  await shop.send(order('before', early), event('view', 'a', early));
  shop.setNow(START_MS + 1000);
  for (const shopper of [early, buyer, returner, guest, {}]) await shop.visit(shopper);

  shop.setNow(START_MS + 2000);
  const view = event('view', 'a', buyer);
  await shop.send(order('o1', buyer, 3), order('o2', buyer), order('o3', returner), order('o4', guest));
  await shop.send(
    order('o5', { userId: 'never saw a list' }),
    order('o6', {}),
    view,
    event('view', 'b', buyer),
  );
  await shop.send(view, event('cart', 'a', buyer));
  shop.setNow(START_MS + 3000);
  await shop.visit(buyer);
  expect(await shop.figures()).toEqual({ count: [1, 1, 10, 0], log: [3, 2, 50, 2] });

  await shop.send(
    event('cancel', 'p', { orderId: 'o1', quantity: 1 }),
    event('cancel', undefined, { orderId: 'o3' }),
  );
  expect(await shop.figures()).toEqual({ count: [1, 1, 10, 0], log: [3, 1, 30, 2] });
});

test('a guest who logs in is one shopper, counted apart if the variant changes', async () => {
  const shop = await startExperiment();
  const pair = (variant) => ({ sessionId: shop.idIn('count'), userId: shop.idIn(variant) });
  const [byEvent, byRequest, byOrder, switched] = ['log', 'count', 'log', 'log'].map(pair);
  for (const { sessionId } of [byEvent, byRequest, byOrder, switched]) await shop.visit({ sessionId });
  shop.setNow(START_MS + 1000);
  await shop.visit(byRequest);
  await shop.visit(switched);
  await shop.send(event('like', 'p', byEvent), order('o1', byOrder));
  await shop.send([byEvent, byRequest, switched].map(({ userId }, n) => order(`later-${n}`, { userId })));
  expect(await shop.figures()).toEqual({ count: [3, 3, 30, 0], log: NOBODY });
  expect((await shop.report()).mixedShoppers).toBe(1);
});

test('the better variant wins, by API and in the terminal, until the split turns out skewed', async () => {
  const shop = await startExperiment();
  const arrive = async (variant, shoppers, buyers) => {
    const userIds = Array.from({ length: shoppers }, () => shop.idIn(variant));
    for (const userId of userIds) await shop.visit({ userId });
    if (buyers > 0) await shop.send(userIds.slice(0, buyers).map((userId) => order(userId, { userId })));
  };
  expect((await shop.report()).verdict).toBe('insufficient-data');
  await arrive('count', 200, 40);
  await arrive('log', 200, 120);
  const report = await shop.report();
  expect(experimentReportSchema.parse(report)).toEqual(report);
  expect(report).toMatchObject({ verdict: 'winner', winner: 'log', control: 'count' });
  expect(report.variants[1].conversion.difference.estimate).toBeCloseTo(0.4);

  expect(JSON.parse((await runCli(shop.environment, 'experiment', '--json')).stdout).data).toEqual(report);
  const { stdout } = await runCli(shop.environment, 'experiment', 'POPULARITY');
  expect(stdout).toMatch(/conversion +20\.00% +60\.00%/);
  expect(stdout).toContain('winner: log wins: 60% of its shoppers bought, against 20% with count');

  await arrive('count', 80, 0);
  expect(await shop.report()).toMatchObject({ verdict: 'invalid', winner: null });
});

test('erasure takes a user and their sessions out, and leaves others who used those', async () => {
  const shop = await startExperiment();
  const [userId, sessionId, other] = [1, 2, 3].map(() => shop.idIn('log'));
  await shop.visit({ sessionId });
  await shop.send(event('view', 'a', { userId, sessionId }), order('o1', { userId }));
  shop.setNow(START_MS + 1000);
  await shop.visit({ userId: other, sessionId });
  await shop.send(event('view', 'a', { userId: other, sessionId }));
  expect((await shop.figures()).log).toEqual([2, 1, 10, 2]);

  // The second server still holds this exposure in memory when the first erases the user.
  const replica = await startSplitShop({ environment: shop.environment });
  await replica.visit({ userId });
  await shop.admin('DELETE', `/shoppers/${encodeURIComponent(userId)}`);
  await replica.stop();
  expect((await shop.figures()).log).toEqual([1, 0, 0, 1]);
  expect(await rowsOf(shop, 'select id from shopper_keys')).toEqual([{ id: `u:${other}` }]);
});

test('a finished experiment takes no later orders, and stays readable once its shoppers are deleted', async () => {
  const shop = await startExperiment();
  const shopper = { userId: shop.idIn('log') };
  await shop.visit(shopper);
  await shop.send(order('o1', shopper, 2), event('view', 'a', shopper));
  await shop.split({ log: 100 });
  expect((await shop.report()).status).toBe('finished');

  shop.setNow(START_MS + 29 * DAY_MS);
  await prune(shop.ledger);
  await shop.send(
    order('o2', shopper),
    event('view', 'a', { userId: 'later' }),
    event('cancel', 'p', { orderId: 'o1', quantity: 1 }),
  );
  const report = await shop.report();
  expect(await shop.figures()).toEqual({ count: NOBODY, log: [1, 1, 10, 1] });
  expect(await rowsOf(shop, 'select from experiment_exposures')).toHaveLength(1);

  shop.setNow(START_MS + 31 * DAY_MS);
  await prune(shop.ledger);
  expect(await rowsOf(shop, 'select from experiment_exposures')).toEqual([]);
  expect(await shop.report(report.id)).toEqual(report);
  expect(experimentListSchema.parse(await shop.admin('GET', '/experiments')).list).toMatchObject([
    { id: report.id },
  ]);
});

test('an experiment that is left on ends after 90 days', async () => {
  const shop = await startExperiment();
  const { id } = await shop.report();
  shop.setNow(START_MS + 91 * DAY_MS);
  await prune(shop.ledger);
  expect((await shop.report(id)).status).toBe('finished');
});

test('a ranking with no experiment says so, and a wrong request names its fault', async () => {
  const shop = await startSplitShop();
  expect(experimentReportSchema.parse(await shop.report())).toMatchObject({ status: 'none', variants: [] });
  const statusOf = async (path) =>
    (await shop.call('GET', `/api/v1/admin/experiments/${path}`, { key: ADMIN_KEY })).status;
  const paths = ['POPULAR', 'a%00', 'SALES?id=x', 'SALES?id=7'];
  expect(await Promise.all(paths.map(statusOf))).toEqual([400, 400, 400, 404]);
  expect((await shop.call('GET', '/api/v1/admin/experiments')).status).toBe(401);
});
