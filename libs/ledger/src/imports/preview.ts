import { Changes, eventIdentity, type ShopEvent } from '@bestboard/ranking';
import { eventKey, KeySet } from '../counting/key-set.ts';
import { loadLookups } from '../counting/lookups.ts';
import { loadOrdersFor, type Outcome, placeOrder } from '../counting/sales.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';

/** No stored import has this id. */
const DRY_RUN_ID = -1;

/**
 * What `recordEvents` would say, as far as can be told without writing: known ids and order lines,
 * and missing prices. Repeat views and cancels with nothing to take depend on what is written first.
 */
export async function previewEvents(
  { db, calendar }: Ledger,
  events: readonly ShopEvent[],
): Promise<Outcome[]> {
  const keys = events.map((event) => eventKey(eventIdentity(event)));
  const seen = await db.transaction().execute(async (trx) => {
    await setUpWriter(trx);
    return KeySet.load(trx, 'event_ids', keys);
  });
  const orders = events.filter((event) => event.type === 'order');
  const lookups = await loadLookups(db, orders, calendar);
  const neverSaved = { trx: db, seq: 0, changes: new Changes(), eventCount: 0, changesCatalogue: false };
  const book = await loadOrdersFor(neverSaved, orders, lookups);
  return events.map((event, index) => {
    const key = keys[index] as string;
    if (seen.has(key)) return 'duplicate';
    return event.type === 'order' ? placeOrder(book, event, key, lookups, DRY_RUN_ID) : 'accepted';
  });
}
