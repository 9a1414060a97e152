import { type CancelEvent, groupBy, InputError, MAX_EVENTS_PER_SALE, orInputError } from '@bestboard/ranking';
import { sql } from 'kysely';
import { recordEvents } from '../counting/record-events.ts';
import { anyOf, given } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { rateOf } from '../orders/currency.ts';
import { cancelsFor, type RatedRefund, type Refund } from './judge.ts';
import { readOrdersSold } from './orders-sold.ts';

/** Keeps refunds for `settleRefunds`. Gives the reason for each that was refused. */
export async function noteRefunds(
  ledger: Ledger,
  refunds: readonly Refund[],
): Promise<Map<Refund, InputError>> {
  const refusals = new Map<Refund, InputError>();
  if (refunds.length === 0) return refusals;
  await write(ledger, async (current) => {
    const rated = refunds.flatMap((refund): RatedRefund[] => {
      const { cancel, amount, currency } = refund;
      const rate = amount && currency ? orInputError(() => rateOf(current, currency)) : undefined;
      if (rate instanceof InputError) {
        refusals.set(refund, rate);
        return [];
      }
      // Erasing a shopper does not search here.
      const { userId, sessionId, gender, age, ...unnamed } = cancel;
      return [{ ...refund, cancel: unnamed, rate }];
    });
    await sql`
      insert into refunds (order_id, event_id, refund)
      select order_id, event_id, refund::jsonb from ${given(rated, {
        order_id: ['id', ({ cancel }) => cancel.orderId],
        event_id: ['id', ({ cancel }) => cancel.eventId],
        refund: ['text', (refund) => JSON.stringify(refund)],
      })} on conflict do nothing
    `.execute(current.trx);
  });
  return refusals;
}

/** The cancels that these refunds stand for, by their orders as they are stored. */
export async function findCancelsFor(
  ledger: Ledger,
  refunds: readonly RatedRefund[],
): Promise<CancelEvent[]> {
  const byOrder = groupBy(refunds, ({ cancel }) => cancel.orderId);
  const orders = await readOrdersSold(ledger, [...byOrder.keys()]);
  return [...byOrder].flatMap(([orderId, own]) =>
    cancelsFor(own.slice(0, MAX_EVENTS_PER_SALE), orders.get(orderId)),
  );
}

/**
 * Takes off the goods that these orders' refunds stand for. Call it after storing an order or a refund: whichever of
 * the two is stored later then sees the other, and a cancel that is recorded again is a duplicate.
 */
export async function settleRefunds(ledger: Ledger, orderIds: readonly string[]): Promise<void> {
  if (orderIds.length === 0) return;
  const { rows } = await sql<{ refund: string }>`
    select refund::text from refunds where order_id = ${anyOf(orderIds)} order by arrival
  `.execute(ledger.db);
  const cancels = await findCancelsFor(
    ledger,
    rows.map((row) => JSON.parse(row.refund)),
  );
  if (cancels.length > 0) await recordEvents(ledger, cancels);
}
