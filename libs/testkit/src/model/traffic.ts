import { priceFrom, productIdOf, variantIdsOf } from './assortment.ts';
import type { Dice } from './dice.ts';
import { AGES, type Item, type SentEvent } from './types.ts';

const HOUR_MS = 3_600_000;
const LATENESS_MS = [0.05, 0.05, 0.5, 1, 2, 26, 50, 24 * 15, 24 * 65].map((hours) => hours * HOUR_MS);
const RECENT_EVENTS = 2000;

export interface TrafficOptions {
  products: number;
  shoppers: number;
  /** Also send events that have no time or are ahead. The model must then know the shop's clock exactly. */
  knowsClock: boolean;
}

/**
 * Awkward events, in rounds. Within a round no two events compete under a "first to arrive" rule, so any order
 * of arrival has one right outcome. Between rounds they compete all the time.
 */
export class Traffic {
  #serial = 0;
  #favourite = 0;
  #claims = new Set<string>();
  readonly #lastNumbers = new Map<string, number>();
  readonly #moments = new Set<string>();
  readonly #recent: SentEvent[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly options: TrafficOptions,
  ) {}

  /** Call once every event so far has arrived. */
  startRound(): void {
    this.#claims = new Set();
    if (this.dice.chance(0.5)) this.#favourite = this.dice.below(this.options.products);
  }

  /** More of this round's events: shuffled, and with copies of events from this round and earlier ones. */
  more(count: number, nowMs: number): SentEvent[] {
    const { dice } = this;
    const events: SentEvent[] = [];
    while (events.length < count) {
      const earlier = dice.pick(this.#recent);
      const event = dice.chance(0.08) ? earlier : this.#next(nowMs, dice.chance(0.3) ? earlier : undefined);
      if (!event || !this.#claim(event)) continue;
      events.push(event);
      if (dice.chance(0.05)) events.push(event);
      this.#recent[this.#recent.length < RECENT_EVENTS ? this.#recent.length : dice.below(RECENT_EVENTS)] =
        event;
    }
    return dice.shuffled(events);
  }

  /** Cancels that name no order. What they match depends on arrival, so send each on its own. */
  looseCancels(count: number, nowMs: number): SentEvent[] {
    const orders = this.dice.shuffled(this.#recent.filter((event) => event.type === 'order'));
    return orders.slice(0, count).map(({ userId, sessionId, productId, items, occurredAt = nowMs }) => ({
      eventId: `loose-${this.#serial++}`,
      type: 'cancel',
      userId,
      sessionId,
      productId: productId ?? items?.[0]?.productId,
      quantity: this.dice.pick([undefined, 2, 9]),
      occurredAt: this.dice.pick([nowMs, nowMs, occurredAt, occurredAt - 1]),
    }));
  }

  /** Call before a leap of the clock that outlasts the memory of event ids. */
  forget(): void {
    this.#recent.length = 0;
  }

  /** A product's index. The favourites change between rounds, so that products rise and fall. */
  popularProduct(): number {
    const { products } = this.options;
    return (this.#favourite + Math.floor(products * this.dice.fraction() ** 3)) % products;
  }

  #claim({ type, orderId, userId, sessionId, productId }: SentEvent): boolean {
    const shopper = userId ?? sessionId;
    const isVisit = (type === 'view' || type === 'cart') && shopper;
    const claim = type === 'order' ? orderId : isVisit && `${type} ${shopper} ${productId?.split('-')[0]}`;
    if (!claim) return true;
    return !this.#claims.has(claim) && Boolean(this.#claims.add(claim));
  }

  #numberOf(type: string): number {
    const number = (this.#lastNumbers.get(type) ?? 0) + 1;
    this.#lastNumbers.set(type, number);
    return number;
  }

  #product(): string {
    const index = this.popularProduct();
    return this.dice.pick([productIdOf(index), ...variantIdsOf(index)]);
  }

  /** A new event, which may follow up an earlier one: same shopper, product or order, at much the same time. */
  #next(nowMs: number, earlier: SentEvent | undefined): SentEvent | undefined {
    const { dice } = this;
    const serial = this.#serial++;
    const shopper = dice.below(this.options.shoppers);
    const who: Partial<SentEvent> =
      earlier ?? dice.pick([{}, { sessionId: `s${shopper}` }, { userId: `u${shopper}`, sessionId: 's0' }]);
    const type = dice.pick([
      'view',
      'view',
      'view',
      'view',
      'cart',
      'like',
      'like',
      'unlike',
      'order',
      'order',
      'cancel',
    ] as const);
    const event: SentEvent = {
      // As from producers that each number from 1.
      eventId: String(this.#numberOf(type)),
      type,
      userId: who.userId,
      sessionId: who.sessionId,
      gender: dice.pick(['F', 'F', 'female', 'M', 'X', undefined, undefined]),
      age: dice.pick([...AGES, 19, 20, 34, 49, 50, 71, undefined, undefined, undefined]),
      occurredAt: this.#time(nowMs, earlier?.occurredAt),
    };
    const isSale = type === 'order' || type === 'cancel';
    Object.assign(
      event,
      isSale ? this.#sale(type, serial, earlier) : { productId: earlier?.productId ?? this.#product() },
    );
    if (type !== 'like' && type !== 'order') return event;
    // The rules leave open which comes first of two likes, or two parts of an order, with one time.
    const moment = `${type} ${event.orderId} ${Math.min(event.occurredAt ?? nowMs, nowMs)}`;
    return this.#moments.has(moment) ? undefined : this.#moments.add(moment) && event;
  }

  #time(nowMs: number, nearMs: number | undefined): number | undefined {
    const { dice } = this;
    if (nearMs !== undefined) return Math.min(nowMs, nearMs + dice.pick([0, 0, -1, 1, -400_000, 400_000]));
    if (this.options.knowsClock && dice.chance(0.04)) return dice.pick([undefined, nowMs + 200_000]);
    const atMs = nowMs - dice.below(dice.pick(LATENESS_MS));
    return dice.chance(0.1) ? atMs - (atMs % 1_800_000) - dice.below(2) : atMs;
  }

  #sale(type: 'order' | 'cancel', serial: number, earlier: SentEvent | undefined): Partial<SentEvent> {
    const { dice } = this;
    // An order's number gives its products, so that a cancel can name them before the order exists.
    const number = Math.floor(serial / 4) + (type === 'cancel' ? dice.below(60) - 40 : 0);
    const orderId = earlier?.orderId ?? `o${Math.max(0, number)}`;
    const orderNumber = Number(orderId.slice(1));
    // An order names a product either by its own id or by its sizes.
    const skuOf = (index: number) =>
      (orderNumber % 3 > 0 && dice.pick(variantIdsOf(index))) || productIdOf(index);
    const item = (): Item => ({
      productId: skuOf((orderNumber * 7 + dice.below(2)) % this.options.products),
      quantity: dice.pick(type === 'order' ? [undefined, 1, 2, 3, 7] : [undefined, 1, 1, 2]),
      ...(type === 'order' && dice.chance(0.9) && { unitPrice: priceFrom(dice) }),
    });
    if (type === 'cancel') return { orderId, ...dice.pick([{}, item(), { items: [item(), item()] }]) };
    if (dice.chance(0.2)) return { ...item(), productId: earlier?.productId ?? this.#product() };
    const popular = { ...item(), productId: skuOf(this.popularProduct()) };
    return { orderId, ...dice.pick([item(), { items: [popular, item(), item()] }]) };
  }
}
