import { setTimeout as delay } from 'node:timers/promises';
import type { Query, SentEvent } from '@bestboard/testkit';
import { DAY_MS, FRONT_PAGE, WHOLE_PAGE } from './boards.ts';
import type { Client } from './client.ts';
import { Violation } from './patience.ts';

const PAUSE_MS = 20;
const STILL_PRODUCTS = 60;

/** No traffic touches these, so their board must read the same at every moment: anything else is half built. */
export const stillProducts = Array.from({ length: STILL_PRODUCTS }, (_, index) => ({
  productId: `still-${index}`,
  categories: ['still'],
}));

/** The first product has the most views, spread over several days' buckets. */
export const stillEvents = (nowMs: number): SentEvent[] =>
  stillProducts.flatMap(({ productId }, index) =>
    Array.from({ length: STILL_PRODUCTS - index }, (_, view) => ({
      eventId: `still-${view}`,
      type: 'view' as const,
      // Not anonymous, or an exclusion could take it.
      userId: `still-${view}`,
      productId,
      occurredAt: nowMs - ((view + index) % 5) * DAY_MS,
    })),
  );

/** Reads boards without pause, as shoppers do, until `signal` aborts. Throws at a wrong reply. */
export async function browse(
  client: Client,
  boards: Query[],
  tally: Reads,
  signal: AbortSignal,
): Promise<void> {
  const still: Query = { ...FRONT_PAGE, period: 'WEEKLY', category: ['still'] };
  for (let turn = 0; !signal.aborted; turn++) {
    const query = turn % 2 ? (boards[(turn >> 1) % boards.length] as Query) : still;
    // A new page size each time gets past the servers' memory, to Redis.
    const size = query === still && turn % 4 ? STILL_PRODUCTS + (turn % (WHOLE_PAGE - STILL_PRODUCTS)) : 100;
    const page = await client.read(query, size).catch((error) => {
      if (error instanceof Violation) throw error;
    });
    tally[page ? (page.stale ? 'stale' : 'fresh') : 'failed']++;
    const ids = page?.list.map((entry) => entry.productId).join();
    if (page && query === still && ids !== stillProducts.map((product) => product.productId).join())
      throw new Violation(`a half-built board was served: ${ids}`);
    await delay(PAUSE_MS);
  }
}

export interface Reads {
  fresh: number;
  stale: number;
  failed: number;
}
