import { setTimeout as delay } from 'node:timers/promises';
import type { AdminBoardPage, ExclusionReply } from '@bestboard/api';
import { DAY_MS, HOUR_MS } from '@bestboard/ranking';
import { max, range } from 'd3-array';
import { secondsOf, until } from '../load/timing.ts';
import { createEvents, priceOf, productId, profileOf } from '../load/workload.ts';
import { type BenchShop, START_MS } from './bench-shop.ts';
import type { Plan } from './plan.ts';

const RING_SIZE = 200;
const EVENTS_PER_REQUEST = 250;
const PAUSE_MS = 250;

/** On every day, so that no part of the journal can be passed over, and in every audience. */
function ringEvents(shoppers: string[], product: number, days: number) {
  return range(days).flatMap((day) =>
    shoppers.flatMap((userId, index) =>
      ['view', 'like', 'order'].map((type) => ({
        eventId: `${userId}-${day}`,
        type,
        userId,
        productId: productId(product),
        unitPrice: priceOf(product),
        occurredAt: START_MS - day * DAY_MS - HOUR_MS / 2,
        ...profileOf(index),
      })),
    ),
  );
}

/** The bytes of the tables that grow with each event, indexes included, over the events in the journal. */
export async function measureBytesPerEvent({ query }: BenchShop): Promise<Record<string, number>> {
  const rows = await query<{ name: string; bytes: number }>(`
    select name, pg_total_relation_size(name::regclass)::float8 / (select sum(fact_count) from journal) as bytes
    from unnest('{journal, shopper_keys, visit_marks, event_ids, votes, order_lines, totals}'::text[]) as name`);
  return Object.fromEntries(rows.map(({ name, bytes }) => [name, bytes]));
}

/** Plants a ring among the stored events and takes it out, while about 1,000 events a second go on arriving. */
export async function measureExclusion(shop: BenchShop, plan: Plan, days: number) {
  const { api } = shop;
  const shoppers = range(RING_SIZE).map((index) => `ring-${index}`);
  const product = plan.products - 1;
  const events = ringEvents(shoppers, product, days);
  for (const half of [events.slice(0, events.length / 2), events.slice(events.length / 2)])
    await api.send(half);
  await api.caughtUp();
  await shop.settle();
  const isListed = async () => {
    const { list } = await api.admin<AdminBoardPage>('/rankings?period=MONTHLY&algorithm=count&size=200');
    return list.some((entry) => entry.productId === productId(product));
  };
  if (!(await isListed())) throw new Error('the ring did not lift its product');

  const nextEvents = createEvents({ ...plan, seed: 3 }, 'meanwhile');
  const postSeconds: number[] = [];
  let isOver = false;
  const sending = (async () => {
    for (; !isOver; await delay(PAUSE_MS))
      postSeconds.push(await secondsOf(() => api.send(nextEvents(EVENTS_PER_REQUEST))));
  })();
  const dryRunSeconds = await shop.step('dry run', () => api.admin('/exclusions?dryRun=true', { shoppers }));
  const shownSeconds = await shop.step('exclude, until every board shows it', async () => {
    await api.admin('/exclusions', { shoppers });
    await until('the exclusion is applied', async () => {
      const { list } = await api.admin<{ list: ExclusionReply[] }>('/exclusions');
      return list[0]?.state === 'applied';
    });
    isOver = true;
    await sending;
    await api.caughtUp();
  });
  if (await isListed()) throw new Error('the exclusion left its product on the board');
  const erase = () =>
    api.call('/api/v1/admin/shoppers/history-0-1', {
      method: 'DELETE',
      headers: { authorization: `Bearer ${api.keys.admin}` },
    });
  const erasureSeconds = await secondsOf(erase);
  return { dryRunSeconds, shownSeconds, longestPostSeconds: max(postSeconds), erasureSeconds };
}
