import type { Product, Query } from './types.ts';

export class ModelCatalogue {
  readonly #products = new Map<string, Product>();
  readonly #parents = new Map<string, string>();

  put(changes: Product[]): void {
    for (const change of changes) {
      this.#products.set(change.productId, { ...this.#products.get(change.productId), ...change });
      for (const variantId of change.variantIds ?? []) this.#parents.set(variantId, change.productId);
    }
  }

  /** The product that events for this id count for. */
  productOf(id: string): string {
    return this.#parents.get(id) ?? id;
  }

  get(productId: string): Product | undefined {
    return this.#products.get(productId);
  }

  isListed(productId: string, { category = [], includeSoldOut }: Query): boolean {
    const { hidden, soldOut, categories = [] } = this.get(productId) ?? {};
    if (hidden || (soldOut && !includeSoldOut)) return false;
    const isUnder = (wanted: string) => categories.some((path) => `${path}/`.startsWith(`${wanted}/`));
    return category.length === 0 || category.some(isUnder);
  }
}
