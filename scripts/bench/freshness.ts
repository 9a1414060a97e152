import { type BenchShop, MIDNIGHT_MS } from './bench-shop.ts';
import { warmUp } from './fresh-rate.ts';
import type { Plan } from './plan.ts';
import { type Trial, tryRate } from './steady.ts';
import type { Subject } from './usual-shop.ts';

const EVENTS_PER_SECOND = 5000;
const SECONDS_BEFORE_MIDNIGHT = 5;
const SECONDS_AFTER_MIDNIGHT = 25;

/** The delay from event to visible while every window moves. The shop's clock must be on the eve of midnight. */
export async function measureFreshness(shop: BenchShop & Subject, plan: Plan): Promise<Trial> {
  const rate = plan.scaled(EVENTS_PER_SECOND);
  const beforeSeconds = plan.scaled(SECONDS_BEFORE_MIDNIGHT);
  await warmUp(shop, plan, rate);
  const trial = await tryRate(shop, plan, rate, beforeSeconds + plan.scaled(SECONDS_AFTER_MIDNIGHT), {
    name: `${rate} events/s across midnight`,
    toTheEnd: true,
    async atStart() {
      if (shop.nowMs() >= MIDNIGHT_MS) throw new Error('midnight came before the shop was ready');
      await shop.setClock(MIDNIGHT_MS - beforeSeconds * 1000);
    },
  });
  const { events, reads, visible } = trial;
  if (events.errors + reads.errors + visible.errors > 0) {
    throw new Error(
      `the freshness figure is void: ${events.errors} posts and ${reads.errors} reads failed, and ${visible.errors} probes never showed`,
    );
  }
  await shop.settle();
  return trial;
}
