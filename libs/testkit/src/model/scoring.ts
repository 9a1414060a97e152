import type { ModelCatalogue } from './catalogue.ts';
import { type Algorithm, type Fact, type Query, type Ranking, SIGNALS } from './types.ts';
import { type Buckets, SHAPES, slotOf, type WallClock } from './wall-clock.ts';

export interface Scored {
  productId: string;
  score: number;
}

const WEIGHT_SCALE = 1_000_000;
const DECAY_SCALE = 65_536;
const CARRY_SCALE = 1000;
/** Points are whole numbers: this many make a score of 1. */
const POINTS_SCALE = 1000 * WEIGHT_SCALE * DECAY_SCALE * CARRY_SCALE;
const LEAST_TREND = 2;

type Points = Map<string, bigint>;

function decayOf({ weights, halfLifeHours }: Algorithm, ageHours: number): number {
  if (halfLifeHours === undefined) return DECAY_SCALE;
  const steps = weights.revenue ? 1024 : DECAY_SCALE;
  return Math.max(1, Math.round(steps * 0.5 ** (ageHours / halfLifeHours))) * (DECAY_SCALE / steps);
}

/** Every board of one moment, worked out from the facts alone. */
export class ModelScoring {
  readonly #factsBySlot = new Map<number, Fact[]>();
  readonly #totals = new Map<string, Omit<Fact, 'atMs'>[]>();

  constructor(
    private readonly rankings: Record<string, Ranking>,
    private readonly clock: WallClock,
    private readonly catalogue: ModelCatalogue,
    facts: Fact[],
    readonly nowMs: number,
  ) {
    for (const fact of facts) {
      const slot = slotOf(fact.atMs);
      const others = this.#factsBySlot.get(slot);
      if (others) others.push(fact);
      else this.#factsBySlot.set(slot, [fact]);
    }
  }

  /** The board, or with `isEarlier` the one that `previousRank` refers to. */
  board(query: Query, isEarlier = false): Scored[] {
    const { algorithms = {}, carryOver = 0, trend } = this.rankings[query.ranking] ?? {};
    const algorithm = algorithms[query.algorithm ?? Object.keys(algorithms)[0] ?? ''];
    if (!algorithm) throw new Error(`no such algorithm: ${JSON.stringify(query)}`);
    const own = this.#window(query, isEarlier);
    const before = () => this.#window(query, isEarlier, 1);
    const points = this.#addPoints(new Map(), query, algorithm, own, 1);
    if (trend) {
      const pointsBefore = this.#addPoints(new Map(), query, algorithm, before(), 1);
      const rises = [...points].map(([productId, value]): [string, number] => {
        const [now, then] = [
          Number(value) / POINTS_SCALE,
          Math.max(0, Number(pointsBefore.get(productId) ?? 0n)) / POINTS_SCALE,
        ];
        return [productId, Math.round(1e9 * ((now - then) / Math.sqrt(now + then))) / 1e9];
      });
      const rising = rises.filter(([, z]) => z >= LEAST_TREND);
      return this.#inOrder(query, rising, 1);
    }
    if (query.date && query.period === 'DAILY')
      this.#addPoints(points, query, algorithm, before(), carryOver, own.length);
    return this.#inOrder(query, [...points], POINTS_SCALE);
  }

  /** A product's plain counts in the window. */
  signals(query: Query): (productId: string) => Record<string, number> {
    const sums = new Map<string, number>();
    for (const { productId, signal, thousandths } of this.#totalsOf(query, this.#window(query).flat()))
      sums.set(`${signal}\n${productId}`, (sums.get(`${signal}\n${productId}`) ?? 0) + thousandths);
    return (productId) =>
      Object.fromEntries(SIGNALS.map((name) => [name, (sums.get(`${name}\n${productId}`) ?? 0) / 1000]));
  }

  #window({ period, date }: Query, isEarlier = false, windowsBack = 0): Buckets {
    const hasBegun = ([first = 0]: number[]) => first <= slotOf(this.nowMs);
    if (date) return this.clock.calendar(period, date, windowsBack + Number(isEarlier)).filter(hasBegun);
    const { count, unit } = SHAPES[period];
    const step = unit === 'day' ? 1 : count;
    return this.clock.rolling(period, this.nowMs, windowsBack * count + (isEarlier ? step : 0));
  }

  /** The facts of consecutive slots, with those that differ only in time added up. */
  #totalsOf({ gender, age }: Query, slots: number[]) {
    const span = `${Math.min(...slots)}+${slots.length}`;
    let totals = this.#totals.get(span);
    if (!totals) {
      const sums = new Map<string, Fact>();
      for (const fact of slots.flatMap((slot) => this.#factsBySlot.get(slot) ?? [])) {
        const key = `${fact.gender} ${fact.age} ${fact.signal} ${fact.productId}`;
        const sum = sums.get(key);
        if (sum) sum.thousandths += fact.thousandths;
        else sums.set(key, { ...fact });
      }
      totals = [...sums.values()];
      this.#totals.set(span, totals);
    }
    return totals.filter(
      (fact) => (gender === 'ALL' || gender === fact.gender) && (age === 'ALL' || age === fact.age),
    );
  }

  #addPoints(
    points: Points,
    query: Query,
    algorithm: Algorithm,
    buckets: Buckets,
    share: number,
    firstAge = 0,
  ): Points {
    // A named hour is one bucket.
    const isOneBucket = algorithm.halfLifeHours === undefined || (query.date && query.period === 'HOURLY');
    const parts = isOneBucket ? [buckets.flat()] : buckets;
    for (const [age, slots] of parts.entries()) {
      const decay = decayOf(algorithm, (firstAge + age) * SHAPES[query.period].bucketHours);
      const factor = BigInt(decay * Math.round(share * CARRY_SCALE));
      for (const { productId, signal, thousandths } of this.#totalsOf(query, slots)) {
        const weight = Math.round((algorithm.weights[signal] ?? 0) * WEIGHT_SCALE);
        if (weight === 0) continue;
        points.set(productId, (points.get(productId) ?? 0n) + BigInt(thousandths) * BigInt(weight) * factor);
      }
    }
    return points;
  }

  #inOrder(query: Query, values: [string, number | bigint][], scale: number): Scored[] {
    return values
      .filter(([productId, value]) => value > 0 && this.catalogue.isListed(productId, query))
      .map(([productId, value]) => ({ productId, value, bytes: Buffer.from(productId).toString('hex') }))
      .sort((a, b) => ((a.value === b.value ? a.bytes < b.bytes : a.value < b.value) ? 1 : -1))
      .map(({ productId, value }) => ({ productId, score: Number(value) / scale }));
  }
}
