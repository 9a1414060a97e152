import { PLACEHOLDERS, type Row, type SentEvent } from '../types.ts';
import { withoutSize } from './assortment.ts';
import type { Dice } from './dice.ts';
import { EventMaker } from './events.ts';
import { Recent } from './recent.ts';
import { asRows, hasOrderId } from './routes.ts';

const RECENT_EVENTS = 2000;

export interface TrafficOptions {
  products: number;
  shoppers: number;
  knowsClock: boolean;
}

export const isSale = ({ type }: SentEvent) => type === 'order' || type === 'cancel';

export const shopperOf = ({ userId, sessionId }: SentEvent) =>
  [userId, sessionId].find((id) => id && !PLACEHOLDERS.includes(id));

/** Whether it may be rejected for what is stored before it. */
export const mayBeRefused = (event: SentEvent) =>
  event.type === 'order' ? !event.items : event.type === 'cancel' && !hasOrderId(event);

/** What an event competes for under a "first to arrive" rule. */
export function claimOf(event: SentEvent): string | undefined {
  const { type, productId = '', orderId } = event;
  if (isSale(event)) return hasOrderId(event) ? `${type} ${orderId}` : undefined;
  const shopper = shopperOf(event);
  return shopper && (type === 'view' || type === 'cart')
    ? `${type} ${shopper} ${withoutSize(productId)}`
    : undefined;
}

/**
 * Awkward events, in rounds. Within a round no two events compete under a "first to arrive" rule, so any order
 * of arrival has one right outcome. Between rounds they compete all the time.
 */
export class Traffic {
  readonly recent: Recent;
  readonly #maker: EventMaker;
  #favourite = 0;
  #claims = new Set<string>();

  constructor(
    private readonly dice: Dice,
    private readonly options: TrafficOptions,
  ) {
    this.recent = new Recent(dice, RECENT_EVENTS);
    this.#maker = new EventMaker(dice, {
      ...options,
      prefix: '',
      types: ['view', 'view', 'view', 'view', 'cart', 'like', 'like', 'unlike', 'order', 'order', 'cancel'],
      someProduct: () => this.popularProduct(),
      mayNameNoOrder: () => false,
    });
  }

  /** Call once every event so far has arrived. A round is racing if a recount may start in its midst. */
  startRound({ isRacing = false } = {}): void {
    this.#claims = new Set();
    this.#maker.isRacing = isRacing;
    if (this.dice.chance(0.5)) this.#favourite = this.dice.below(this.options.products);
  }

  /** More of this round's events: shuffled, and with copies of events from this round and earlier ones. */
  more(count: number, nowMs: number): SentEvent[] {
    const { dice } = this;
    const events: SentEvent[] = [];
    while (events.length < count) {
      const event = this.#next(nowMs, 0.08);
      if (!event) continue;
      events.push(event);
      if (dice.chance(0.05)) events.push(event);
      // A second product under the same ids.
      if (isSale(event) && hasOrderId(event) && event.productId && dice.chance(0.2))
        events.push({
          ...event,
          productId: `extra ${dice.below(20)}`,
          unitPrice: event.type === 'order' ? 3 : undefined,
        });
    }
    return dice.shuffled(events);
  }

  /** A file that overlaps what was sent, and that later events overlap. It is a round of its own. */
  file(count: number, nowMs: number): Row[] {
    this.startRound();
    const rows: Row[] = [];
    while (rows.length < count) {
      const event = this.#next(nowMs, 0.4);
      if (event)
        rows.push(
          ...asRows(this.dice, event, `file ${this.#maker.nextId('file')}`, {
            hasMarks: this.options.knowsClock,
            hasCredits: false,
          }),
        );
    }
    return rows;
  }

  /** A product's index. The favourites change between rounds, so that products rise and fall. */
  popularProduct(): number {
    const { products } = this.options;
    return (this.#favourite + Math.floor(products * this.dice.fraction() ** 3)) % products;
  }

  #next(nowMs: number, shareOfCopies: number): SentEvent | undefined {
    const { dice } = this;
    const earlier = this.recent.pick();
    const isCopy = earlier && dice.chance(shareOfCopies) && !(this.#maker.isRacing && isSale(earlier));
    const event = isCopy ? earlier : this.#maker.next(nowMs, dice.chance(0.3) ? earlier : undefined);
    const claim = event && claimOf(event);
    if (!event || (claim && this.#claims.has(claim))) return undefined;
    if (claim) this.#claims.add(claim);
    if (!(this.#maker.isRacing && mayBeRefused(event))) this.recent.add(event);
    return event;
  }
}
