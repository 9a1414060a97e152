import { KINDS } from './garments.ts';
import type { Kind } from './pictures/drawings.ts';

export interface Behaviour {
  productCount: number;
  kinds: Kind[];
  /** Times the garment's usual price. */
  priceFactor: number;
  /** Views a day of the group's first, second and last product. A rising product has them at its peak. */
  dailyViews: [first: number, second: number, last: number];
  likesPerView: number;
  ordersPerView: number;
}

/**
 * The first product of three groups stands far enough out to lead one algorithm each: `count` falls for
 * the much viewed one, `log` for the cheap hit and `linear` for the expensive one.
 */
export const BEHAVIOURS = {
  'expensive-steady': {
    productCount: 12,
    kinds: ['coat', 'handbag', 'boots', 'puffer'],
    priceFactor: 3,
    dailyViews: [700, 130, 70],
    likesPerView: 0.05,
    ordersPerView: 0.03,
  },
  'much-viewed': {
    productCount: 7,
    kinds: ['sneakers', 'dress', 'puffer', 'handbag', 'boots', 'knit', 'skirt'],
    priceFactor: 1.5,
    dailyViews: [2100, 850, 500],
    likesPerView: 0.07,
    ordersPerView: 0.002,
  },
  'cheap-hit': {
    productCount: 10,
    kinds: ['tee', 'tote', 'hoodie', 'cap', 'scarf', 'skirt', 'shirt'],
    priceFactor: 0.6,
    dailyViews: [680, 300, 170],
    likesPerView: 0.03,
    ordersPerView: 0.13,
  },
  rising: {
    productCount: 24,
    kinds: KINDS,
    priceFactor: 1,
    dailyViews: [420, 400, 300],
    likesPerView: 0.06,
    ordersPerView: 0.04,
  },
  'quiet-steady': {
    productCount: 40,
    kinds: ['trousers', 'shirt', 'knit', 'tee', 'backpack', 'scarf', 'sneakers'],
    priceFactor: 0.9,
    dailyViews: [60, 55, 20],
    likesPerView: 0.01,
    ordersPerView: 0.16,
  },
  'long-tail': {
    productCount: 227,
    kinds: KINDS,
    priceFactor: 1,
    dailyViews: [25, 22, 2],
    likesPerView: 0.04,
    ordersPerView: 0.03,
  },
} satisfies Record<string, Behaviour>;

export type BehaviourName = keyof typeof BEHAVIOURS;
