import { z } from 'zod';
import { type GenderFacet, readGender } from './audience.ts';
import { MAX_AMOUNT } from './events/read-event.ts';
import { idSchema, readId, readRealId } from './ids.ts';
import { InputError } from './input-error.ts';
import { listOf, quote, validate } from './validation.ts';

const MAX_CATEGORY_DEPTH = 10;
const TIDY_STEP = String.raw`[^\s/](?:[^/]*[^\s/])?`;
const TIDY_PATH = new RegExp(`^${TIDY_STEP}(?:/${TIDY_STEP}){0,${MAX_CATEGORY_DEPTH - 1}}$`);

const text = (maxChars: number) =>
  z
    .string()
    .max(maxChars)
    .refine((value) => !/[\0\p{Cs}]/u.test(value), 'holds a NUL or broken Unicode');

// Storefronts put these in href and src, where a javascript: address would run.
const webAddress = text(4000).refine(
  (value) => ['http:', 'https:'].includes(URL.parse(value, 'https://shop.invalid')?.protocol ?? ''),
  'must be an http or https address, or a path',
);

/** Each entry updates only the fields it has; null clears one. */
export const productSchema = z.strictObject({
  productId: idSchema,
  name: text(1000).nullish(),
  brand: text(1000).nullish(),
  price: z.number().min(0).max(MAX_AMOUNT).nullish(),
  imageUrl: webAddress.nullish(),
  url: webAddress.nullish(),
  categories: listOf(idSchema, 100).optional().describe('Paths such as women/bags'),
  soldOut: z.boolean().optional(),
  hidden: z.boolean().optional(),
  variantIds: listOf(idSchema, 5000)
    .optional()
    .describe('Sizes and colours whose events count for this product'),
});

/** The other names that a product's fields have on a Kafka topic, the more telling first. Those after `variantIds` give `soldOut` and `hidden`. */
export const PRODUCT_FIELD_ALIASES = {
  productId: ['id'],
  name: ['productName', 'title'],
  brand: ['brandName'],
  price: [],
  imageUrl: [],
  url: ['productUrl'],
  categories: ['category'],
  soldOut: ['isSoldOut'],
  hidden: ['isHidden'],
  variantIds: [],
  stock: ['stockQuantity', 'stockQty', 'inventoryQuantity'],
  inStock: ['isInStock', 'availability', 'stockStatus'],
  visible: ['isVisible', 'visibility', 'published', 'isPublished', 'active', 'isActive', 'enabled'],
  status: ['productStatus'],
  deleted: ['isDeleted', 'deletedAt'],
} as const satisfies Record<
  keyof ProductUpdate | 'stock' | 'inStock' | 'visible' | 'status' | 'deleted',
  readonly string[]
>;

export type ProductField = keyof typeof PRODUCT_FIELD_ALIASES;

export type ProductUpdate = Omit<z.infer<typeof productSchema>, 'productId' | 'categories' | 'variantIds'> & {
  productId: string;
  categories?: string[] | undefined;
  variantIds?: string[] | undefined;
};

/** What a storefront shows of a product. */
export interface ProductDetails {
  name: string | null;
  brand: string | null;
  price: number | null;
  imageUrl: string | undefined;
  url: string | undefined;
  categories: string[];
  soldOut: boolean;
}

/** Tidies a path: ` women / bags/` is `women/bags`. */
export function readCategory(value: string | number): string {
  const path = readId('category', value).normalize();
  if (TIDY_PATH.test(path)) return path;
  const steps = path
    .split('/')
    .map((step) => step.trim())
    .filter(Boolean);
  if (steps.length === 0 || steps.length > MAX_CATEGORY_DEPTH) {
    throw new InputError(`category ${quote(value)} must have from 1 to ${MAX_CATEGORY_DEPTH} steps`);
  }
  return steps.join('/');
}

export function withAncestors(categories: readonly string[]): string[] {
  const paths = categories.flatMap((path) =>
    path.split('/').map((_, depth, steps) => steps.slice(0, depth + 1).join('/')),
  );
  return [...new Set(paths)].sort();
}

/** Several times faster on a good product. A bad one is checked again the usual way. */
const compiledProductSchema = z.compile(productSchema);

const distinct = (ids: string[]) => (ids.length > 1 ? [...new Set(ids)] : ids);

export function readProduct(raw: unknown): ProductUpdate {
  const given = validate(compiledProductSchema, raw);
  const productId = readRealId('productId', given.productId);
  const paths = given.categories?.map(readCategory);
  if (paths?.some((path) => path === 'ALL' || path.startsWith('ALL/')))
    throw new InputError('category "ALL" is taken: every product is in it, so start the path after it');
  const variants = given.variantIds?.map((id) => readId('variantIds', id)).filter((id) => id !== productId);
  // The checked copy is tidied in place, since spreading it takes longer than checking it.
  const update = given as ProductUpdate;
  update.productId = productId;
  if (paths) update.categories = distinct(paths);
  if (variants) update.variantIds = distinct(variants);
  return update;
}

/** Each entry updates only the fields it has; null clears one. */
export const shopperSchema = z.strictObject({
  userId: idSchema,
  gender: z.string().nullish().describe('F or M. Anything else counts under ALL alone'),
  birthYear: z.int().min(1880).max(2200).nullish(),
});

export interface ShopperUpdate {
  userId: string;
  gender?: GenderFacet | undefined;
  birthYear?: number | null | undefined;
}

export function readShopper(raw: unknown): ShopperUpdate {
  const { userId, gender, birthYear } = validate(shopperSchema, raw);
  return {
    userId: readRealId('userId', userId),
    ...(gender !== undefined && { gender: readGender(gender) }),
    ...(birthYear !== undefined && { birthYear }),
  };
}
