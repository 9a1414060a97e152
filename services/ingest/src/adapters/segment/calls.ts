// Segment's e-commerce spec, version 2: https://segment.com/docs/connections/spec/ecommerce/v2/
import type { EventReceipt } from '@bestboard/api';
import { type Checkout, type Identity, identify, type Ledger, noteCheckouts } from '@bestboard/ledger';
import {
  createEventReader,
  foldName,
  InputError,
  idSchema,
  isObject,
  orInputError,
  type TypeMeaning,
  validate,
} from '@bestboard/ranking';
import { mapInTurns } from '@bestboard/runtime';
import { z } from 'zod';
import { parseEventBody, withinEntryLimit } from '../../http/event-body.ts';
import { IGNORED, STORED } from '../../intake.ts';
import { checkoutsNamed, idOrNone } from '../references.ts';
import type { Signing } from '../signature.ts';
import { noProductId, optional, optionalId, productIdOf, productSchema } from './fields.ts';
import { readIdentity } from './identities.ts';
import { readOrder } from './orders.ts';
import { readCancel } from './refunds.ts';
import { Sales } from './sales.ts';

export const SEGMENT_SIGNING: Signing = {
  header: 'X-Signature',
  algorithm: 'sha1',
  encoding: 'hex',
  variable: 'BESTBOARD_SEGMENT_SECRET',
};

type Meaning = TypeMeaning | 'cancel whole order';

/** With version 1's names, which put the verb first. */
const MEANINGS: Record<string, Meaning> = {
  'Product Viewed': 'view',
  'Viewed Product': 'view',
  'Product Added': 'cart',
  'Added Product': 'cart',
  'Wishlist Product Added to Cart': 'cart',
  'Product Added to Wishlist': 'like',
  'Product Removed from Wishlist': 'unlike',
  'Order Completed': 'order',
  'Completed Order': 'order',
  'Order Refunded': 'cancel',
  'Refunded Order': 'cancel',
  'Order Cancelled': 'cancel whole order',
  'Order Canceled': 'cancel whole order',
};

const callSchema = z.object({
  messageId: idSchema,
  userId: optionalId,
  anonymousId: optionalId,
  timestamp: optional(z.string()),
});
const productCallSchema = z.object({ properties: productSchema });

/** Context and traits are free-form, so an odd one costs only itself. */
const membersOf = (value: unknown) => (isObject(value) ? value : {});

function readDetails(
  call: unknown,
  meaning: Exclude<Meaning, 'ignore'>,
  timestamp: unknown,
): object | undefined {
  if (meaning === 'order') return readOrder(call, timestamp);
  if (meaning === 'cancel' || meaning === 'cancel whole order') return readCancel(call, meaning !== 'cancel');
  const productId = productIdOf(validate(productCallSchema, call).properties);
  if (productId === undefined) throw noProductId();
  return { type: meaning, productId };
}

function readTrackCall(
  call: Record<string, unknown>,
  meaning: Exclude<Meaning, 'ignore'>,
): object | undefined {
  const { messageId: eventId, userId, anonymousId: sessionId, timestamp } = validate(callSchema, call);
  const details = readDetails(call, meaning, timestamp);
  const { traits, userAgent, isBot = membersOf(call.properties).isBot } = membersOf(call.context);
  const { gender, age } = membersOf(traits);
  return (
    details && {
      eventId,
      occurredAt: timestamp,
      userId,
      sessionId,
      gender,
      age,
      userAgent,
      isBot,
      ...details,
    }
  );
}

/** A call that is ignored may still tell which session a cart or an order came from. */
function checkoutsIn({ anonymousId, properties }: Record<string, unknown>): Checkout[] {
  const { cart_id, cart_token, checkout_id, checkout_token, order_id } = membersOf(properties);
  const sessionId = idOrNone(anonymousId);
  const names = { cart: [cart_id, cart_token], checkout: [checkout_id, checkout_token], order: [order_id] };
  return sessionId === undefined ? [] : checkoutsNamed(names, { sessionId });
}

/** Any other call may name an order from a session that is not the buyer's, as a refund by the staff does. */
const ON_THE_WAY_TO_AN_ORDER =
  /cart|checkout|payment|productadded|addedproduct|ordercompleted|completedorder/;

/** Reads one call, a list of calls or `{batch: [...]}`, and stores them. `take` gets what is an event, or stands for one. */
export function createSegmentReader(ledger: Ledger, take: (raws: unknown[]) => Promise<EventReceipt>) {
  const readEvent = createEventReader(ledger.config.events, ledger.calendar);
  const names = Object.entries({ ...MEANINGS, ...ledger.config.events.typeNames });
  const meanings = new Map(names.map(([name, meaning]) => [foldName(name), meaning]));

  return async (bytes: Uint8Array) => {
    const sales = new Sales(ledger, readEvent);
    const identities: Identity[] = [];
    const checkouts: Checkout[] = [];
    const readCall = (call: unknown): unknown => {
      if (call instanceof InputError) return call;
      if (!isObject(call) || (call.type ?? call.event) === undefined)
        throw new InputError('a Segment call is a JSON object with a type');
      if (call.type === 'identify' || call.type === 'alias') {
        const identity = readIdentity(call, ledger);
        if (identity) identities.push(identity);
        return identity ? STORED : IGNORED;
      }
      const name =
        (call.type ?? 'track') === 'track' && typeof call.event === 'string' ? foldName(call.event) : '';
      const meaning = meanings.get(name) ?? 'ignore';
      if (meaning === 'cart' || meaning === 'order' || ON_THE_WAY_TO_AN_ORDER.test(name))
        checkouts.push(...checkoutsIn(call));
      const event = meaning !== 'ignore' && readTrackCall(call, meaning);
      if (!event) return IGNORED;
      return 'items' in event ? sales.add(event) : event;
    };

    const calls = parseEventBody(bytes, 'the body').flatMap((entry) =>
      isObject(entry) && Array.isArray(entry.batch) ? entry.batch : [entry],
    );
    const raws = await mapInTurns(withinEntryLimit(calls), (call) => orInputError(() => readCall(call)));
    await identify(ledger, identities);
    await noteCheckouts(ledger, checkouts);
    return { receipt: await sales.store(raws, take), callCount: raws.length };
  };
}
