import { hash } from 'node:crypto';
import { AGE_BANDS, AUDIENCES, GENDERS, PERIODS, type Span } from '@bestboard/ranking';
import { bisect, cumsum, range } from 'd3-array';
import { randomLcg } from 'd3-random';

/** Marks every invented product. It sorts after letters and digits, so a search lists a shop's own first. */
export const PRODUCT_PREFIX = '~load-';
export const ROOT_CATEGORY = 'load-test';
export const CATEGORIES = range(21).map((index) => `${ROOT_CATEGORY}/c${index}`);
export const PAGE_SIZE = 100;

const ACTIVE_SHOPPERS = 20_000;
const EVENTS_PER_SHOPPER = 5;
const SALE_PRODUCTS = 10;
export const GROUPS = GENDERS.flatMap((gender) => AGE_BANDS.map((age) => ({ gender, age })));

export interface Workload {
  seed: number;
  products: number;
  /** Zipf by default. In a sale, half of all events go to ten products. */
  shape?: 'zipf' | 'flat' | 'sale';
}

export const productId = (product: number) => PRODUCT_PREFIX + product;
export const productNumber = (id: string) => Number(id.slice(PRODUCT_PREFIX.length));
export const priceOf = (product: number) => 1000 * (1 + ((product * 7919) % 200));
export const categoryOf = (product: number) => CATEGORIES[product % CATEGORIES.length] as string;

export const describeProduct = (product: number) => ({
  productId: productId(product),
  name: `Test product ${product}`,
  brand: `Brand ${product % 500}`,
  price: priceOf(product),
  categories: [categoryOf(product)],
});

/** A fifth of the shoppers have told neither gender nor age. */
export function profileOf(shopper: number): Partial<(typeof GROUPS)[number]> | undefined {
  return shopper % 5 === 0 ? undefined : GROUPS[Math.floor(shopper / 5) % GROUPS.length];
}

/** Draws whole numbers below `count`: evenly, or each in proportion to 1 / (itself + 1). */
function drawing(count: number, random: () => number, flat = false): () => number {
  if (flat) return () => Math.floor(random() * count);
  const sums = cumsum(range(count), (index) => 1 / (index + 1));
  return () => bisect(sums, random() * (sums.at(-1) ?? 0));
}

/** What shoppers do: 90% views, 7% likes and 3% orders. */
export function createActions({ seed, products, shape }: Workload) {
  const random = randomLcg(seed);
  const anyProduct = drawing(products, random, shape === 'flat');
  const saleProduct = drawing(Math.min(SALE_PRODUCTS, products), random, true);
  return () => {
    const share = random();
    return {
      type: share < 0.9 ? 'view' : share < 0.97 ? 'like' : 'order',
      product: shape === 'sale' && random() < 0.5 ? saleProduct() : anyProduct(),
      shopper: Math.floor(random() * ACTIVE_SHOPPERS),
    } as const;
  };
}

function uuidOf(text: string): string {
  const hex = hash('md5', text);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/**
 * A seeded stream of events, whose ids differ with `series`. No shopper meets a product twice, so that
 * every event counts and a board is a plain sum.
 */
export function createEvents(workload: Workload, series: string) {
  const nextAction = createActions(workload);
  const met = new Set<number>();
  let count = 0;

  const next = (atMs: number | undefined) => {
    const { type, product, shopper } = nextAction();
    const crowd = Math.floor(count / (ACTIVE_SHOPPERS * EVENTS_PER_SHOPPER));
    if (count % (ACTIVE_SHOPPERS * EVENTS_PER_SHOPPER) === 0) met.clear();
    const meeting = product * ACTIVE_SHOPPERS + shopper;
    const userId = met.has(meeting) ? `${series}-visitor-${count}` : `${series}-${crowd}-${shopper}`;
    met.add(meeting);
    const eventId = uuidOf(`${series} ${count++}`);
    return {
      eventId,
      type,
      productId: productId(product),
      userId,
      ...(atMs !== undefined && { occurredAt: new Date(atMs).toISOString() }),
      ...profileOf(shopper),
      ...(type === 'order' && { orderId: `o-${eventId}`, quantity: 1, unitPrice: priceOf(product) }),
    };
  };

  /** The next events, spread evenly over `span`, or without one left to the time of receipt. */
  return (size: number, span?: Span) =>
    range(size).map((index) => next(span && span.fromMs + ((span.toMs - span.fromMs) * index) / size));
}

export type EventStream = ReturnType<typeof createEvents>;
export type TestEvent = ReturnType<EventStream>[number];

export type Facets = Record<'period' | 'gender' | 'age' | 'category', string>;

const narrowness = (facets: Facets) => Object.values(facets).filter((value) => value !== 'ALL').length;

/** Every period, audience and category, the broadest first. */
export const facetsOver = (categories: string[]): Facets[] =>
  PERIODS.flatMap((period) =>
    AUDIENCES.flatMap((audience) =>
      ['ALL', ...categories].map((category) => ({ period, ...audience, category })),
    ),
  ).sort((a, b) => narrowness(a) - narrowness(b));

/** With two algorithms these are 3,168 boards. */
export const ALL_FACETS = facetsOver(CATEGORIES);

export const pagePath = (query: Record<string, string>) =>
  `/api/v1/rankings?${new URLSearchParams({ size: String(PAGE_SIZE), ...query })}`;

const READS_DRAWN = 50_000;

/** Paths for a load generator to go round and round. */
export function drawReads({ seed, shape }: Workload, facets: Facets[]): string[] {
  const paths = facets.map(pagePath);
  const next = drawing(paths.length, randomLcg(seed), shape === 'flat');
  return range(READS_DRAWN).map(() => paths[next()] as string);
}
