import { SLOT_MS } from '@bestboard/ranking';
import { eventStream, readStream, startK6 } from '../load/k6.ts';
import type { Outcome } from '../load/timing.ts';
import { prepareProbes } from '../load/visibility.ts';
import { drawReads } from '../load/workload.ts';
import { type BenchShop, MIDNIGHT_MS, START_MS } from './bench-shop.ts';
import { daysBefore, sendHistory } from './ingest.ts';
import type { Plan } from './plan.ts';

const EVENTS_PER_SECOND = 5000;
const READS_PER_SECOND = 500;
const EVENTS_PER_REQUEST = 100;
const HISTORY_EVENTS = 200_000;
const SECONDS_BEFORE_MIDNIGHT = 10;
const SECONDS_AFTER_MIDNIGHT = 30;

/** Goes to the day's last five minutes, so that the next move of any window is midnight's. */
export async function approachMidnight(shop: BenchShop): Promise<void> {
  await shop.setClock(MIDNIGHT_MS - SLOT_MS);
  await shop.step('move to 23:55', shop.windowsMoved);
  await shop.settle();
}

export async function measureFreshness(shop: BenchShop, plan: Plan) {
  // So that every window has something to lose at midnight.
  await sendHistory(shop, plan, plan.scaled(HISTORY_EVENTS), daysBefore(START_MS, 31));
  const beforeSeconds = plan.scaled(SECONDS_BEFORE_MIDNIGHT);
  const seconds = beforeSeconds + plan.scaled(SECONDS_AFTER_MIDNIGHT);
  await approachMidnight(shop);
  const probe = await prepareProbes(shop.api, seconds);
  const loadEnded = await startK6(shop.api, [
    eventStream(plan, plan.scaled(EVENTS_PER_SECOND), seconds, plan.scaled(EVENTS_PER_REQUEST)),
    readStream(drawReads(plan, plan.facets), plan.scaled(READS_PER_SECOND), seconds),
  ]);
  await shop.setClock(MIDNIGHT_MS - beforeSeconds * 1000);
  let outcomes: Outcome[] = [];
  await shop.step('freshness across midnight', async () => {
    outcomes = [await probe(), ...(await loadEnded())];
  });
  await shop.step("the rest of midnight's move", shop.windowsMoved);
  const [visible, events, reads] = outcomes as [Outcome, Outcome, Outcome];
  return { visible, events, reads };
}
