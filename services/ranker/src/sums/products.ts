import type { CatalogueMirror, Ledger, ProductNumbers } from '@bestboard/ledger';
import { getOrAdd, isListed, type Listing, type ProductFilter } from '@bestboard/ranking';

/** Gives those of some candidates that list a product, by the number of its listing. */
export type Listers<Candidate> = (listing: number) => readonly Candidate[];

export interface Relisting {
  product: number;
  earlierListing: number;
}

/**
 * Each product's id and listing, by its number. They change only in `catchUp`, so that all of one round sees
 * one catalogue. Products that are listed alike share a listing, so each filter is tested once for all of them.
 */
export class Products {
  readonly #ledger: Ledger;
  readonly #catalogue: CatalogueMirror;
  readonly #listings: Listing[] = [];
  readonly #listingNumbers = new Map<Listing, number>();
  readonly #relisted = new Set<number>();
  #known: ProductNumbers | undefined;
  #listingOf: number[] = [];
  readonly close: () => void;

  constructor(ledger: Ledger, catalogue: CatalogueMirror) {
    this.#ledger = ledger;
    this.#catalogue = catalogue;
    this.close = catalogue.onRelisting((productId) => {
      const product = this.numberOf(productId);
      if (product !== undefined && product < this.#listingOf.length) this.#relisted.add(product);
    });
  }

  get ids(): readonly string[] {
    return this.#known?.ids ?? [];
  }

  numberOf(productId: string): number | undefined {
    return this.#known?.numbers.get(productId);
  }

  listingOf(product: number): number {
    return this.#listingOf[product] as number;
  }

  #lookUp(product: number): void {
    const listing = this.#catalogue.listingOf(this.ids[product] as string);
    this.#listingOf[product] = getOrAdd(
      this.#listingNumbers,
      listing,
      () => this.#listings.push(listing) - 1,
    );
  }

  /** Takes in new products and the catalogue as it is now. Gives the products whose listing has changed. */
  async catchUp(): Promise<Relisting[]> {
    const { productNumbers, db } = this.#ledger;
    await productNumbers.warmUp(db);
    const known = await productNumbers.read(db);
    const relisted = [...this.#relisted]
      .filter((product) => product < known.ids.length)
      .map((product) => ({ product, earlierListing: this.listingOf(product) }));
    this.#relisted.clear();
    if (known !== this.#known) this.#listingOf = [];
    this.#known = known;
    for (let product = this.#listingOf.length; product < known.ids.length; product++) this.#lookUp(product);
    for (const { product } of relisted) this.#lookUp(product);
    return relisted;
  }

  /** Good until the next `catchUp`. */
  listersAmong<Candidate>(
    candidates: readonly Candidate[],
    filterOf: (candidate: Candidate) => ProductFilter,
  ): Listers<Candidate> {
    const ANY = '';
    const byCategory = new Map<string, Candidate[]>();
    for (const candidate of candidates) {
      const { categories } = filterOf(candidate);
      for (const category of categories.length > 0 ? categories : [ANY])
        getOrAdd(byCategory, category, () => []).push(candidate);
    }
    const find = (listing: Listing) => {
      const found: Candidate[] = [];
      for (const category of [ANY, ...listing.categories])
        for (const candidate of byCategory.get(category) ?? [])
          if (isListed(listing, filterOf(candidate)) && !found.includes(candidate)) found.push(candidate);
      return found;
    };
    const byListing = new Array<Candidate[] | undefined>(this.#listings.length);
    return (listing) => {
      byListing[listing] ??= find(this.#listings[listing] as Listing);
      return byListing[listing];
    };
  }
}
