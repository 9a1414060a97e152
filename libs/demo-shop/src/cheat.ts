import { HOUR_MS, MINUTE_MS, type ShopEvent } from '@bestboard/ranking';
import { type DemoProduct, PRODUCTS } from './catalogue.ts';
import { pickWeighted, seeded } from './random.ts';
import { AUDIENCES } from './shoppers.ts';

/** One that hardly anyone would look at, were it not for its seller. */
export const BOOSTED = PRODUCTS.findLast(
  ({ behaviour, kind, listing }) =>
    behaviour === 'long-tail' && kind === 'cap' && !listing.soldOut && !listing.hidden,
) as DemoProduct;

/** Several a day, so that the rolling day holds most of them whenever the demo is started. */
const WAVE_EVERY_MS = 6 * HOUR_MS;
const WAVE_LASTS_MS = 10 * MINUTE_MS;
const ACCOUNTS_PER_WAVE = 100;
const ORDERING_SHARE = 0.2;
const CANCELLED_SHARE = 0.8;
const CANCELLED_AFTER_MS = 90 * MINUTE_MS;

/** New accounts view the product and like it. Some order it, and most of those think better of it. */
function eventsOfWave(wave: number): ShopEvent[] {
  const random = seeded(`wave ${wave}`);
  const { productId, listing, tastes } = BOOSTED;
  const startMs = wave * WAVE_EVERY_MS + random() * 2 * HOUR_MS;
  return Array.from({ length: ACCOUNTS_PER_WAVE }, (_, account) => {
    const { gender, age } = pickWeighted(random, AUDIENCES, tastes);
    const userId = `member-${wave}-${account + 1}`;
    const occurredAtMs = Math.floor(startMs + random() * WAVE_LASTS_MS);
    const facts = { eventId: userId, userId, occurredAtMs, gender, age };
    const events: ShopEvent[] = [
      { type: 'view', productId, ...facts },
      { type: 'like', productId, ...facts },
    ];
    if (random() >= ORDERING_SHARE) return events;
    const order = { orderId: `order-${userId}`, ...facts };
    events.push({ type: 'order', items: [{ productId, quantity: 1, unitPrice: listing.price }], ...order });
    if (random() < CANCELLED_SHARE)
      events.push({ type: 'cancel', items: [], ...order, occurredAtMs: occurredAtMs + CANCELLED_AFTER_MS });
    return events;
  }).flat();
}

/** What the cheating seller does in the waves that reach into this time. Each is over before the next is due. */
export function cheatingAround(fromMs: number, untilMs: number): ShopEvent[] {
  const events: ShopEvent[] = [];
  for (let wave = Math.floor(fromMs / WAVE_EVERY_MS); wave * WAVE_EVERY_MS < untilMs; wave++)
    events.push(...eventsOfWave(wave));
  return events;
}
