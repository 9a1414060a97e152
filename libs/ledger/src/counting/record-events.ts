import {
  Changes,
  eventIdentity,
  forEachAmount,
  type ProductEvent,
  type ShopEvent,
  shopperKey,
} from '@bestboard/ranking';
import { recordActivity } from '../experiments/activity.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { eventKey, KeySet, markKey } from './key-set.ts';
import { loadLookups } from './lookups.ts';
import { cancelOrder, loadOrdersFor, type Outcome, placeOrder } from './sales.ts';
import { VoteBook } from './vote-book.ts';

export interface RecordOptions {
  /** Marks every row as this import's, so that it is kept for good and can be undone. */
  importId?: number;
}

const isVote = (event: ShopEvent): event is ProductEvent => event.type === 'like' || event.type === 'unlike';

/** For a view or cart by a known shopper, the key under which it counts once an hour. */
function markOf(
  { config, calendar }: Ledger,
  event: ShopEvent,
  productOf: (sku: string) => string,
): string | undefined {
  if ((event.type !== 'view' && event.type !== 'cart') || config.events.countRepeatViews) return undefined;
  const shopper = shopperKey(event);
  if (shopper === '') return undefined;
  return markKey(
    shopper,
    `${event.type}\n${calendar.startOf('hour', event.occurredAtMs)}\n${productOf(event.productId)}`,
  );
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
  // Worked out before the lock is taken. Only a variant's mark has to wait for the catalogue.
  const ownMarks = events.map((event) => markOf(ledger, event, (sku) => sku));

  return write(ledger, async (current) => {
    const { trx } = current;
    const lookups = await loadLookups(trx, events, ledger.calendar);
    const marks = events.map((event, index) =>
      'productId' in event && lookups.productOf(event.productId) !== event.productId
        ? markOf(ledger, event, lookups.productOf)
        : ownMarks[index],
    );
    const seen = await KeySet.load(trx, 'event_ids', keys);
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
