import type { AdminBoardPage } from '@bestboard/api';
import { DAY_MS, inChunks, MINUTE_MS, type Span } from '@bestboard/ranking';
import { range } from 'd3-array';
import type { ShopApi } from '../load/shop-api.ts';
import { createEvents, PAGE_SIZE, type TestEvent } from '../load/workload.ts';
import type { BenchShop } from './bench-shop.ts';
import { checkBoards, POINTS_PER_SCORE } from './plain-sum.ts';
import type { Plan } from './plan.ts';

export const TIMED_EVENTS = 1_500_000;
const HISTORY_BATCH = 10_000;

/** The events of the minute before `nowMs`. */
export function recentEvents(plan: Plan, count: number, nowMs: number, series = 'timed'): TestEvent[] {
  return createEvents(plan, series)(count, { fromMs: nowMs - MINUTE_MS, toMs: nowMs });
}

export const bodyOf = (events: TestEvent[]) => Buffer.from(JSON.stringify(events));
export const bodiesOf = (events: TestEvent[], batch: number) => [...inChunks(events, batch)].map(bodyOf);

/** Sends bodies in order until they or the time run out, and tells how many events that was. */
export async function sendAll(
  api: ShopApi,
  bodies: IterableIterator<Buffer>,
  connections: number,
  maxSeconds = Number.POSITIVE_INFINITY,
): Promise<number> {
  const endMs = performance.now() + maxSeconds * 1000;
  let count = 0;
  const sender = async () => {
    for (let next = bodies.next(); !next.done; next = bodies.next()) {
      const accepted = await api.send(next.value);
      count += accepted;
      if (performance.now() > endMs) return;
    }
  };
  await Promise.all(range(connections).map(sender));
  return count;
}

/** Events per second, timed until the last shows on every board. */
export async function timeIngest(
  shop: BenchShop,
  plan: Plan,
  events: TestEvent[],
  name: string,
): Promise<number> {
  const bodies = bodiesOf(events, plan.batch);
  const seconds = await shop.step(name, async () => {
    await sendAll(shop.api, bodies.values(), plan.connections);
    await shop.api.caughtUp();
  });
  return events.length / seconds;
}

export const daysBefore = (nowMs: number, days: number): Span => ({
  fromMs: nowMs - days * DAY_MS,
  toMs: nowMs,
});

/** Sends events that are spread over `span`, in the order of their times. */
export function sendHistory(shop: BenchShop, plan: Plan, count: number, { fromMs, toMs }: Span) {
  const take = createEvents(plan, 'history');
  const timeOf = (index: number) => fromMs + ((toMs - fromMs) * index) / count;
  function* bodies() {
    for (let at = 0; at < count; at += HISTORY_BATCH) {
      const end = Math.min(at + HISTORY_BATCH, count);
      yield bodyOf(take(end - at, { fromMs: timeOf(at), toMs: timeOf(end) }));
    }
  }
  return shop.step(`send ${count} past events`, async () => {
    await sendAll(shop.api, bodies(), 4);
    await shop.api.caughtUp();
  });
}

/** For a shop that holds these events and no others. */
export function checkAgainstSum({ api }: BenchShop, plan: Plan, events: TestEvent[]): Promise<void> {
  return checkBoards(events, plan.facets, async (facets, algorithm) => {
    const query = new URLSearchParams({ ...facets, algorithm, size: String(PAGE_SIZE) });
    const { list } = await api.admin<AdminBoardPage>(`/rankings?${query}`);
    return list.map(({ productId, score }) => [productId, Math.round(score * POINTS_PER_SCORE)]);
  });
}
