import { getOrAdd, type Listing, type Pin, type ProductDetails, withAncestors } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { readHead } from '../log/read.ts';
import { listPins } from './pins.ts';
import type { ProductRow } from './products.ts';

const ROWS_PER_READ = 5000;
const UNKNOWN_PRODUCT: Listing = { categories: [], soldOut: false, hidden: false };

/** The catalogue and the pins in memory, so that boards are cut and served with no query, even with PostgreSQL down. */
export class CatalogueMirror {
  /** The log entry that the mirror has caught up with. */
  seq = 0;
  pins: readonly Pin[] = [];
  /** The first currency that an order named. */
  firstCurrency: string | null = null;
  readonly #db: Db;
  readonly #products = new Map<string, { listing: Listing; detailsJson: string }>();
  /** Products that are listed alike share one object, so callers can cache by it. */
  readonly #listings = new Map<string, Listing>([[JSON.stringify([[], false, false]), UNKNOWN_PRODUCT]]);
  readonly #members = new Map<string, Set<string>>();
  readonly #listeners = new Set<(productId: string) => void>();
  #syncing: Promise<void> | undefined;

  constructor(ledger: Ledger) {
    this.#db = ledger.db;
  }

  listingOf(productId: string): Listing {
    return this.#products.get(productId)?.listing ?? UNKNOWN_PRODUCT;
  }

  /** The product's `ProductDetails` as JSON, ready to be sent, or `null` if the catalogue lacks it. */
  detailsJsonOf(productId: string): string {
    return this.#products.get(productId)?.detailsJson ?? 'null';
  }

  /** Every category that was ever used, with the products that are in it now. */
  get categories(): ReadonlyMap<string, ReadonlySet<string>> {
    return this.#members;
  }

  /** Calls `listener` for each product whose listing changes. Returns the way to stop that. */
  onRelisting(listener: (productId: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Catches up with the given catalogue change, by default the latest. */
  async sync(catalogueSeq?: number): Promise<void> {
    const wantedSeq = catalogueSeq ?? (await readHead(this.#db)).catalogueSeq;
    while (this.seq < wantedSeq) {
      this.#syncing ??= this.#readChanges(wantedSeq).finally(() => {
        this.#syncing = undefined;
      });
      await this.#syncing;
    }
  }

  async #readChanges(toSeq: number): Promise<void> {
    const added = await this.#db
      .selectFrom('categories')
      .select('path')
      .where('seq', '>', this.seq)
      .execute();
    for (const { path } of added) getOrAdd(this.#members, path, () => new Set());
    for (let after = { seq: this.seq + 1, product_id: '' }; ; ) {
      const { rows } = await sql<ProductRow>`
        select * from products where (seq, product_id) > (${after.seq}, ${after.product_id})
        order by seq, product_id limit ${ROWS_PER_READ}
      `.execute(this.#db);
      for (const row of rows) this.#take(row);
      const last = rows[ROWS_PER_READ - 1];
      if (!last) break;
      after = last;
    }
    this.pins = await listPins(this.#db);
    this.firstCurrency = (
      await this.#db.selectFrom('ledger_head').select('currency').executeTakeFirstOrThrow()
    ).currency;
    this.seq = toSeq;
  }

  #take(row: ProductRow): void {
    const {
      product_id: productId,
      name,
      brand,
      price,
      image_url: imageUrl,
      url,
      categories,
      sold_out: soldOut,
    } = row;
    const hidden = row.hidden || row.taken_down;
    const before = this.listingOf(productId);
    const listing = getOrAdd(this.#listings, JSON.stringify([categories, soldOut, hidden]), () => ({
      categories: withAncestors(categories),
      soldOut,
      hidden,
    }));
    const details: ProductDetails = {
      name,
      brand,
      price,
      imageUrl: imageUrl ?? undefined,
      url: url ?? undefined,
      categories,
      soldOut,
    };
    if (row.removed && !hidden) this.#products.delete(productId);
    else
      this.#products.set(productId, { listing, detailsJson: JSON.stringify(row.removed ? null : details) });
    if (listing === before) return;
    for (const category of before.categories) this.#members.get(category)?.delete(productId);
    for (const category of listing.categories)
      getOrAdd(this.#members, category, () => new Set()).add(productId);
    for (const listener of this.#listeners) listener(productId);
  }
}
