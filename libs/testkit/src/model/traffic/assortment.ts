import { AGES, GENDERS, PERIODS, type Product, type Profile, type Query, type Ranking } from '../types.ts';
import { slotOf, type WallClock } from '../wall-clock.ts';
import type { Dice } from './dice.ts';

/** The shipped rankings, with decaying algorithms added. */
export const MODEL_RANKINGS: Record<string, Ranking> = {
  POPULARITY: {
    carryOver: 0.1,
    algorithms: {
      people: { weights: { viewers: 0.1, likes: 0.2, buyers: 0.7 } },
      count: { weights: { views: 0.1, likes: 0.2, orders: 0.7 } },
      log: { weights: { views: 0.1, likes: 0.2, logRevenue: 0.7 } },
      linear: { weights: { views: 0.1, likes: 0.2, revenue: 0.7 } },
      fading: { weights: { views: 0.1, carts: 0.3, orders: 0.7 }, halfLifeHours: 6 },
    },
  },
  SALES: {
    algorithms: {
      revenue: { weights: { revenue: 1 } },
      units: { weights: { units: 1 } },
      orders: { weights: { orders: 1 } },
      buyers: { weights: { buyers: 1 } },
      fading: { weights: { revenue: 1 }, halfLifeHours: 30 },
    },
  },
  LIKE: { algorithms: { likes: { weights: { likes: 1 } } } },
  TRENDING: { trend: true, algorithms: { rising: { weights: { viewers: 1, likes: 1, buyers: 1 } } } },
};

const LEAVES = ['women/bags/totes', 'women/bags', 'women/shoes', 'women/bagsets', 'men/shoes', '가방/{a}:b'];
export const CATEGORIES = [...LEAVES, 'women', 'men', '가방'];
/** The last two sort one way in UTF-8 and the other in UTF-16. */
const ID_PREFIXES = ['p', 'P', 'p:', '상품 ', '\uff50', '\u{1f45c}'];

export const productIdOf = (index: number) => `${ID_PREFIXES[index % ID_PREFIXES.length]}${index}`;
export const variantIdsOf = (index: number) =>
  index % 5 === 1 ? ['S', 'L'].map((size) => `${productIdOf(index)}-${size}`) : [];
export const skusOf = (index: number) => [productIdOf(index), ...variantIdsOf(index)];
export const withoutSize = (sku: string) => sku.replace(/-[SL]$/, '');
export const priceFrom = (dice: Dice) => dice.pick([0, 0.99, 7, 19.99, 33.335, 250, 32_000]);

/**
 * All but every eleventh product, and one more for each category, so that no category ever empties.
 * Half of those with variants do not list them yet.
 */
export function firstProducts(dice: Dice, count: number): Product[] {
  const products = Array.from({ length: count }, (_, index) => ({
    productId: productIdOf(index),
    price: priceFrom(dice),
    categories: [dice.pick(LEAVES)],
    variantIds: index % 10 === 6 ? [] : variantIdsOf(index),
  }));
  return [
    ...products.filter(({ variantIds }, index) => index % 11 !== 3 || variantIds.length > 0),
    ...LEAVES.map((path) => ({ productId: `in ${path}`, categories: [path] })),
  ];
}

/** Moves, hides, sells out or brings back a product, or lists it late. None of it changes how events count. */
export function listingChange(dice: Dice, productId: string): Product {
  return dice.pick<Product>([
    { productId, categories: dice.shuffled(LEAVES).slice(0, dice.below(4)) },
    { productId, hidden: dice.chance(0.5) },
    { productId, soldOut: dice.chance(0.5) },
  ]);
}

/** Born in the middle of an age band, so that the day of the birthday does not matter. */
export const profileOf = (dice: Dice, userId: string, nowMs: number): Profile => ({
  userId,
  gender: dice.pick(GENDERS),
  birthYear: new Date(nowMs).getUTCFullYear() - dice.pick([15, 25, 35, 45, 65]),
});

export function randomQuery(dice: Dice, clock: WallClock, nowMs: number): Query {
  const ranking = dice.pick(['POPULARITY', 'POPULARITY', 'SALES', ...Object.keys(MODEL_RANKINGS)]);
  const { algorithms = {}, trend } = MODEL_RANKINGS[ranking] ?? {};
  const period = dice.pick(trend ? PERIODS.slice(0, 3) : PERIODS);
  const pastMs = nowMs - dice.pick([0, 0, 1, 2, 24, 24 * 8]) * 3_600_000;
  const { HOURLY: hour, day } = clock.namesOf(slotOf(pastMs));
  return {
    ranking,
    algorithm: dice.pick(Object.keys(algorithms)),
    period,
    ...(dice.chance(0.35) && { date: period === 'HOURLY' ? hour : day }),
    gender: dice.chance(0.5) ? 'ALL' : dice.pick(GENDERS),
    age: dice.chance(0.6) ? 'ALL' : dice.pick(AGES),
    ...(dice.chance(0.45) && { category: dice.shuffled(CATEGORIES).slice(0, dice.pick([1, 1, 1, 3])) }),
    includeSoldOut: dice.chance(0.25),
  };
}
