import { BOOSTED, inventVisitor, PRODUCTS, respondToList, trafficBetween } from '@bestboard/demo-shop';
import { putProducts, recordEvents } from '@bestboard/ledger';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@bestboard/ranking';
import { expect, test } from 'vitest';
import { idsOf, suspectsOf } from './support/crowds.ts';
import { startShop } from './support/shop.ts';

const isFake = (userId) => /^member-\d/.test(userId);

/** The guests who come for the experiment in the demo's first five minutes: honest, but all new and all at once. */
async function sendCrowd(shop, untilMs) {
  const lists = [];
  for (const algorithm of ['people', 'log', 'linear'])
    lists.push((await shop.scores({ algorithm, size: 8 })).map(([productId]) => productId));
  const visits = idsOf('guest', 1800).flatMap((id, index) =>
    respondToList(inventVisitor(id), lists[index % 3], untilMs - Math.floor((5 * MINUTE_MS * index) / 1800)),
  );
  await recordEvents(shop.ledger, visits);
}

test.each(['2026-04-10T03:00:30+09:00', '2026-07-21T10:20:00+09:00', '2027-01-02T20:45:00+09:00'])(
  'at %s the cheat is near the top, is the first suspect, and drops when its ring is excluded',
  async (now) => {
    const nowMs = Date.parse(now);
    const shop = await startShop({ now });
    await putProducts(
      shop.ledger,
      PRODUCTS.map(({ listing }) => listing),
    );
    const traffic = trafficBetween(nowMs - 2 * DAY_MS, nowMs);
    await recordEvents(shop.ledger, traffic);
    const rankOfCheat = async () => (await shop.admin('GET', `/products/${BOOSTED.productId}/explain`)).rank;
    expect(await rankOfCheat()).toBeLessThanOrEqual(5);
    expect((await suspectsOf(shop)).list[0].productId).toBe(BOOSTED.productId);

    await sendCrowd(shop, nowMs);
    const [first] = (await suspectsOf(shop)).list;
    expect(first.productId).toBe(BOOSTED.productId);
    expect(first.reasons.map(({ code }) => code)).toEqual(
      expect.arrayContaining(['newcomers', 'soon-cancelled']),
    );
    const windowFromMs = Math.floor(nowMs / HOUR_MS - 23) * HOUR_MS;
    const ring = new Set(
      traffic
        .filter((each) => isFake(each.userId) && each.type === 'view' && each.occurredAtMs >= windowFromMs)
        .map(({ userId }) => userId),
    );
    expect(first.shoppers.filter((id) => !ring.has(id))).toEqual([]);
    expect(first.shoppers.length).toBeGreaterThan(0.98 * ring.size);

    await shop.admin('POST', '/exclusions', { shoppers: first.shoppers });
    await expect.poll(rankOfCheat).toBeGreaterThan(10);
  },
);
