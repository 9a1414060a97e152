import type { ModelCatalogue } from '../catalogue.ts';
import {
  AGES,
  type EventType,
  type Fact,
  GENDERS,
  type Item,
  MONEY,
  type Occasion,
  PLACEHOLDERS,
  type Route,
  type SentEvent,
  type Signal,
  type Verdict,
} from '../types.ts';
import { slotOf, type WallClock } from '../wall-clock.ts';
import type { ModelShoppers, Person } from './shoppers.ts';
import { grouped } from './sums.ts';

const GENDER_NAMES: Record<string, string> = { F: 'F', M: 'M', female: 'F', male: 'M' };
const FACET_ORDER: string[] = ['ALL', ...GENDERS, ...AGES];
const AHEAD_MS = 300_000;
/** The source of all events that are in no file. */
export const LIVE = 'live';

/** What only a file can say of a cancel. */
interface FromFile {
  /** A negative row, whose `orderId` may be that of a credit note. */
  isCredit?: boolean;
  /** A `returned` mark has no day of its own, only the time of its import. */
  markedAtMs?: number;
}

export type Delivered = Omit<SentEvent, 'eventId'> & Partial<SentEvent> & FromFile;

/** An item. Its quantity is in thousandths, and its prices in the shop's currency. */
export interface Part {
  sku: string;
  lineId: string | undefined;
  quantity: number | undefined;
  price: number | undefined;
  cataloguePrice: number | undefined;
}

/** An event with all that is decided for good as it arrives: its time, facets, people and prices. */
export interface Arrival extends Occasion, FromFile {
  turn: number;
  /** An import's name, or `LIVE`. */
  source: string;
  route: Route;
  identity: string | undefined;
  /** A rejected event's identity is not. */
  isRemembered: boolean;
  eventId: string | undefined;
  type: EventType;
  hour: string;
  day: string;
  /** Its user and its session, as far as it has them. The first is its shopper. */
  people: Person[];
  shopper: string | undefined;
  orderId: string | undefined;
  /** Also tells apart orders that came with no id. */
  orderKey: string;
  updatedAtMs: number | undefined;
  isFlat: boolean;
  parts: Part[];
}

/** On equal times by gender and age, and only then by arrival. */
export const inTimeOrder = (a: Arrival, b: Arrival) =>
  a.atMs - b.atMs ||
  FACET_ORDER.indexOf(a.gender) - FACET_ORDER.indexOf(b.gender) ||
  FACET_ORDER.indexOf(a.age) - FACET_ORDER.indexOf(b.age) ||
  a.turn - b.turn;

export function factOf(
  { atMs, gender, age }: Occasion,
  productId: string,
  signal: Signal,
  thousandths: number,
): Fact {
  return { atMs, gender, age, productId, signal, thousandths };
}

export const realId = (id: string | undefined) =>
  id === undefined || PLACEHOLDERS.includes(id) ? undefined : id;

export function facetsOf({ gender = '', age }: Pick<SentEvent, 'gender' | 'age'>) {
  const band = typeof age === 'number' ? AGES[Math.min(4, Math.max(0, Math.floor(age / 10) - 1))] : age;
  return { gender: GENDER_NAMES[gender] ?? 'ALL', age: AGES.find((each) => each === band) ?? 'ALL' };
}

const isCrawler = ({ type, isBot, userAgent = '' }: Delivered) =>
  (type === 'view' || type === 'cart') && (isBot || userAgent.includes('Googlebot'));

/** A cancel is known by the goods that it names, and an order by all that it says of them. */
function identityOf({ eventId, type, updatedAt, currency }: Delivered, orderKey: string, items: Item[]) {
  const said = items.map(({ productId, lineId, quantity = 1, unitPrice }) =>
    [productId, realId(lineId), ...(type === 'order' ? [quantity, unitPrice, currency, updatedAt] : [])].join(
      ' ',
    ),
  );
  return eventId && [eventId, type, orderKey, ...said.sort()].join('\n');
}

/** The rules that look at one event alone. */
export class ModelDoor {
  #turn = 0;

  constructor(
    private readonly clock: WallClock,
    private readonly catalogue: ModelCatalogue,
    private readonly shoppers: ModelShoppers,
  ) {}

  receive(event: Delivered, route: Route, source: string, nowMs: number): Arrival | Verdict {
    const { eventId, type, occurredAt = nowMs, currency = MONEY.currency, isCredit, markedAtMs } = event;
    const items = event.items ?? (event.productId === undefined ? [] : [event as Item]);
    if (isCrawler(event)) return 'ignored';
    if (occurredAt > nowMs + AHEAD_MS || items.some((item) => !realId(item.productId))) return 'rejected';

    const rate = currency === MONEY.currency ? 1 : (MONEY.exchangeRates[currency] ?? Number.NaN);
    // In a call of Segment's, a line with no price beside priced ones is a free extra.
    const lastResort =
      route === 'segment' && items.some((item) => item.unitPrice !== undefined) ? 0 : undefined;
    const parts = items.map(
      ({ productId, lineId, quantity = type === 'order' ? 1 : undefined, unitPrice }) => ({
        sku: productId,
        lineId: realId(lineId),
        quantity: quantity && Math.round(quantity * 1000),
        price: unitPrice === undefined ? undefined : unitPrice * rate,
        cataloguePrice: this.catalogue.get(this.catalogue.productOf(productId))?.price ?? lastResort,
      }),
    );
    const atMs = Math.min(occurredAt, nowMs);
    const [userId, orderId] = [realId(event.userId), realId(event.orderId)];
    const profile = this.shoppers.profiles.get(userId);
    const years = profile && new Date(atMs).getUTCFullYear() - profile.birthYear;
    const people = [userId, realId(event.sessionId)]
      .filter((id) => id !== undefined)
      .map((id) => this.shoppers.personOf(id));
    const isSale = type === 'order' || type === 'cancel';
    const orderKey =
      orderId ?? (isSale ? [type, eventId, ...items.map((item) => item.productId)].join('\n') : '');
    const { hour, day } = this.clock.namesOf(slotOf(atMs));
    const { gender, age } = facetsOf({ gender: event.gender ?? profile?.gender, age: event.age ?? years });
    return {
      turn: ++this.#turn,
      source,
      route,
      identity: identityOf(event, orderKey, items),
      isRemembered: false,
      eventId,
      type,
      atMs,
      hour,
      day,
      gender,
      age,
      people,
      shopper: people[0]?.key,
      orderId,
      orderKey,
      updatedAtMs: event.updatedAt,
      isFlat: !event.items && route !== 'file',
      parts,
      isCredit,
      markedAtMs,
    };
  }
}

/** Whether an order cannot be valued, whatever is stored: it is in an unknown currency, or an entry is partly priced. */
export const isBeyondValuing = ({ parts }: Arrival) =>
  parts.some(({ price }) => Number.isNaN(price)) ||
  grouped(parts, ({ sku, lineId }) => `${sku}\n${lineId}`).some(
    (same) =>
      same.some(({ price }) => price !== undefined) &&
      same.some(({ price, cataloguePrice, quantity }) => quantity && (price ?? cataloguePrice) === undefined),
  );
