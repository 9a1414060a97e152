// The model states the rules a second time, by brute force. It must import nothing from the product.

export const PERIODS = ['HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY'] as const;
export const GENDERS = ['F', 'M'] as const;
export const AGES = ['TEENS', 'TWENTIES', 'THIRTIES', 'FORTIES', 'FIFTIES'] as const;
export const SIGNALS = ['views', 'carts', 'likes', 'orders', 'units', 'revenue', 'logRevenue'] as const;

export type Period = (typeof PERIODS)[number];
export type Signal = (typeof SIGNALS)[number];

export interface Item {
  productId: string;
  quantity?: number;
  unitPrice?: number;
}

/** An event as it is sent, in the standard spelling. */
export interface SentEvent extends Partial<Item> {
  eventId: string;
  type: 'view' | 'cart' | 'like' | 'unlike' | 'order' | 'cancel';
  /** Epoch milliseconds. */
  occurredAt?: number;
  userId?: string;
  sessionId?: string;
  gender?: string;
  age?: number | string;
  orderId?: string;
  items?: Item[];
}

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
