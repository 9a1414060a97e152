import { AGE_FACETS, GENDER_FACETS, idSchema, MAX_PINNED_PLACE, PERIODS } from '@bestboard/ranking';
import { z } from 'zod';

export const DEFAULT_PAGE_SIZE = 20;
export const MAX_PAGE_SIZE = 1000;
export const MAX_PAGE = 1_000_000;
export const MAX_CATEGORIES = 10;
export const MAX_PRODUCTS_PER_LOOKUP = 100;

const anyCase = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.toUpperCase() : value), schema);

/** A URL has only text, and a name that may be repeated. */
export const wholeNumber = (max: number) =>
  z.preprocess(
    (value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value),
    z.int().min(1).max(max),
  );
export const yesOrNo = z.preprocess(
  (value) => (value === 'true' || value === 'false' ? value === 'true' : value),
  z.boolean(),
);
const oneOrMore = (max: number) =>
  z.preprocess(
    (value) => (value === undefined || Array.isArray(value) ? value : [value]),
    z.array(idSchema).min(1).max(max),
  );

const ranking = anyCase(z.string()).describe(
  'A ranking type from the config file, such as POPULARITY, SALES or TRENDING',
);
const period = anyCase(z.enum(PERIODS)).describe('DAILY by default');
const gender = anyCase(z.enum(GENDER_FACETS));
const age = anyCase(z.enum(AGE_FACETS));
const date = z
  .union([z.string(), z.int()])
  .describe('A calendar period in place of the rolling one: 2026-04-10, 2026-04-10T15, today or yesterday');
const page = wholeNumber(MAX_PAGE);
const size = wholeNumber(MAX_PAGE_SIZE).describe(`${DEFAULT_PAGE_SIZE} by default`);
const cursor = z.string().max(8000).describe("The last reply's pagination.next, in place of page");
const fill = yesOrNo.describe('Complete a thin board from wider audiences, then longer periods');

export const facetQuerySchema = z
  .strictObject({
    ranking,
    period,
    date,
    gender,
    age,
    category: oneOrMore(MAX_CATEGORIES).describe('A path such as women/bags. Repeat it for a union'),
    includeSoldOut: yesOrNo,
  })
  .partial();

export const listQuerySchema = facetQuerySchema.extend({ page, size, cursor, fill }).partial();

export const ranksQuerySchema = facetQuerySchema.extend({
  productId: oneOrMore(MAX_PRODUCTS_PER_LOOKUP).describe('Repeat it for each product'),
});

export const placesQuerySchema = facetQuerySchema.omit({ category: true });

const algorithmChoice = z
  .object({
    algorithm: z
      .string()
      .describe("One of the ranking's algorithms. By default, the one that the flag picks"),
    payload: z
      .string()
      .max(1000)
      .describe('An algorithm to try out, as a flag\'s JSON payload: {"weights": {"views": 1}}'),
  })
  .partial().shape;

export const adminListQuerySchema = listQuerySchema.extend(algorithmChoice);
export const explainQuerySchema = facetQuerySchema.extend(algorithmChoice);

/** Clients generated from other schemas send null for what they leave out. */
const optionalParts = <Shape extends Record<string, z.ZodType>>(shape: Shape) =>
  z.strictObject(
    Object.fromEntries(Object.entries(shape).map(([name, schema]) => [name, schema.nullish()])) as {
      [Name in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Name]>>;
    },
  );

export const bestItemsSchema = optionalParts({
  facets: optionalParts({
    periodFacetInput: optionalParts({ type: period, date, order: anyCase(z.enum(['DESC'])) }),
    rankingFacetInput: optionalParts({ type: ranking }),
    categoryFacetInputs: z
      .array(optionalParts({ largeId: idSchema, middleId: idSchema, smallId: idSchema }))
      .max(MAX_CATEGORIES),
  }),
  userSegment: optionalParts({ gender, age }),
  pageRequest: optionalParts({ page, size, cursor }),
  includeSoldOut: yesOrNo,
  fill,
});

export const ranksRequestSchema = bestItemsSchema
  .omit({ pageRequest: true, fill: true })
  .extend({ productIds: z.array(idSchema).min(1).max(MAX_PRODUCTS_PER_LOOKUP) });

export const instant = z.union([z.string(), z.number()]);
export const noteSchema = z
  .string()
  .max(500)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be plain text on one line');

export const pinRequestSchema = z
  .strictObject({
    productId: idSchema,
    place: z.int().min(1).max(MAX_PINNED_PLACE),
    ranking: ranking.optional(),
    period: anyCase(z.enum(PERIODS)).optional(),
    gender: gender.optional(),
    age: age.optional(),
    category: idSchema.optional().describe('A path, or ALL for the board of all categories'),
    startsAt: instant.optional().describe("Written like an event's occurredAt. Now by default"),
    endsAt: instant,
    note: noteSchema.optional(),
  })
  .describe('A facet that is left out matches every board');

export const productStateSchema = z.strictObject({ hidden: z.boolean(), soldOut: z.boolean() }).partial();

export const productSearchSchema = z.strictObject({
  search: idSchema.optional().describe('An id, or part of a name or brand'),
});

export type FacetQuery = z.output<typeof facetQuerySchema>;
export type ListQuery = z.output<typeof listQuerySchema>;
export type AdminListQuery = z.output<typeof adminListQuerySchema>;
export type BestItemsRequest = z.output<typeof bestItemsSchema>;
export type PinRequest = z.output<typeof pinRequestSchema>;
