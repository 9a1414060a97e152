import { groupBy, NOBODY, type Shopper, shopperOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import { write } from '../log/write.ts';
import { StandIns } from './stand-ins.ts';

/**
 * A hosted checkout knows its buyers under ids of its own, which the storefront never sees. What both know is a
 * `reference`, such as a cart's token. Whichever side tells of it first, the second ties the buyer to the session.
 */
export interface Checkout {
  reference: string;
  /** The storefront's session. */
  sessionId?: string | undefined;
  /** As the order names them. */
  buyer?: Shopper | undefined;
}

/** The first word on each half of a checkout stands. */
export async function noteCheckouts(ledger: Ledger, checkouts: readonly Checkout[]): Promise<void> {
  if (checkouts.length === 0) return;
  await write(ledger, async (current) => {
    const shoppers = checkouts.flatMap(({ sessionId, buyer }) => [{ sessionId }, buyer ?? {}]);
    const standIns = await StandIns.load(current, shoppers);
    const keyOf = (shopper: Shopper = {}) => {
      const key = shopperOf(standIns.actorOf(shopper, undefined, false));
      return key === NOBODY ? null : key;
    };
    const rows = given([...groupBy(checkouts, ({ reference }) => reference)], {
      reference: ['id', ([reference]) => reference],
      session_key: [
        'bigint',
        ([, own]) => keyOf({ sessionId: own.find((each) => each.sessionId)?.sessionId }),
      ],
      buyer_key: ['bigint', ([, own]) => keyOf(own.find((each) => each.buyer)?.buyer)],
    });
    standIns.save();
    await sql`
      insert into checkouts select *, ${ledger.clock()}::bigint from ${rows}
      on conflict (reference) do update set
        session_key = coalesce(checkouts.session_key, excluded.session_key),
        buyer_key = coalesce(checkouts.buyer_key, excluded.buyer_key)
      where (checkouts.session_key is null and excluded.session_key is not null)
        or (checkouts.buyer_key is null and excluded.buyer_key is not null)
    `.execute(current.trx);
  });
}
