import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openShop } from '@bestboard/cli';
import { foldLog, SLOTS_KEPT_MS } from '@bestboard/ledger';
import {
  type Changes,
  cellOf,
  countSale,
  floorTo,
  HOUR_MS,
  NOBODY,
  QUANTITY_STEPS,
  type Span,
} from '@bestboard/ranking';
import { range } from 'd3-array';
import { write } from '../../libs/ledger/src/log/write.ts';
import { createActions, priceOf, productId, profileOf, type Workload } from '../load/workload.ts';
import type { StoppedShop } from './bench-shop.ts';
import { timeStep } from './cpu.ts';

const EVENTS_PER_ENTRY = 1_000_000;

/**
 * Stores the totals that ingesting `count` events over `span` would leave, by writing their sums to the log.
 * It leaves out their ids, the journal, marks, likes and order lines, which no board is made from.
 */
export async function loadSummed(
  { environment, nowMs, pids }: StoppedShop,
  workload: Workload,
  count: number,
  span: Span,
) {
  const nextAction = createActions(workload);
  const ids = range(workload.products).map(productId);
  const byTheHourUntilMs = floorTo(span.toMs - SLOTS_KEPT_MS, HOUR_MS);

  const add = (changes: Changes, index: number) => {
    const { type, product, shopper } = nextAction();
    const { gender = 'ALL', age = 'ALL' } = profileOf(shopper) ?? {};
    const atMs = span.fromMs + ((span.toMs - span.fromMs) * index) / count;
    const occurredAtMs = atMs < byTheHourUntilMs ? floorTo(atMs, HOUR_MS) : atMs;
    const placement = { productId: ids[product] as string, occurredAtMs, cell: cellOf(gender, age) };
    if (type === 'view') changes.add('viewers', placement, 1);
    if (type !== 'order') return changes.add(type === 'view' ? 'views' : 'likes', placement, 1);
    const left = { quantityLeft: QUANTITY_STEPS, revenueLeft: 1000 * priceOf(product) };
    countSale(
      [{ ...placement, ...left, sku: placement.productId, user: NOBODY, session: NOBODY }],
      1,
      changes,
    );
  };

  const { ledger, close } = await openShop({ environment, clock: nowMs });
  await timeStep(`load the sums of ${count} past events`, pids, async () => {
    for (let from = 0; from < count; from += EVENTS_PER_ENTRY) {
      await write(ledger, async ({ changes }) => {
        for (let index = from; index < Math.min(from + EVENTS_PER_ENTRY, count); index++) add(changes, index);
      });
      await foldLog(ledger);
    }
  }).finally(close);
}

/** The same for another release, by its own copy of this file, since only that knows its stored format. */
export async function loadSummedBy(release: string, ...[shop, ...rest]: Parameters<typeof loadSummed>) {
  const itsOwn = (path: string) => import(pathToFileURL(join(release, path)).href);
  const cli: { openShop: typeof openShop } = await itsOwn('services/cli/src/index.ts');
  const history = await itsOwn('scripts/bench/summed-history.ts');
  // Release 0.1.0 expects an open ledger.
  const { ledger, close } = await cli.openShop({ environment: shop.environment, clock: shop.nowMs });
  await history.loadSummed({ ...shop, ledger }, ...rest).finally(close);
}
