import { AGE_FACETS, GENDER_FACETS, PERIODS } from '@bestboard/ranking';
import { z } from 'zod';

export const failureSchema = z.object({
  meta: z.object({ result: z.literal('FAIL'), errorCode: z.string(), message: z.string() }),
  data: z.unknown().optional().describe('The receipt, when every entry of a request was rejected'),
});

const rejectedSchema = z.array(z.object({ index: z.int(), reason: z.string() }));

export const eventReceiptSchema = z.object({
  accepted: z.int(),
  duplicates: z.int(),
  ignored: z.int(),
  rejected: rejectedSchema,
});

export const updateReceiptSchema = z.object({ accepted: z.int(), rejected: rejectedSchema });

export const productDetailsSchema = z
  .object({
    name: z.string().nullable(),
    brand: z.string().nullable(),
    price: z.number().nullable(),
    imageUrl: z.string().optional(),
    url: z.string().optional(),
    categories: z.array(z.string()),
    soldOut: z.boolean(),
  })
  .nullable()
  .describe('Null for a product that the catalogue lacks, or that a reader with no key may not see');

export const entrySchema = z.object({
  rank: z.int(),
  productId: z.string(),
  previousRank: z
    .int()
    .nullable()
    .describe('Null for a newcomer, a place beyond 1,000, or one that the reader may not see'),
  pinned: z.literal(true).optional(),
  filled: z.literal(true).optional(),
  product: productDetailsSchema,
});

const served = {
  variant: z.string().describe('The algorithm, or the flag variant, that ranked this'),
  stale: z.boolean().describe('True when recent events may be missing, as while Redis is down'),
};

export const boardPageSchema = z.object({
  list: z.array(entrySchema),
  pagination: z.object({
    page: z.int(),
    size: z.int(),
    hasNext: z.boolean(),
    next: z
      .string()
      .nullable()
      .describe('Send it as cursor, with the same facets, for a next page with no repeats or gaps'),
  }),
  updatedAt: z.iso.datetime().describe('When the list was last read from its board'),
  ...served,
});

const rank = z
  .int()
  .nullable()
  .describe(
    'The place that it earned, without pins. Null if it is not on the board, or with no key beyond the public places',
  );

export const productRankSchema = z.object({
  productId: z.string(),
  product: productDetailsSchema,
  rank,
  ...served,
});

export const ranksSchema = z.object({ list: z.array(z.object({ productId: z.string(), rank })), ...served });

export const bestPlacesSchema = z.object({
  productId: z.string(),
  places: z
    .array(z.object({ category: z.string(), rank: z.int() }))
    .describe('Its places in the first 1,000 of ALL and of each of its categories, best first'),
  ...served,
});

export const categoryNodeSchema = z.object({
  id: z.string().describe('The last step of the path'),
  path: z.string(),
  productCount: z.int(),
  get children() {
    return z.array(categoryNodeSchema);
  },
});

export const facetListSchema = z.object({
  rankings: z.array(z.string()),
  periods: z.array(z.enum(PERIODS)),
  periodsByRanking: z.record(z.string(), z.array(z.enum(PERIODS))),
  genders: z.array(z.enum(GENDER_FACETS)),
  ages: z.array(z.enum(AGE_FACETS)),
  categories: z.array(categoryNodeSchema),
  currency: z.string(),
  timeZone: z.string(),
});

export type EventReceipt = z.infer<typeof eventReceiptSchema>;
export type UpdateReceipt = z.infer<typeof updateReceiptSchema>;
export type BoardEntry = z.infer<typeof entrySchema>;
export type BoardPage = z.infer<typeof boardPageSchema>;
export type ProductRank = z.infer<typeof productRankSchema>;
export type Ranks = z.infer<typeof ranksSchema>;
export type BestPlaces = z.infer<typeof bestPlacesSchema>;
export type CategoryNode = z.infer<typeof categoryNodeSchema>;
export type FacetList = z.infer<typeof facetListSchema>;
