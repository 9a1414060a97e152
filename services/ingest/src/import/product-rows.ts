import type { FileRecord } from '@bestboard/files';
import type { RateOf, ReturnedRow, RowOrigin, StagedRow } from '@bestboard/ledger';
import { type ProductUpdate, quote, readProduct } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import type { ImportRun } from './import-run.ts';

/** What one row says about a product. A variant's row, or a translation, only fills in what the product's own lacks. */
export interface ProductRow {
  update: ProductUpdate;
  role: 'own' | 'variant' | 'translation';
}

/** Past this many, a variant that two products claim costs the second its import, and a parent may go without a price. */
const REMEMBERED_VARIANTS = 1_000_000;

const lowest = (prices: (number | null | undefined)[]) =>
  prices.filter((price) => typeof price === 'number').sort((a, b) => a - b)[0];

/** True if all the variants that say anything say so. */
function ofAll(variants: ProductUpdate[], field: 'soldOut' | 'hidden'): boolean | undefined {
  const stated = variants.flatMap((variant) => variant[field] ?? []);
  return stated.length > 0 ? stated.every(Boolean) : undefined;
}

/** Turns the rows of one command into products, each with its variants. */
export class ProductRows {
  readonly #parentsByVariant = new LRUCache<string, string>({
    maxSize: REMEMBERED_VARIANTS,
    sizeCalculation: () => 1,
  });
  /** Magento gives each variant a hidden product of its own, and their parent no price. */
  readonly #hiddenPrices = new LRUCache<string, number>({
    maxSize: REMEMBERED_VARIANTS,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly run: ImportRun,
    private readonly rateOf: RateOf,
  ) {}

  stage({ fields }: FileRecord, origin: RowOrigin): StagedRow<ProductRow> {
    const { parentId, isTranslation, currency, ...own } = fields;
    if (typeof own.price === 'number' && typeof currency === 'string') own.price *= this.rateOf(currency);
    const isVariant = parentId !== undefined && parentId !== own.productId;
    const update = readProduct(
      isVariant
        ? { ...own, productId: parentId, variantIds: [own.productId ?? [], own.variantIds ?? []].flat() }
        : own,
    );
    const { productId, variantIds, price, hidden } = update;
    if (variantIds) update.variantIds = variantIds.filter((id) => this.#claim(id, productId, origin));
    if (hidden && !isVariant && !isTranslation && typeof price === 'number')
      this.#hiddenPrices.set(productId, price);
    const role = isVariant ? 'variant' : isTranslation ? 'translation' : 'own';
    return { origin, section: 'products', key: productId, payload: { update, role } };
  }

  /** Shops do use one SKU twice, which should not cost a product its other variants. */
  #claim(variantId: string, productId: string, origin: RowOrigin): boolean {
    const parentId = this.#parentsByVariant.get(variantId) ?? productId;
    this.#parentsByVariant.set(variantId, parentId);
    if (parentId !== productId)
      this.run.report(
        origin,
        `the variant ${quote(variantId)} stays with ${quote(parentId)}, which lists it too`,
      );
    return parentId === productId;
  }

  /** As in a PUT, a later row updates only the fields it has. */
  merge(rows: ReturnedRow<ProductRow>[]): ProductUpdate {
    const updatesOf = (role: ProductRow['role'], from = rows) =>
      from.flatMap(({ payload }) => (payload.role === role ? payload.update : []));
    const product: ProductUpdate = Object.assign(
      {},
      ...updatesOf('translation').reverse(),
      ...updatesOf('own'),
    );
    const lastFile = rows.findLast(({ payload }) => payload.role === 'variant')?.origin.file;
    const variants = updatesOf(
      'variant',
      rows.filter(({ origin }) => origin.file === lastFile),
    );
    if (variants.length === 0) {
      const price = lowest((product.variantIds ?? []).map((id) => this.#hiddenPrices.get(id)));
      return price === undefined ? product : { price, ...product };
    }

    const offered = variants.some((variant) => !variant.hidden && variant.price !== undefined)
      ? variants.filter((variant) => !variant.hidden)
      : variants;
    const variantIds = [product, ...updatesOf('variant')].flatMap((update) => update.variantIds ?? []);
    const merged: ProductUpdate = {
      ...Object.assign({}, ...variants.toReversed()),
      price: lowest(offered.map(({ price }) => price)),
      soldOut: ofAll(offered, 'soldOut'),
      hidden: ofAll(variants, 'hidden'),
      ...product,
      variantIds: variantIds.length > 0 ? [...new Set(variantIds)] : undefined,
    };
    return Object.fromEntries(
      Object.entries(merged).filter(([, value]) => value !== undefined),
    ) as ProductUpdate;
  }
}
