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

/**
 * Prepares to measure the delay from sending an event to seeing it in the public API. A probe is the only
 * order of a product of its own. All probes tie, and ties go by id, so the newest leads their category.
 */
export async function prepareProbes(
  api: ShopApi,
  seconds: number,
  send: Send = (events) => api.send(events),
) {
  const perSecond = Math.min(PROBES_PER_SECOND, MAX_PROBES / seconds);
  const series = `${PRODUCT_PREFIX}probe-${Date.now()}`;
  const idOf = (index: number) => `${series}-${String(index).padStart(4, '0')}`;
  const ids = range(Math.ceil(perSecond * seconds) + 1).map(idOf);
  await api.putProducts(ids.map((productId) => ({ productId, price: 1000, categories: [CATEGORY] })));

  /** Sends the probes from `first` on. Each gives one sample per watched board. */
  const measure = async (first: number, count: number): Promise<Outcome> => {
    const watches = WATCHED_BOARDS.map((query) => ({ query, dueMsById: new Map<string, number>() }));
    const delaysMs: number[] = [];
    let giveUpAtMs = Number.POSITIVE_INFINITY;

    const watch = async ({ query, dueMsById }: (typeof watches)[number]) => {
      while (
        giveUpAtMs === Number.POSITIVE_INFINITY ||
        (dueMsById.size > 0 && performance.now() < giveUpAtMs)
      ) {
        const page = await api.page(query).catch(() => undefined);
        const listed = page?.list.map((entry) => entry.productId) ?? [];
        // After a long stall, a probe may have been pushed off the page before it was seen there.
        const lastListed = page?.pagination.hasNext ? (listed.at(-1) ?? '') : '';
        for (const [id, dueMs] of dueMsById) {
          if (!listed.includes(id) && id > lastListed) continue;
          delaysMs.push(performance.now() - dueMs);
          dueMsById.delete(id);
        }
        await sleep(LOOK_EVERY_MS);
      }
    };
    const watching = watches.map(watch);
    let sent = 0;
    await onSchedule(perSecond, (count - 0.5) / perSecond, (index, dueMs) => {
      const id = idOf(first + index);
      for (const { dueMsById } of watches) dueMsById.set(id, dueMs);
      sent++;
      return send([{ eventId: id, type: 'order', productId: id, ...SHOPPER }]);
    });
    giveUpAtMs = performance.now() + PATIENCE_MS;
    await Promise.all(watching);

    // One that never showed took at least this long, and must not be left out of the percentiles.
    const unseenMs = watches.flatMap(({ dueMsById }) =>
      [...dueMsById.values()].map((ms) => performance.now() - ms),
    );
    return { perSecond: sent / seconds, errors: unseenMs.length, ...percentiles([...delaysMs, ...unseenMs]) };
  };

  // This warms the watched boards, and shows that events reach this very shop before any load is sent.
  if ((await measure(0, 1)).errors > 0) {
    throw new Error(
      `a trial event did not show at ${api.url} within ${PATIENCE_MS / 1000} s, so no load was sent`,
    );
  }
  return () => measure(1, ids.length - 1);
}
