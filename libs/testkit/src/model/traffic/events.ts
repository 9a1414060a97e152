import { AGES, type EventType, PLACEHOLDERS, type SentEvent } from '../types.ts';
import { skusOf } from './assortment.ts';
import type { Dice } from './dice.ts';
import { hasOrderId } from './routes.ts';
import { cancelBody, orderBody } from './sales.ts';

const HOUR_MS = 3_600_000;
const LATENESS_MS = [0.05, 0.05, 0.5, 1, 2, 26, 50, 24 * 15, 24 * 65].map((hours) => hours * HOUR_MS);
const STEPS_MS = [0, 0, -1, 1, -400_000, 400_000, 400_000, 3 * HOUR_MS, 26 * HOUR_MS];
const AGENTS = [
  { isBot: true },
  { isBot: false },
  { userAgent: 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)' },
  { userAgent: 'okhttp/4.12.0' },
];

export interface Crowd {
  /** Starts the ids of its events, shoppers and orders, so that no two crowds share any. */
  prefix: string;
  shoppers: number;
  /** To pick from. */
  types: EventType[];
  /** A product's index. */
  someProduct(): number;
  /** Also send events that have no time or are ahead. The model must then know the shop's clock exactly. */
  knowsClock: boolean;
  mayNameNoOrder(cancel: SentEvent): boolean;
}

/** Makes up one crowd's events. */
export class EventMaker {
  /**
   * A recount may start while the events are on their way. Whether one is then refused is open, and so must not
   * matter: no order mends another or needs a stored price.
   */
  isRacing = false;
  #serial = 0;
  readonly #lastNumbers = new Map<string, number>();
  readonly #moments = new Set<number>();

  constructor(
    private readonly dice: Dice,
    private readonly crowd: Crowd,
  ) {}

  /** As from producers that each number from 1. */
  nextId(producer: string): string {
    const number = (this.#lastNumbers.get(producer) ?? 0) + 1;
    this.#lastNumbers.set(producer, number);
    return `${this.crowd.prefix}${number}`;
  }

  /** A new event, which may follow up an earlier one: the same product or order, and mostly shopper, at much the same time. */
  next(nowMs: number, earlier: SentEvent | undefined): SentEvent | undefined {
    const { dice } = this;
    const type = dice.pick(this.crowd.types);
    const { userId, sessionId } = earlier && dice.chance(0.85) ? earlier : this.#someone();
    const event: SentEvent = {
      eventId: this.nextId(type),
      type,
      userId,
      sessionId,
      gender: dice.pick(['F', 'F', 'female', 'M', 'X', undefined, undefined]),
      age: dice.pick([...AGES, 19, 20, 34, 49, 50, 71, undefined, undefined, undefined]),
      occurredAt: this.#time(nowMs, earlier?.occurredAt),
      ...(dice.chance(0.04) && dice.pick(AGENTS)),
    };
    Object.assign(event, this.#body(event, event.occurredAt ?? nowMs, earlier));
    if (type === 'order' && earlier?.type === type && hasOrderId(event) && !this.isRacing && dice.chance(0.3))
      event.eventId = earlier.eventId;
    if (type !== 'order' || hasOrderId(event)) return event;
    // The rules leave open which is the newer of two orders with one time and no ids.
    const moment = Math.min(event.occurredAt ?? nowMs, nowMs);
    return this.#moments.has(moment) ? undefined : this.#moments.add(moment) && event;
  }

  #someone(): Pick<SentEvent, 'userId' | 'sessionId'> {
    const { dice } = this;
    const id = (kind: string) => `${this.crowd.prefix}${kind}${dice.below(this.crowd.shoppers)}`;
    const none = () => (dice.chance(0.1) ? dice.pick(PLACEHOLDERS) : undefined);
    const [hasUser, hasSession] = dice.pick([
      [false, false],
      [false, true],
      [true, false],
      [true, true],
    ]);
    return { userId: hasUser ? id('u') : none(), sessionId: hasSession ? id('s') : none() };
  }

  #time(nowMs: number, nearMs: number | undefined): number | undefined {
    const { dice } = this;
    if (nearMs !== undefined) return Math.min(nowMs, nearMs + dice.pick(STEPS_MS));
    if (this.crowd.knowsClock && dice.chance(0.04)) return dice.pick([undefined, nowMs + 200_000]);
    const atMs = nowMs - dice.below(dice.pick(LATENESS_MS));
    return dice.chance(0.1) ? atMs - (atMs % 1_800_000) - dice.below(2) : atMs;
  }

  #body(event: SentEvent, atMs: number, earlier: SentEvent | undefined): Partial<SentEvent> {
    const { dice, crowd } = this;
    const { type } = event;
    if (type !== 'order' && type !== 'cancel') {
      const productId = earlier?.productId ?? dice.pick(skusOf(crowd.someProduct()));
      return { productId: dice.chance(0.005) ? dice.pick(PLACEHOLDERS) : productId };
    }
    // A cancel may come before its order.
    const number = type === 'order' ? this.#serial++ : this.#serial + dice.below(8) - 4;
    const isSameOrder = earlier && hasOrderId(earlier) && dice.chance(0.8);
    const orderId = (isSameOrder && earlier.orderId) || `${crowd.prefix}o${number}`;
    const price = this.isRacing ? (4_000_000 + this.#serial) / 1000 : undefined;
    const setting = { dice, orderId, atMs, earlier, someProduct: crowd.someProduct, price };

    return type === 'order' ? orderBody(setting) : cancelBody(setting, crowd.mayNameNoOrder(event));
  }
}
