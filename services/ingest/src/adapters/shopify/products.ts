import { readCategories } from '@bestboard/files/values';
import { type Ledger, type ProductReport, reportProducts } from '@bestboard/ledger';
import { listOf, OPEN_END_MS, readInstant, readProduct, validate } from '@bestboard/ranking';
import { z } from 'zod';
import { STORED } from '../../intake.ts';
import { amountSchema } from '../amount.ts';

const MAX_VARIANTS = 5000;
const text = z.string().nullish();

const variantSchema = z.object({
  id: text,
  price: amountSchema.nullish(),
  inventory_quantity: amountSchema.nullish(),
  inventory_policy: text,
  /** Null if stock is not counted. Newer versions of the webhook leave it out. */
  inventory_management: text,
});
type Variant = z.infer<typeof variantSchema>;

const productSchema = z.object({
  id: z.string(),
  updated_at: text,
  title: text,
  vendor: text,
  handle: text,
  status: text,
  product_type: text,
  category: z.object({ full_name: text }).nullish(),
  image: z.object({ src: text }).nullish(),
  /** Only the first 100, while `variant_gids` has them all. */
  variants: listOf(variantSchema, MAX_VARIANTS).nullish(),
  variant_gids: listOf(z.object({ admin_graphql_api_id: z.string() }), MAX_VARIANTS).nullish(),
});
type Product = z.infer<typeof productSchema>;

const isForSale = ({ inventory_quantity, inventory_policy, inventory_management }: Variant) =>
  (inventory_quantity ?? 1) > 0 || inventory_policy === 'continue' || inventory_management === null;

/** Shopify's taxonomy, and the shop's own product type. A slash in either belongs to a step's name. */
function categoriesOf({ category, product_type }: Product): string[] {
  return [category?.full_name, product_type]
    .flatMap((path) => (path ? readCategories([path], '>') : []))
    .filter((path) => !/^[\s/]*(Uncategorized|ALL)?\s*(\/|$)/.test(path));
}

function reportOn(product: Product, { calendar }: Ledger): ProductReport {
  const variants = product.variants ?? [];
  const prices = variants.flatMap(({ price }) => price ?? []);
  const variantIds = new Set([
    ...variants.flatMap(({ id }) => id ?? []),
    ...(product.variant_gids ?? []).flatMap((variant) => variant.admin_graphql_api_id.split('/').slice(-1)),
  ]);
  const categories = categoriesOf(product);
  const update = readProduct({
    productId: product.id,
    name: product.title,
    brand: product.vendor === '' ? null : product.vendor,
    imageUrl: product.image === null ? null : product.image?.src,
    ...(product.handle && { url: `/products/${product.handle}` }),
    ...(prices.length > 0 && { price: Math.min(...prices) }),
    ...(categories.length > 0 && { categories }),
    ...(variantIds.size > 0 && { variantIds: [...variantIds] }),
    ...(variants.length > 0 && { soldOut: variants.length >= variantIds.size && !variants.some(isForSale) }),
  });
  return {
    update,
    isDelisted: (product.status ?? 'active') !== 'active',
    updatedAtMs: product.updated_at ? readInstant('updated_at', product.updated_at, calendar) : undefined,
    mayBeUncounted: variants.some((variant) => variant.inventory_management === undefined),
  };
}

async function store(ledger: Ledger, report: ProductReport): Promise<unknown[]> {
  const [refusal] = await reportProducts(ledger, [report]);
  if (refusal) throw refusal;
  return [STORED];
}

export function updateProduct(ledger: Ledger, body: unknown): Promise<unknown[]> {
  return store(ledger, reportOn(validate(productSchema, body), ledger));
}

/** Its id is never used again, so no update that comes late may bring it back. */
export function deleteProduct(ledger: Ledger, body: unknown): Promise<unknown[]> {
  const update = readProduct({ productId: validate(productSchema.pick({ id: true }), body).id });
  return store(ledger, { update, isDelisted: true, updatedAtMs: OPEN_END_MS });
}
