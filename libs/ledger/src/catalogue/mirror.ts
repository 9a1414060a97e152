import { getOrAdd, type Listing, type Pin, type ProductDetails, withAncestors } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { readHead } from '../log/read.ts';
import { listPins } from './pins.ts';
import { categoriesIn, PRODUCT_COLUMNS, type ProductRow } from './product-rows.ts';

const ROWS_PER_READ = 5000;
const UNKNOWN_PRODUCT: Listing = { categories: [], soldOut: false, hidden: false };

/** What all the products have in common that are listed alike. */
interface Shelf {
  listing: Listing;
  /** The end of their details' JSON. */
  jsonEnd: string;
}

interface Product {
  shelf: Shelf;
  /** The JSON of its other details, or null for a takedown of a product that the catalogue lacks. */
  ownJson: string | null;
}

type SharedDetails = Pick<ProductDetails, 'categories' | 'soldOut'>;

function makeShelf(details: SharedDetails, hidden: boolean): Shelf {
  const { categories, soldOut } = details;
  const isBlank = categories.length === 0 && !soldOut && !hidden;
  return {
    listing: isBlank ? UNKNOWN_PRODUCT : { categories: withAncestors(categories), soldOut, hidden },
    jsonEnd: `,${JSON.stringify(details).slice(1)}`,
  };
}

function ownJsonOf({ name, brand, price, image_url: imageUrl, url }: ProductRow): string {
  const details: Omit<ProductDetails, keyof SharedDetails> = {
    name,
    brand,
    price,
    imageUrl: imageUrl ?? undefined,
    url: url ?? undefined,
  };
  return JSON.stringify(details);
}

/** The catalogue and the pins in memory, so that boards are cut and served with no query, even with PostgreSQL down. */
export class CatalogueMirror {
  /** The log entry that the mirror has caught up with. */
  seq = 0;
  pins: readonly Pin[] = [];
  /** The first currency that an order named. */
  firstCurrency: string | null = null;
  readonly #db: Db;
  readonly #products = new Map<string, Product>();
  /** Products that are listed alike share one `Listing`, so callers can cache by it. */
  readonly #shelves = new Map<string, Shelf>();
  readonly #members = new Map<string, Set<string>>();
  readonly #listeners = new Set<(productId: string) => void>();
  #syncing: Promise<void> | undefined;

  constructor(ledger: Ledger) {
    this.#db = ledger.db;
  }

  listingOf(productId: string): Listing {
    return this.#products.get(productId)?.shelf.listing ?? UNKNOWN_PRODUCT;
  }

  /** The product's `ProductDetails` as JSON, ready to be sent, or `null` if the catalogue lacks it. */
  detailsJsonOf(productId: string): string {
    const product = this.#products.get(productId);
    return product?.ownJson ? product.ownJson.slice(0, -1) + product.shelf.jsonEnd : 'null';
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
    let reachedSeq = toSeq;
    for (let after = { seq: this.seq + 1, product_id: '' }; ; ) {
      const { rows } = await sql<ProductRow & { seq: number }>`
        select ${PRODUCT_COLUMNS}, seq from products where (seq, product_id) > (${after.seq}, ${after.product_id})
        order by seq, product_id limit ${ROWS_PER_READ}
      `.execute(this.#db);
      for (const row of rows) this.#take(row);
      const last = rows[ROWS_PER_READ - 1];
      if (!last) break;
      after = last;
      // A long reading takes in later changes too, and they must not all be read again.
      reachedSeq = (await readHead(this.#db)).catalogueSeq;
    }
    const added = await this.#db
      .selectFrom('categories')
      .select('path')
      .where('seq', '>', this.seq)
      .execute();
    for (const { path } of added) getOrAdd(this.#members, path, () => new Set());
    this.pins = await listPins(this.#db);
    this.firstCurrency = (
      await this.#db.selectFrom('ledger_head').select('currency').executeTakeFirstOrThrow()
    ).currency;
    this.seq = reachedSeq;
  }

  #take(row: ProductRow): void {
    const { product_id: productId, paths, sold_out: soldOut, removed } = row;
    const hidden = row.hidden || row.taken_down;
    const before = this.listingOf(productId);
    const shelf = getOrAdd(this.#shelves, `${Number(soldOut)}${Number(hidden)}${paths}`, () =>
      makeShelf({ categories: categoriesIn(paths), soldOut }, hidden),
    );
    if (removed && !hidden) this.#products.delete(productId);
    else this.#products.set(productId, { shelf, ownJson: removed ? null : ownJsonOf(row) });
    const { listing } = shelf;
    if (listing === before) return;
    for (const category of before.categories) this.#members.get(category)?.delete(productId);
    for (const category of listing.categories)
      getOrAdd(this.#members, category, () => new Set()).add(productId);
    for (const listener of this.#listeners) listener(productId);
  }
}
