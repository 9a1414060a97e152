import { type BucketRecord, bytesFor, type FlatEntries, type LaneWriter } from '@bestboard/boards';
import { type SumList, sumOf } from '@bestboard/ranking';
import type { LogRange } from '../sums/log-range.ts';
import type { Products } from '../sums/products.ts';
import type { WindowSums } from '../sums/window.ts';
import { type Bucket, type Column, emptyBucket, entryCountOf, isUseful, termsOf } from './bucket.ts';
import { Shelf } from './shelf.ts';
import { planUnions } from './union.ts';

const keysOf = (buckets: readonly Bucket[]) =>
  buckets.flatMap(({ columns }) => columns.map(({ key }) => key));

/**
 * A lane's buckets in Redis. Each one on the shelf holds exactly the log up to the lane's cursor.
 * Whoever calls a method has the lane to itself.
 */
export class LaneBuckets {
  readonly shelf = new Shelf();
  readonly #store: LaneWriter;
  readonly #products: Products;
  #generation: number;
  /** Where the events end that were there before the lane, once that is known, and those that it has followed. */
  #earlierEndMs = Number.POSITIVE_INFINITY;
  #followedEndMs = Number.NEGATIVE_INFINITY;

  constructor(store: LaneWriter, products: Products, generation: number) {
    this.#store = store;
    this.#products = products;
    this.#generation = generation;
  }

  get generation(): number {
    return this.#generation;
  }

  /** No event up to the cursor lies at or after it, so later buckets start empty without asking PostgreSQL. */
  get #horizonMs(): number {
    return Math.max(this.#earlierEndMs, this.#followedEndMs);
  }

  noteNoEventsFrom(ms: number): void {
    this.#earlierEndMs = Math.min(this.#earlierEndMs, ms);
  }

  /** It also works when Redis is full. */
  async drop(buckets: readonly Bucket[]): Promise<void> {
    for (const bucket of buckets) this.shelf.remove(bucket);
    await this.#store.drop({ buckets: buckets.map(({ name }) => name), keys: keysOf(buckets) });
  }

  /** A rebuild must not be made from the buckets that it replaces. */
  async enter(generation: number): Promise<void> {
    if (generation <= this.#generation) return;
    await this.drop(this.shelf.buckets);
    this.#generation = generation;
  }

  /** Adds sums to buckets. One that they make useless is skipped, and given back for the caller to be rid of. */
  #prepare(buckets: readonly Bucket[], sumsFor: (bucket: Bucket, column: Column) => SumList) {
    const { ids } = this.#products;
    const additions: { column: Column; key: string; increments: FlatEntries }[] = [];
    const useless: Bucket[] = [];
    for (const bucket of buckets) {
      const own = bucket.columns.map((column) => {
        const increments: FlatEntries = [];
        let largest = 0;
        const { products, sums } = sumsFor(bucket, column);
        for (const [at, amount] of sums.entries()) {
          increments.push(amount, ids[products[at] as number] as string);
          largest = Math.max(largest, Math.abs(amount));
        }
        column.bound += largest;
        column.size = Math.max(column.size, increments.length / 2);
        return { column, key: column.key, increments };
      });
      if (isUseful(bucket)) additions.push(...own);
      else useless.push(bucket);
    }
    this.shelf.skip(useless);
    const write = async () => {
      const sizes = await this.#store.addToBuckets(additions);
      for (const { column } of additions) column.size = sizes.get(column.key) ?? column.size;
    };
    return { useless, write };
  }

  async follow(range: LogRange): Promise<void> {
    this.#followedEndMs = Math.max(this.#followedEndMs, range.endMs);
    const { useless, write } = this.#prepare(
      this.shelf.buckets.filter((bucket) => range.touches(bucket)),
      (bucket, { signal }) => range.sumFor({ terms: termsOf(bucket), weights: { [signal]: 1 } }),
    );
    await this.drop(useless);
    await write();
  }

  /** Puts new buckets on the shelf, if Redis has room for `write` to fill them. */
  async #shelve(buckets: readonly Bucket[], write: () => Promise<void>): Promise<void> {
    // A damaged lane can have left keys that no list names, and those must not be added to.
    await this.#store.drop({ keys: keysOf(buckets) });
    const entryCount = sumOf(buckets, entryCountOf);
    if (
      entryCount > 0 &&
      !(await this.#store.ifRoom('cold', bytesFor(entryCount, this.#products.ids[1]), write))
    ) {
      this.shelf.pause();
      return this.drop(buckets);
    }
    await this.#store.listBuckets(buckets.map(({ columns, ...record }) => record));
    for (const bucket of buckets) this.shelf.put(bucket);
  }

  /** Makes buckets from sums that stand at the cursor. */
  store(records: readonly BucketRecord[], sumsFor: (bucket: BucketRecord, column: Column) => SumList) {
    const buckets = records.map((record) => emptyBucket(this.#store, record));
    const { useless, write } = this.#prepare(buckets, sumsFor);
    return this.#shelve(
      buckets.filter((bucket) => !useless.includes(bucket)),
      write,
    );
  }

  /** Makes a bucket from smaller ones by `ZUNIONSTORE`. Tells whether that was possible. */
  async rollUp(record: BucketRecord): Promise<boolean> {
    const bucket = emptyBucket(this.#store, record);
    const weightings = bucket.columns.map(({ signal }) => ({ [signal]: 1 }));
    const plans = planUnions(this.shelf.buckets, termsOf(record), weightings, this.#horizonMs);
    if (!plans) return false;
    const unions = bucket.columns.flatMap((column, index) => {
      const { sources = [], entryCount: size = 0, bound = 0 } = plans[index] ?? {};
      Object.assign(column, { size, bound });
      return sources.length > 0 ? [{ column, key: column.key, sources }] : [];
    });
    await this.#shelve([bucket], async () => {
      const sizes = await this.#store.rollUp(unions);
      for (const [index, { column }] of unions.entries()) column.size = sizes[index] as number;
    });
    return true;
  }

  /** Fills an empty window by a weighted `ZUNIONSTORE` of buckets. Tells whether that was possible. */
  async assemble({ terms, weights, sums }: WindowSums): Promise<boolean> {
    const [plan] = planUnions(this.shelf.buckets, terms, [weights], this.#horizonMs) ?? [];
    if (!plan || plan.sources.length === 0) return plan !== undefined;
    let isFilled = false;
    await this.#store.ifRoom('live', bytesFor(plan.entryCount), async () => {
      for (const [productId, sum] of await this.#store.assembleWindow(plan.sources)) {
        // Only a damaged bucket could hold a stranger or a fraction. Verifying finds those.
        const product = this.#products.numberOf(productId);
        if (product) sums.add(product, Math.round(sum));
      }
      isFilled = true;
    });
    return isFilled;
  }
}
