import { setTimeout as sleep } from 'node:timers/promises';
import { PERIODS } from '@bestboard/ranking';
import { range } from 'd3-array';
import type { ShopApi } from './shop-api.ts';
import { type Outcome, onSchedule, percentiles } from './timing.ts';
import { PRODUCT_PREFIX, ROOT_CATEGORY } from './workload.ts';

const CATEGORY = `${ROOT_CATEGORY}/probes`;
const SHOPPER = { gender: 'F', age: 'THIRTIES' };
const MAX_PROBES = 600;
const PROBES_PER_SECOND = 5;
const LOOK_EVERY_MS = 50;
const PATIENCE_MS = 30_000;

/** Both pipelines and every period, for everyone and for one audience. */
const WATCHED_BOARDS = ['POPULARITY', 'SALES'].flatMap((ranking, turn) =>
  PERIODS.map((period, index) => ({
    ranking,
    period,
    category: CATEGORY,
    ...((index + turn) % 2 && SHOPPER),
  })),
);

export type Send = (events: object[]) => Promise<unknown>;

/** Watches the public API for the probes with these ids, which go out in this order. Each gives a sample per board. */
function watchFor(api: ShopApi, ids: string[]) {
  const watches = WATCHED_BOARDS.map((query) => ({ query, dueMsById: new Map<string, number>() }));
  const delaysMs: number[] = [];
  let sent = 0;
  let giveUpAtMs: number | undefined;

  const look = async ({ query, dueMsById }: (typeof watches)[number]) => {
    const page = await api.page(query).catch(() => undefined);
    const listed = page?.list.map((entry) => entry.productId) ?? [];
    // After a long stall, a probe may have been pushed off the page before it was seen there.
    const lastListed = page?.pagination.hasNext ? (listed.at(-1) ?? '') : '';
    for (const [id, dueMs] of dueMsById) {
      if (!listed.includes(id) && id > lastListed) continue;
      delaysMs.push(performance.now() - dueMs);
      dueMsById.delete(id);
    }
  };
  const watching = watches.map(async (watch) => {
    while (giveUpAtMs === undefined || (watch.dueMsById.size > 0 && performance.now() < giveUpAtMs)) {
      if (watch.dueMsById.size > 0) await look(watch);
      await sleep(LOOK_EVERY_MS);
    }
  });
  const unseenMs = () =>
    watches.flatMap(({ dueMsById }) => [...dueMsById.values()].map((dueMs) => performance.now() - dueMs));

  return {
    /** The next probe, for the caller to send. It is timed from `dueMs`. */
    next(dueMs: number) {
      const id = ids[sent++] as string;
      for (const { dueMsById } of watches) dueMsById.set(id, dueMs);
      return { eventId: id, type: 'order', productId: id, ...SHOPPER };
    },
    /** The share of all samples, those to come included, that are already known to take `limitMs` or more. */
    lateShare: (limitMs: number) =>
      [...delaysMs, ...unseenMs()].filter((ms) => ms >= limitMs).length / (ids.length * watches.length),
    async finish(patienceMs = PATIENCE_MS): Promise<Omit<Outcome, 'perSecond'>> {
      giveUpAtMs = performance.now() + patienceMs;
      await Promise.all(watching);
      // One that never showed took at least this long, and must not be left out of the percentiles.
      return { errors: unseenMs().length, ...percentiles([...delaysMs, ...unseenMs()]) };
    },
  };
}

/**
 * Prepares `count` probes of the delay from sending an event to seeing it in the public API. A probe is the only
 * order of a product of its own. All probes tie, and ties go by id, so the newest leads their category.
 */
export async function stockProbes(api: ShopApi, count: number, send: Send = (events) => api.send(events)) {
  const series = `${PRODUCT_PREFIX}probe-${Date.now()}`;
  const ids = range(count + 1).map((index) => `${series}-${String(index).padStart(4, '0')}`);
  await api.putProducts(ids.map((productId) => ({ productId, price: 1000, categories: [CATEGORY] })));

  // This warms the watched boards, and shows that events reach this very shop before any load is sent.
  const trial = watchFor(api, ids.slice(0, 1));
  await send([trial.next(performance.now())]).catch(() => {});
  if ((await trial.finish()).errors > 0) {
    throw new Error(
      `a trial event did not show at ${api.url} within ${PATIENCE_MS / 1000} s, so no load was sent`,
    );
  }
  return () => watchFor(api, ids.slice(1));
}

/** Probes that go out on a schedule of their own, for `seconds`. */
export async function prepareProbes(
  api: ShopApi,
  seconds: number,
  send: Send = (events) => api.send(events),
) {
  const perSecond = Math.min(PROBES_PER_SECOND, MAX_PROBES / seconds);
  const count = Math.ceil(perSecond * seconds);
  const startWatch = await stockProbes(api, count, send);
  return async (): Promise<Outcome> => {
    const watch = startWatch();
    await onSchedule(perSecond, (count - 0.5) / perSecond, (_, dueMs) => send([watch.next(dueMs)]));
    return { perSecond: count / seconds, ...(await watch.finish()) };
  };
}
