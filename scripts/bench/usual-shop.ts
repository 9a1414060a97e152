// The load that every system gets: a month of history, then live events and reads.
import { MINUTE_MS } from '@bestboard/ranking';
import { scoped } from '../load/cleanup.ts';
import type { ShopApi } from '../load/shop-api.ts';
import { drawReads } from '../load/workload.ts';
import { type BenchShop, createBenchShop, type StoppedShop } from './bench-shop.ts';
import { createFeed, type Sender } from './feed.ts';
import { bodyOf, daysBefore, HISTORY_CONNECTIONS, pastEvents, sendAll } from './ingest.ts';
import { EVE_MS, plantMarkers } from './midnight.ts';
import { type Batch, codesOf } from './plain-sum.ts';
import type { Plan, SideBySideOptions } from './plan.ts';
import { type Postgres, type Snapshot, startStores } from './stores.ts';

const PAST_EVENTS = 1_000_000;
const EVENTS_PER_REQUEST = 250;
/** It ends early enough to be loaded before the clock is set to the eve of midnight. */
export const HISTORY = daysBefore(EVE_MS - 15 * MINUTE_MS, 30);
/** Longer than the pause between rounds of upkeep. */
const UPKEEP_SECONDS = 6;

/** A running system, bestboard or baseline, that holds the history. */
export interface Subject extends Pick<BenchShop, 'api' | 'step' | 'settle' | 'nowMs'> {
  /** Waits until, by its own account, every board shows what it has accepted. */
  caughtUp(): Promise<void>;
  live: Sender;
  flood: Sender;
  readPaths: string[];
}

export function createUsualLoad(plan: Plan) {
  const pastCount = plan.scaled(PAST_EVENTS);
  const past = Array.from(pastEvents(plan, pastCount, HISTORY), ({ events, span }) => ({
    body: bodyOf(events),
    codes: codesOf(events),
    ...span,
  }));
  const live = createFeed({ ...plan, seed: 2 }, 'live', EVENTS_PER_REQUEST);
  const flood = createFeed({ ...plan, seed: 3 }, 'flood', plan.batch);
  const readPaths = drawReads(plan, plan.facets);
  return {
    past,
    pastCount,
    sendPast: ({ api, step }: Pick<Subject, 'api' | 'step'>) =>
      step(`send ${pastCount} past events`, () =>
        sendAll(api, past.map(({ body }) => body).values(), HISTORY_CONNECTIONS),
      ),
    /** For a system that holds the history and nothing else. `accepted` grows with all that it takes. */
    aimAt(api: ShopApi) {
      const accepted: Batch[] = [...past];
      return { accepted, live: live(api, accepted), flood: flood(api, accepted), readPaths };
    },
  };
}

export type UsualLoad = ReturnType<typeof createUsualLoad>;

export interface Build {
  label: string;
  release?: string;
}

export const buildsOf = ({ release }: SideBySideOptions): Build[] => [
  { label: 'bestboard' },
  ...(release ? [{ label: 'release', release }] : []),
];

export interface History {
  eventCount: number;
  /** Loads it before the server starts, or through the server. */
  write?(shop: StoppedShop): Promise<unknown>;
  send?(shop: BenchShop): Promise<unknown>;
}

/** Gives a build the catalogue and a history, once. Redis is left out, so every run makes its boards anew. */
export function snapshotShop(
  plan: Plan,
  postgres: Postgres,
  build: Build,
  history: History,
): Promise<Snapshot> {
  return scoped(async () => {
    const stores = await startStores({ postgres });
    const stopped = await createBenchShop(plan, { ...build, stores, startMs: HISTORY.toMs });
    await history.write?.(stopped);
    const shop = await stopped.serve();
    await shop.putCatalogue();
    await history.send?.(shop);
    await plantMarkers(shop, history.eventCount);
    await shop.api.caughtUp();
    await shop.settle(plan.scaled(UPKEEP_SECONDS));
    await shop.stop();
    return stores.snapshot();
  });
}

/** Serves a copy of the snapshot, and waits until the work of starting is done. */
export async function serveSnapshot(plan: Plan, snapshot: Snapshot, build: Build, startMs: number) {
  const stores = await startStores(snapshot);
  const shop = await (await createBenchShop(plan, { ...build, stores, startMs })).serve();
  await shop.api.caughtUp();
  await shop.settle();
  return shop;
}
