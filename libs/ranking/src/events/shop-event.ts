import type { AgeFacet, GenderFacet } from '../audience.ts';

/** Stored by their places here: only add. */
export const EVENT_TYPES = ['view', 'cart', 'like', 'unlike', 'order', 'cancel'] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** The ways in that may each report the same sale or return. HTTP and Kafka are both `live`. Stored: only add. */
export const ROUTES = ['live', 'segment', 'shopify', 'file'] as const;
export type Route = (typeof ROUTES)[number];

export interface Shopper {
  userId?: string | undefined;
  sessionId?: string | undefined;
}

interface EventBase extends Shopper {
  eventId: string;
  occurredAtMs: number;
  /** `live` by default. */
  route?: Route | undefined;
  /** Undefined leaves it to the shopper's profile; `ALL` was given, but is none that boards know. */
  gender?: GenderFacet | undefined;
  age?: AgeFacet | undefined;
}

export interface ProductEvent extends EventBase {
  type: 'view' | 'cart' | 'like' | 'unlike';
  productId: string;
}

export interface Item {
  productId: string;
  lineId?: string | undefined;
  quantity?: number | undefined;
  unitPrice?: number | undefined;
}

export interface OrderEvent extends EventBase {
  type: 'order';
  orderId?: string | undefined;
  items: Item[];
  /** Its one item stood at the top level, so it may be a part of a line as well as the whole. */
  isFlat?: boolean | undefined;
  updatedAtMs?: number | undefined;
  currency?: string | undefined;
  /** An item that has no price, not even in the catalogue, counts with no revenue. */
  priceIsOptional?: boolean | undefined;
}

export interface CancelEvent extends EventBase {
  type: 'cancel';
  orderId?: string | undefined;
  /** None cancels the whole order. */
  items: Item[];
  /** For a file's negative row, whose order id may be a credit note's: with no such line, match by shopper. */
  orderIdMayBeUnknown?: boolean;
  /** For a mark on an order's own row: `occurredAtMs` is the order's, and the return came on some day since. */
  isUndated?: boolean;
}

export type SaleEvent = OrderEvent | CancelEvent;

/** An event that passed validation. It holds the known fields alone. */
export type ShopEvent = ProductEvent | SaleEvent;

/** What makes two events the same one. The id alone is not enough: two producers may both number from 1. */
export function eventIdentity(event: ShopEvent): string {
  if ('productId' in event) return `${event.type}\n${event.eventId}\n${event.productId}`;
  const subject =
    event.orderId ?? ['', ...new Set(event.items.map((item) => item.productId))].sort().join('\n');
  return `${event.type}\n${event.eventId}\n${subject}`;
}
