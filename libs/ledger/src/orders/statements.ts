import {
  type CancelEvent,
  type CancelStatement,
  type Fact,
  groupBy,
  InputError,
  type Item,
  MAX_AMOUNT,
  type Order,
  type OrderEvent,
  type OrderStatement,
  quote,
  type SaleEvent,
  sumOf,
  toThousandths,
  WHOLE_ORDER,
} from '@bestboard/ranking';
import { digest, NO_EVENT_ID } from '../counting/event-keys.ts';
import type { Lookups } from '../counting/lookups.ts';
import type { Write } from '../log/write.ts';
import { rateOf } from './currency.ts';

/** More than a write has events. */
const ARRIVALS_PER_WRITE = 2 ** 20;
const EVENT_HASH_DIGITS = 16;

/** What all the statements of a write's `index`th event have in common. */
export function commonTerms({ ledger, seq }: Write, event: SaleEvent, fact: Fact, index: number) {
  const { occurredAtMs, cell, user, session, importId, behind } = fact;
  return {
    arrival: seq * ARRIVALS_PER_WRITE + index,
    occurredAtMs,
    receivedAtMs: ledger.clock(),
    cell,
    user,
    session,
    importId,
    behind,
    route: event.route ?? 'live',
    event: event.eventId === NO_EVENT_ID ? undefined : digest(event.eventId, EVENT_HASH_DIGITS),
  };
}

type Terms = ReturnType<typeof commonTerms>;

const inSteps = (quantity = 1) => toThousandths(quantity);

/** An event's items for one id and `lineId` are one entry. */
function entriesOf({ items }: SaleEvent, order: Order, lookups: Lookups) {
  return [...groupBy(items, ({ productId, lineId }) => `${productId}\n${lineId ?? ''}`).values()].map(
    (own) => {
      const { productId: sku, lineId } = own[0] as Item;
      return { own, sku, lineId, productId: order.productsBySku.get(sku) ?? lookups.productOf(sku) };
    },
  );
}

const noPriceFor = (sku: string) =>
  new InputError(`unitPrice is missing, and the catalogue has no price for ${quote(sku)}`);

function refuseIfUnpriced(order: Order, statements: readonly OrderStatement[]): void {
  for (const [productId, own] of groupBy(statements, (each) => each.productId)) {
    const { verdicts } = order.saleOf(productId).foreseen(own);
    const unpriced = own.find((each) => each.needsStoredPrice && verdicts.get(each) === 'unpriced');
    if (unpriced) throw noPriceFor(unpriced.sku);
  }
}

/** Throws the reason if the order cannot be valued. */
export function orderStatements(
  write: Write,
  event: OrderEvent,
  terms: Terms,
  order: Order,
  lookups: Lookups,
): OrderStatement[] {
  const { currency, updatedAtMs, isFlat, priceIsOptional } = event;
  const statements = entriesOf(event, order, lookups).map(
    ({ own, sku, lineId, productId }): OrderStatement => {
      const priced = own.filter((item) => item.unitPrice !== undefined);
      const unpricedUnits = sumOf(own, (item) => (item.unitPrice === undefined ? (item.quantity ?? 1) : 0));
      const listPrice = lookups.priceOf(lookups.productOf(sku));
      const lacksPrice = unpricedUnits > 0 && !priceIsOptional && listPrice === undefined;
      if (lacksPrice && priced.length > 0) throw noPriceFor(sku);
      const sent = sumOf(priced, ({ quantity = 1, unitPrice = 0 }) => quantity * unitPrice);
      const rate = priced.length > 0 ? rateOf(write, currency) : 1;
      const amount = sent * rate + unpricedUnits * (listPrice ?? 0);
      if (amount > MAX_AMOUNT)
        throw new InputError(`the amount for ${quote(sku)} is above the limit of ${MAX_AMOUNT}`);
      return {
        type: 'order',
        ...terms,
        sku,
        productId,
        lineId,
        quantity: sumOf(own, (item) => inSteps(item.quantity)),
        amount,
        paid: rate === 1 ? undefined : `${sent} ${currency}`,
        isUnpriced: priced.length === 0 || undefined,
        needsStoredPrice: lacksPrice || undefined,
        isFlat: isFlat || undefined,
        updatedAtMs,
      };
    },
  );
  if (statements.some((each) => each.needsStoredPrice)) refuseIfUnpriced(order, statements);
  return statements;
}

/** `isLoose` tells which of them must be matched by shopper. Those take 1 by default, and the others their whole line. */
export function cancelStatements(
  event: CancelEvent,
  terms: Terms,
  order: Order,
  lookups: Lookups,
  isLoose: (named: Pick<Fact, 'sku' | 'productId'>) => boolean,
): CancelStatement[] {
  const common = {
    type: 'cancel',
    ...terms,
    latestMs: event.isUndated ? terms.receivedAtMs : undefined,
  } as const;
  if (event.items.length === 0) return [{ ...common, sku: WHOLE_ORDER, productId: WHOLE_ORDER }];
  return entriesOf(event, order, lookups).map(({ own, ...named }) => {
    const quantity = sumOf(own, (item) => inSteps(item.quantity));
    if (isLoose(named)) return { ...common, ...named, quantity, took: 0 };
    return {
      ...common,
      ...named,
      quantity: own.every((item) => item.quantity !== undefined) ? quantity : undefined,
    };
  });
}
