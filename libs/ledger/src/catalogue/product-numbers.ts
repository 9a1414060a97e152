import { randomInt } from 'node:crypto';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';

/** A `Map` holds 2^24 entries. */
export const MAX_PRODUCT_IDS = 16_000_000;

/** The numbers that the journal and the totals know products and variants by. Number 0 is no product. */
export class ProductNumbers {
  readonly ids = [''];
  readonly firstDays = [Number.NEGATIVE_INFINITY];
  readonly stamps = [0];
  readonly numbers = new Map([['', 0]]);

  /** The numbers of those of `productIds` that have one. */
  numbersOf(productIds: Iterable<string>): Set<number> {
    return new Set([...productIds].flatMap((productId) => this.numbers.get(productId) ?? []));
  }
}

/** Keeps this process's copy of the numbers, which only grows. It is replaced if the database was. */
export class ProductNumberCache {
  #known = new ProductNumbers();
  #firstRead: Promise<unknown> | undefined;

  /** The first read is a long one, so call this before taking a lock or a snapshot. */
  warmUp(db: Db): Promise<unknown> {
    this.#firstRead ??= this.read(db).catch((error) => {
      this.#firstRead = undefined;
      throw error;
    });
    return this.#firstRead;
  }

  /** Holds every number that `db` can see. A snapshot may be older than the copy, but the writer's view is not. */
  async read(db: Db, isWriter = false): Promise<ProductNumbers> {
    const known = this.#known;
    const lastKnown = known.ids.length - 1;
    const { rows } = await sql<{ number: number; product_id: string; first_day: number; stamp: number }>`
      select * from product_numbers
      where number >= least(${lastKnown}, (select max(number) from product_numbers)) order by number
    `.execute(db);
    const isForeign =
      (isWriter && (rows.at(-1)?.number ?? 0) < lastKnown) ||
      rows.some(({ number, stamp }) => (known.stamps[number] ?? stamp) !== stamp);
    if (isForeign) {
      this.#known = new ProductNumbers();
      return this.read(db, isWriter);
    }
    for (const { number, product_id: productId, first_day: firstDay, stamp } of rows) {
      if (number < known.ids.length) continue;
      known.ids.push(productId);
      known.firstDays.push(firstDay);
      known.stamps.push(stamp);
      known.numbers.set(productId, number);
    }
    return known;
  }
}

/** The earliest day on which any of these products has history, if one has any. */
export async function readFirstDay(
  { db, productNumbers }: { db: Db; productNumbers: ProductNumberCache },
  productIds: Iterable<string>,
): Promise<number | null> {
  const numbers = (await productNumbers.read(db)).numbersOf(productIds);
  const { rows } = await sql<{ day: number | null }>`
    select min(first_day) as day from product_numbers where number = ${anyOf(numbers, 'bigint')}
  `.execute(db);
  return rows[0]?.day ?? null;
}

/** Gives out numbers in one write. The copy learns of them from the database, once they are committed. */
export class ProductNumbering {
  readonly known: ProductNumbers;
  readonly #firstNew: number;
  readonly #added = new Map<string, number>();
  /** For new products, and for those that now have history from an earlier day. */
  readonly #firstDays = new Map<number, number>();

  constructor(known: ProductNumbers) {
    this.known = known;
    this.#firstNew = known.ids.length;
  }

  hasRoomFor(productId: string): boolean {
    return this.#firstNew + this.#added.size <= MAX_PRODUCT_IDS || this.known.numbers.has(productId);
  }

  /** The number of a product that has history on `day`. */
  numberOf(productId: string, day: number): number {
    let number = this.known.numbers.get(productId);
    if (number !== undefined && day >= (this.known.firstDays[number] as number)) return number;
    number ??= this.#added.get(productId);
    if (number === undefined) {
      number = this.#firstNew + this.#added.size;
      this.#added.set(productId, number);
    }
    this.#firstDays.set(number, Math.min(day, this.#firstDays.get(number) ?? day));
    return number;
  }

  async save(trx: Db): Promise<void> {
    if (this.#firstDays.size === 0) return;
    const addedIds = [...this.#added.keys()];
    await sql`
      insert into product_numbers (number, product_id, first_day, stamp)
      select *, ${randomInt(1, 2 ** 31)}::integer from ${given([...this.#firstDays], {
        number: ['integer', ([number]) => number],
        product_id: ['id', ([number]) => addedIds[number - this.#firstNew] ?? this.known.ids[number]],
        first_day: ['integer', ([, day]) => day],
      })}
      where not exists (select from product_numbers as known where number = given.number and first_day <= given.first_day)
      on conflict (number) do update set first_day = excluded.first_day
    `.execute(trx);
  }
}
