import type { BucketRecord } from '@bestboard/boards';
import { MINUTE_MS, sumOf } from '@bestboard/ranking';
import { type Bucket, entryCountOf, isUseful, MAX_UNION_ENTRIES } from './bucket.ts';

/** Beyond this a lane's oldest buckets go: windows that reach them are too large for a union anyway. */
const MAX_ENTRIES = 2 * MAX_UNION_ENTRIES;
const PAUSE_MS = 10 * MINUTE_MS;

/** Which buckets a lane has in Redis, and which it should make or give up. */
export class Shelf {
  readonly #buckets = new Map<string, Bucket>();
  /** Too large to be of use, so not made again. */
  readonly #skipped = new Set<string>();
  #pausedUntilMs = 0;

  get buckets(): Bucket[] {
    return [...this.#buckets.values()];
  }

  get entryCount(): number {
    return sumOf(this.buckets, entryCountOf);
  }

  get entriesLeft(): number {
    return MAX_ENTRIES - this.entryCount;
  }

  put(bucket: Bucket): void {
    this.#buckets.set(bucket.name, bucket);
  }

  remove({ name }: BucketRecord): void {
    this.#buckets.delete(name);
  }

  skip(buckets: readonly BucketRecord[]): void {
    for (const { name } of buckets) this.#skipped.add(name);
  }

  /** When memory is short, no bucket is made for a while, and windows come from PostgreSQL. */
  pause(): void {
    this.#pausedUntilMs = performance.now() + PAUSE_MS;
  }

  missingOf(wanted: readonly BucketRecord[]): BucketRecord[] {
    if (performance.now() < this.#pausedUntilMs) return [];
    return wanted.filter(({ name }) => !this.#buckets.has(name) && !this.#skipped.has(name));
  }

  /** Those that are not wanted, or too large. The latter are skipped for as long as they are wanted. */
  surplusOver(wanted: readonly BucketRecord[]): Bucket[] {
    const names = new Set(wanted.map(({ name }) => name));
    for (const name of this.#skipped) if (!names.has(name)) this.#skipped.delete(name);
    let entryCount = 0;
    for (const bucket of wanted.flatMap(({ name }) => this.#buckets.get(name) ?? [])) {
      entryCount += entryCountOf(bucket);
      if (entryCount > MAX_ENTRIES || !isUseful(bucket)) this.#skipped.add(bucket.name);
    }
    return this.buckets.filter(({ name }) => !names.has(name) || this.#skipped.has(name));
  }
}
