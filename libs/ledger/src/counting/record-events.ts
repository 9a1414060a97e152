import {
  Changes,
  eventIdentity,
  forEachAmount,
  getOrAdd,
  type ProductEvent,
  type ShopEvent,
  shopperKey,
} from '@bestboard/ranking';
import { recordActivity } from '../experiments/activity.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { eventKey, KeySet, markKey, markProductPart, markShopperPart } from './key-set.ts';
import { type Lookups, loadLookups } from './lookups.ts';
import { cancelOrder, loadOrdersFor, type Outcome, placeOrder } from './sales.ts';
import { VoteBook } from './vote-book.ts';

export interface RecordOptions {
  /** Marks every row as this import's, so that it is kept for good and can be undone. */
  importId?: number;
}

const isVote = (event: ShopEvent): event is ProductEvent => event.type === 'like' || event.type === 'unlike';

/** For each view or cart by a known shopper, the key under which it counts once an hour. */
function markKeys(ledger: Ledger, events: readonly ShopEvent[], lookups: Lookups): (string | undefined)[] {
  if (ledger.config.events.countRepeatViews) return [];
  const shopperParts = new Map<string, string>();
  const productParts = { view: new Map<string, string>(), cart: new Map<string, string>() };
  return events.map((event) => {
    const shopper = shopperKey(event);
    if ((event.type !== 'view' && event.type !== 'cart') || shopper === '') return undefined;
    const { type, productId, occurredAtMs } = event;
    return markKey(
      ledger.calendar.startOf('hour', occurredAtMs),
      getOrAdd(shopperParts, shopper, () => markShopperPart(shopper)),
      getOrAdd(productParts[type], productId, () => markProductPart(type, lookups.productOf(productId))),
    );
  });
}

async function keepForUndo({ trx, changes }: Write, importId: number, rowless: Changes): Promise<void> {
  const slices = rowless.slices();
  if (slices.length === 0) return;
  await trx
    .insertInto('imported_changes')
    .values({ import_id: importId, slices: JSON.stringify(slices) })
    .execute();
  for (const { signal, startMs, cell, amounts } of slices) {
    forEachAmount(amounts, (productId, amount) =>
      changes.add(signal, { productId, occurredAtMs: startMs, cell }, amount),
    );
  }
}

/** Counts a batch in the order given, all or nothing. Once it resolves, the accepted events are durable. */
export function recordEvents(
  ledger: Ledger,
  events: readonly ShopEvent[],
  options: RecordOptions = {},
): Promise<Outcome[]> {
  const importId = options.importId ?? null;
  const keys = events.map((event) => eventKey(eventIdentity(event)));

  return write(ledger, async (current) => {
    const { trx } = current;
    const lookups = await loadLookups(trx, events, ledger.calendar);
    // Not awaited at once: PostgreSQL looks the ids up while the marks are worked out here.
    const loadingSeen = KeySet.load(trx, 'event_ids', keys);
    await Promise.race([loadingSeen, new Promise(setImmediate)]);
    const marks = markKeys(ledger, events, lookups);
    const seen = await loadingSeen;
    const marked = await KeySet.load(
      trx,
      'view_marks',
      marks.filter((mark) => mark !== undefined),
    );
    const pairs = events
      .filter(isVote)
      .map((event) => ({ shopper: shopperKey(event), productId: lookups.productOf(event.productId) }));
    const votes = (await VoteBook.load(current, pairs)).retract();
    const orders = (await loadOrdersFor(current, events, lookups)).retract();
    const rowless = importId === null ? current.changes : new Changes();

    const count = (event: ShopEvent, key: string, mark: string | undefined): Outcome => {
      if (event.type === 'order') return placeOrder(orders, event, key, lookups, importId);
      if (event.type === 'cancel') return cancelOrder(orders, event, lookups);
      const { type, occurredAtMs } = event;
      const placement = {
        productId: lookups.productOf(event.productId),
        occurredAtMs,
        cell: lookups.cellOf(event),
      };
      if (type === 'view' || type === 'cart') {
        if (mark && marked.has(mark)) return 'duplicate';
        if (mark) marked.add(mark);
        rowless.add(type === 'view' ? 'views' : 'carts', placement, 1);
      } else {
        const shopper = shopperKey(event);
        if (shopper === '') rowless.add('likes', placement, type === 'like' ? 1 : -1);
        else votes.cast({ shopper, liked: type === 'like', importId: importId ?? 0, ...placement });
      }
      return 'accepted';
    };
    const outcomes = events.map((event, index) => {
      const key = keys[index] as string;
      if (seen.has(key)) return 'duplicate';
      const outcome = count(event, key, marks[index]);
      // A rejected event is forgotten, so that it can be sent again, mended, with its id.
      if (typeof outcome === 'string') seen.add(key);
      return outcome;
    });

    await seen.save(trx, ledger.clock(), importId);
    await marked.save(trx, ledger.clock(), importId);
    await votes.save();
    await orders.save(importId);
    await recordActivity(trx, events, outcomes, importId);
    if (importId !== null) await keepForUndo(current, importId, rowless);
    current.eventCount = outcomes.filter((outcome) => outcome === 'accepted').length;
    return outcomes;
  });
}
