import type { Id } from './read-types.ts';

export interface EventBase {
  /** Random by default. Give your own if your code may report one event twice. */
  eventId?: Id | undefined;
  /** The time of the call by default. */
  occurredAt?: Date | string | number | undefined;
  userId?: Id | undefined;
  sessionId?: Id | undefined;
  /** F or M. The shopper's profile by default. */
  gender?: string | undefined;
  /** Years, or a band such as TWENTIES. The shopper's profile by default. */
  age?: number | string | undefined;
  /** A crawler's views and carts are ignored, by either of these. */
  isBot?: boolean | undefined;
  userAgent?: string | undefined;
  /** An order's ISO 4217 code. The shop's by default. */
  currency?: string | undefined;
  /** When an order was last edited. It puts edits in order. */
  updatedAt?: Date | string | number | undefined;
}

export interface Item {
  productId: Id;
  /** Tells apart an order's entries for one product, such as two sizes. */
  lineId?: Id | undefined;
  quantity?: number | undefined;
  /** The catalogue's price by default. */
  unitPrice?: number | undefined;
}

export type ShopEvent = EventBase &
  (
    | { type: 'view' | 'cart' | 'like' | 'unlike'; productId: Id }
    | ({ type: 'order' | 'cancel'; orderId?: Id | undefined } & (Item | { items: readonly Item[] }))
    | { type: 'cancel'; orderId: Id }
  );

/** Updates only the fields it has; null clears one. */
export interface ProductUpdate {
  productId: Id;
  name?: string | null | undefined;
  brand?: string | null | undefined;
  price?: number | null | undefined;
  imageUrl?: string | null | undefined;
  url?: string | null | undefined;
  /** Paths such as women/bags. */
  categories?: readonly Id[] | undefined;
  soldOut?: boolean | undefined;
  hidden?: boolean | undefined;
  /** Sizes and colours whose events count for this product. */
  variantIds?: readonly Id[] | undefined;
}

/** Updates only the fields it has; null clears one. */
export interface ShopperUpdate {
  userId: Id;
  gender?: string | null | undefined;
  birthYear?: number | null | undefined;
}

export interface UpdateReceipt {
  accepted: number;
  /** `index` is the entry's place in the list that was given. */
  rejected: { index: number; reason: string }[];
}

export interface EventReceipt extends UpdateReceipt {
  /** Also those that an earlier try delivered, if its reply was lost. */
  duplicates: number;
  ignored: number;
}

/** A tracked event that the client has given up on, with its id and time. It is safe to send again. */
export interface Rejection {
  event: ShopEvent;
  reason: string;
}
