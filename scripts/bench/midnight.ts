// Tells from outside that windows have moved. Each period has a marker: a product that is on every first page, for
// orders in the window's oldest bucket alone.
import { PERIODS, SLOT_MS } from '@bestboard/ranking';
import { groups, range } from 'd3-array';
import pLimit from 'p-limit';
import { until } from '../load/timing.ts';
import { CATEGORIES, type Facets, GROUPS, PRODUCT_PREFIX, pagePath } from '../load/workload.ts';
import { type BenchShop, MIDNIGHT_MS } from './bench-shop.ts';
import { windowStartMs } from './plain-sum.ts';
import { findReaders, READS_AT_ONCE, readWhenReady } from './warm.ts';

/** The day's last five minutes begin, so the next move of any window is midnight's. */
export const EVE_MS = MIDNIGHT_MS - SLOT_MS;
/** That puts a marker in about 30th place of the fullest board. */
const EVENTS_PER_MARKER_ORDER = 2000;
const MARKER_PRICE = 200_000;
const LOOK_EVERY_MS = 250;

const markerOf = (period: string) => `${PRODUCT_PREFIX}marker-${period}`;

/** For a shop with `eventCount` events in its month. */
export async function plantMarkers({ api }: BenchShop, eventCount: number): Promise<void> {
  await api.putProducts(PERIODS.map((period) => ({ productId: markerOf(period), categories: CATEGORIES })));
  const ordersPerGroup = 1 + Math.ceil(eventCount / EVENTS_PER_MARKER_ORDER / GROUPS.length);
  for (const period of PERIODS)
    for (const profile of GROUPS) {
      const order = { type: 'order', productId: markerOf(period), unitPrice: MARKER_PRICE, ...profile };
      const occurredAt = windowStartMs(period, EVE_MS);
      const idOf = (index: number) => [period, profile.gender, profile.age, index].join('-');
      await api.send(range(ordersPerGroup).map((index) => ({ ...order, occurredAt, eventId: idOf(index) })));
    }
}

/** Brings on midnight in a shop with no traffic, and gives the seconds until every board is served without its marker. */
export async function timeMidnight(shop: BenchShop, facets: Facets[]): Promise<number> {
  const readers = await findReaders(shop.api);
  const boards = readers.flatMap((userId) => facets.map((query) => ({ userId, query })));
  type Board = (typeof boards)[number];
  const inTurn = pLimit(READS_AT_ONCE);
  const showsMarker = async ({ query, userId }: Board) =>
    (await inTurn(() => readWhenReady(shop.api, pagePath(query), userId))).includes(markerOf(query.period));
  const moved = (board: Board) =>
    until('every window has moved', async () => !(await showsMarker(board)), LOOK_EVERY_MS);

  if ((await Promise.all(boards.map(showsMarker))).includes(false))
    throw new Error("a board lacks its marker before midnight, so midnight's move cannot be timed");
  await shop.settle();
  const windows = groups(boards, ({ userId, query }) =>
    [userId, query.period, query.gender, query.age].join(),
  );
  await shop.setClock(MIDNIGHT_MS);
  const seconds = await shop.step("midnight's move", () =>
    Promise.all(
      windows.map(async ([, [first, ...others]]) => {
        // Polling all of a window's boards meanwhile would take the processor from the move.
        await moved(first as Board);
        await Promise.all(others.map(moved));
      }),
    ),
  );
  await shop.settle();
  return seconds;
}
