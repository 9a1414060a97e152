// The model states the rules a second time, by brute force. It must import nothing from the product.

export const PERIODS = ['HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY'] as const;
export const GENDERS = ['F', 'M'] as const;
export const AGES = ['TEENS', 'TWENTIES', 'THIRTIES', 'FORTIES', 'FIFTIES'] as const;
export const SIGNALS = [
  'views',
  'viewers',
  'carts',
  'likes',
  'orders',
  'buyers',
  'units',
  'revenue',
  'logRevenue',
] as const;
export const TYPES = ['view', 'cart', 'like', 'unlike', 'order', 'cancel'] as const;
export const PLACEHOLDERS = ['undefined', 'null', 'NaN', '(not set)', '[object Object]'];
export const MONEY = { currency: 'USD', exchangeRates: { JPY: 0.0065, EUR: 1.25 } as Record<string, number> };

export type Period = (typeof PERIODS)[number];
export type Signal = (typeof SIGNALS)[number];
export type EventType = (typeof TYPES)[number];
export type Route = 'live' | 'segment' | 'file';

export interface Item {
  productId: string;
  lineId?: string;
  quantity?: number;
  unitPrice?: number;
}

/** An event as it is sent, in the standard spelling. */
export interface SentEvent extends Partial<Item> {
  eventId: string;
  type: EventType;
  /** Epoch milliseconds. */
  occurredAt?: number;
  updatedAt?: number;
  userId?: string;
  sessionId?: string;
  gender?: string;
  age?: number | string;
  orderId?: string;
  items?: Item[];
  currency?: string;
  isBot?: boolean;
  userAgent?: string;
}

/** A row of a file. An order's negative quantity is a return. */
export interface Row extends Omit<SentEvent, 'eventId' | 'items'> {
  eventId?: string;
  returned?: boolean;
}

export interface ExclusionTerms {
  shoppers?: string[];
  anonymous?: true;
  productIds?: string[];
  types?: EventType[];
  from?: number;
  /** Or a date, which means the whole day. */
  to?: number | string;
}

/** Something that a shop is told. Imports and exclusions have names, since the shop picks their ids. */
export type Step =
  | { kind: 'send'; route: 'live' | 'segment'; events: SentEvent[] }
  | { kind: 'import'; name: string; rows: Row[] }
  | { kind: 'undo'; name: string }
  | { kind: 'exclude'; name: string; terms: ExclusionTerms }
  | { kind: 'lift'; name: string }
  | { kind: 'erase'; id: string }
  | { kind: 'products'; products: Product[] }
  | { kind: 'profiles'; profiles: Profile[] };

export type StepOf<Kind> = Extract<Step, { kind: Kind }>;

export type Verdict = 'taken' | 'ignored' | 'rejected';

export interface Profile {
  userId: string;
  gender: string;
  birthYear: number;
}

export interface Product {
  productId: string;
  price?: number;
  categories?: string[];
  variantIds?: string[];
  hidden?: boolean;
  soldOut?: boolean;
}

/** When something happened, and among whom. An unknown gender or age is `ALL`. */
export interface Occasion {
  atMs: number;
  gender: string;
  age: string;
}

/** So many thousandths of one signal on one product. */
export interface Fact extends Occasion {
  productId: string;
  signal: Signal;
  thousandths: number;
}

export interface Algorithm {
  weights: Partial<Record<Signal, number>>;
  halfLifeHours?: number;
}

export interface Ranking {
  algorithms: Record<string, Algorithm>;
  carryOver?: number;
  trend?: boolean;
}

export interface Query {
  ranking: string;
  algorithm?: string;
  period: Period;
  /** `2026-04-10`, or `2026-04-10T15` for an hour. */
  date?: string;
  gender: string;
  age: string;
  category?: string[];
  includeSoldOut?: boolean;
  fill?: boolean;
}

export interface Pin {
  productId: string;
  place: number;
  startsAt: number;
  endsAt: number;
  ranking?: string;
  period?: Period;
  gender?: string;
  age?: string;
  category?: string;
}
