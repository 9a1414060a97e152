import type { ShopEvent, Shopper } from '@bestboard/ranking';
import { BEHAVIOURS } from './behaviours.ts';
import type { DemoProduct } from './catalogue.ts';
import { pick, type Random } from './random.ts';
import type { Audience } from './shoppers.ts';

const CARTS_PER_ORDER = 1.5;
const SECOND_UNIT_SHARE = 0.08;
const CANCELLED_SHARE = 0.04;

/** One shopper opening one product's page. */
export interface Look {
  /** The ids of its events and its order are made from this. */
  id: string;
  atMs: number;
  product: DemoProduct;
  audience: Audience;
  /** Who viewed, if that is known. */
  viewer: Shopper;
  /** Who liked or bought. */
  customer: Shopper;
}

/** The view, and whatever it led to. */
export function eventsOfLook(
  random: Random,
  { id, atMs, product, audience, viewer, customer }: Look,
): ShopEvent[] {
  const { productId, listing } = product;
  const { likesPerView, ordersPerView } = BEHAVIOURS[product.behaviour];
  const facts = { eventId: id, occurredAtMs: atMs, gender: audience.gender, age: audience.age };
  const events: ShopEvent[] = [{ type: 'view', productId, ...facts, ...viewer }];
  if (random() < likesPerView) events.push({ type: 'like', productId, ...facts, ...customer });

  const reluctance = random() / ordersPerView;
  if (listing.soldOut || reluctance >= CARTS_PER_ORDER) return events;
  const sku = pick(random, listing.variantIds ?? [productId]);
  events.push({ type: 'cart', productId: sku, ...facts, ...customer });
  if (reluctance >= 1) return events;

  const order = { orderId: `order-${id}`, ...facts, ...customer };
  const quantity = random() < SECOND_UNIT_SHARE ? 2 : 1;
  events.push({ type: 'order', items: [{ productId: sku, quantity, unitPrice: listing.price }], ...order });
  if (random() < CANCELLED_SHARE) events.push({ type: 'cancel', items: [], ...order });
  return events;
}
