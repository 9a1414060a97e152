import type { AdminBoardPage } from '@bestboard/api';
import { DAY_MS, inChunks, MINUTE_MS, type Span } from '@bestboard/ranking';
import { range } from 'd3-array';
import type { ShopApi } from '../load/shop-api.ts';
import { createEvents, PAGE_SIZE, type TestEvent } from '../load/workload.ts';
import type { BenchShop } from './bench-shop.ts';
import { type Batch, checkBoards, codesOf, instant, POINTS_PER_SCORE } from './plain-sum.ts';
import type { Plan } from './plan.ts';

export const TIMED_EVENTS = 1_500_000;
export const HISTORY_CONNECTIONS = 4;
const HISTORY_BATCH = 10_000;

/** The events of the minute before `nowMs`. */
export function recentEvents(plan: Plan, count: number, nowMs: number, series = 'timed'): TestEvent[] {
  return createEvents(plan, series)(count, { fromMs: nowMs - MINUTE_MS, toMs: nowMs });
}

export const bodyOf = (events: TestEvent[]) => Buffer.from(JSON.stringify(events));

/** Sends bodies in order, `connections` at a time. */
export async function sendAll(
  api: ShopApi,
  bodies: IterableIterator<Buffer>,
  connections: number,
): Promise<void> {
  const sender = async () => {
    for (const body of bodies) await api.send(body);
  };
  await Promise.all(range(connections).map(sender));
}

/** Events per second, timed until the last shows on every board. */
export async function timeIngest(
  shop: BenchShop,
  plan: Plan,
  events: TestEvent[],
  name: string,
): Promise<number> {
  const bodies = [...inChunks(events, plan.batch)].map(bodyOf);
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

/** Events that are spread over `span`, in the order of their times, a request's worth at a time. */
export function* pastEvents(plan: Plan, count: number, { fromMs, toMs }: Span) {
  const take = createEvents(plan, 'history');
  const timeOf = (index: number) => fromMs + ((toMs - fromMs) * index) / count;
  for (let at = 0; at < count; at += HISTORY_BATCH) {
    const end = Math.min(at + HISTORY_BATCH, count);
    const span = { fromMs: timeOf(at), toMs: timeOf(end) };
    yield { events: take(end - at, span), span };
  }
}

export function sendHistory(shop: BenchShop, plan: Plan, count: number, span: Span) {
  function* bodies() {
    for (const { events } of pastEvents(plan, count, span)) yield bodyOf(events);
  }
  return shop.step(`send ${count} past events`, async () => {
    await sendAll(shop.api, bodies(), HISTORY_CONNECTIONS);
    await shop.api.caughtUp();
  });
}

/** Throws unless boards with their scores are what `batches` add up to. */
export function checkScores({ api, nowMs }: BenchShop, plan: Plan, batches: Batch[]): Promise<void> {
  return checkBoards(batches, plan.facets, nowMs, async (facets, algorithm) => {
    const query = new URLSearchParams({ ...facets, algorithm, size: String(PAGE_SIZE) });
    const { list } = await api.admin<AdminBoardPage>(`/rankings?${query}`);
    return list.map(({ productId, score }) => [productId, Math.round(score * POINTS_PER_SCORE)]);
  });
}

/** For a shop that holds these recent events and no others. */
export function checkAgainstSum(shop: BenchShop, plan: Plan, events: TestEvent[]): Promise<void> {
  return checkScores(shop, plan, [{ codes: codesOf(events), ...instant(shop.nowMs()) }]);
}
