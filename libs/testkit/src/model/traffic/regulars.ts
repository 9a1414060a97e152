import type { Row, SentEvent, Step, StepOf } from '../types.ts';
import { productIdOf, variantIdsOf } from './assortment.ts';
import type { Dice } from './dice.ts';
import { EventMaker } from './events.ts';
import { Recent } from './recent.ts';
import { asRows, bySegment, withNoOrder } from './routes.ts';
import { claimOf, isSale, mayBeRefused, shopperOf } from './traffic.ts';

const RECENT_EVENTS = 25;
export const REGULARS = 2;

/**
 * A few shoppers of a few products, whose events compete all the time and by every route: edits, returns that
 * name no order, and second reports of the same sale. Their steps must be taken one after another.
 */
export class Regulars {
  readonly recent: Recent;
  readonly #maker: EventMaker;
  /** The next product to list its variants. */
  #unlisted = 6;

  constructor(
    private readonly dice: Dice,
    /** The model knows the shop's clock exactly, and no other events are on their way unless a delivery is racing. */
    private readonly isInCharge: boolean,
  ) {
    this.recent = new Recent(dice, RECENT_EVENTS);
    this.#maker = new EventMaker(dice, {
      prefix: 'r',
      shoppers: REGULARS,
      knowsClock: isInCharge,
      types: [
        'view',
        'view',
        'cart',
        'like',
        'unlike',
        'order',
        'order',
        'order',
        'order',
        'cancel',
        'cancel',
        'cancel',
      ],
      someProduct: () => dice.pick([1, 1, 1, 3, Math.max(6, this.#unlisted - 10), this.#unlisted]),
      mayNameNoOrder: (event) => this.#mayNameNoOrder(event),
    });
  }

  /** A delivery is racing if a recount may start while it is on its way. */
  delivery(count: number, nowMs: number, { isRacing = false } = {}): StepOf<'send'> {
    const { dice } = this;
    const route = dice.pick(['live', 'live', 'segment'] as const);
    const events: SentEvent[] = [];
    this.#maker.isRacing = isRacing;
    while (events.length < count) {
      const event = this.#next(nowMs, route === 'live' ? 0.3 : 0.6);
      // A cancel that only joins another's return is answered as rejected if its own request replaces it.
      if (event && !(event.type === 'cancel' && mayBeRefused(event) && events.includes(event)))
        events.push(
          ...(route === 'live'
            ? [event]
            : bySegment(dice, event, `segment ${this.#maker.nextId('segment')}`)),
        );
    }
    return { kind: 'send', route, events };
  }

  /** Nothing says in which order a file's rows arrive, so no two of them compete. */
  file(count: number, nowMs: number): Row[] {
    const rows: Row[] = [];
    const claims = new Set<unknown>();
    this.#maker.isRacing = false;
    while (rows.length < count) {
      const event = this.#next(nowMs, 0.6);
      const own = event
        ? [event, claimOf(event) ?? event, event.type === 'cancel' ? event.occurredAt : event]
        : [];
      if (!event || own.some((claim) => claims.has(claim))) continue;
      for (const claim of own) claims.add(claim);
      rows.push(
        ...asRows(this.dice, event, `file ${this.#maker.nextId('file')}`, {
          hasMarks: this.isInCharge,
          hasCredits: true,
        }),
      );
    }
    return rows;
  }

  lateVariants(): Step {
    const index = this.#unlisted;
    this.#unlisted += 10;
    return {
      kind: 'products',
      products: [{ productId: productIdOf(index), variantIds: variantIdsOf(index) }],
    };
  }

  #next(nowMs: number, shareOfCopies: number): SentEvent | undefined {
    const { dice } = this;
    const { isRacing } = this.#maker;
    // Returns are the rarest to collide, so they get a second draw.
    const draws = [this.recent.pick(), this.recent.pick()];
    const earlier = draws.find((event) => event?.type === 'order') ?? draws[0];
    const copy = draws.find((event) => event?.type === 'cancel') ?? draws[0];
    if (copy && dice.chance(shareOfCopies)) {
      if (isRacing && isSale(copy)) return undefined;
      const losesOrder = copy.type === 'cancel' && this.#mayNameNoOrder(copy) && dice.chance(0.4);
      return losesOrder ? withNoOrder(copy, `till ${this.#maker.nextId('till')}`) : copy;
    }
    const event = this.#maker.next(nowMs, dice.chance(0.75) ? earlier : undefined);
    if (event && !(isRacing && mayBeRefused(event))) this.recent.add(event);
    return event;
  }

  /** The orders of unknown shoppers are not the regulars' alone. */
  #mayNameNoOrder(event: SentEvent): boolean {
    return shopperOf(event) !== undefined || (this.isInCharge && !this.#maker.isRacing);
  }
}
