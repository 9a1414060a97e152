import { algorithmSchema, REASON_CODES, SIGNALS } from '@bestboard/ranking';
import { z } from 'zod';
import { explainQuerySchema, wholeNumber } from './queries.ts';
import { productDetailsSchema } from './replies.ts';

export const DEFAULT_SHOPPERS_LISTED = 1000;
export const DEFAULT_SUSPECTS_LISTED = 20;
export const MAX_SUSPECTS_LISTED = 1000;

export const shoppersQuerySchema = explainQuerySchema.extend({
  size: wholeNumber(10_000).optional().describe(`${DEFAULT_SHOPPERS_LISTED} by default`),
});

export const suspectsQuerySchema = explainQuerySchema.extend({
  size: wholeNumber(MAX_SUSPECTS_LISTED).optional().describe(`${DEFAULT_SUSPECTS_LISTED} by default`),
});

const partSchema = z.object({
  signals: z
    .partialRecord(z.enum(SIGNALS), z.number())
    .describe('Those that the algorithm weighs, with carry-over and decay'),
  points: z.number().describe('signals × weights'),
  share: z.number().describe("Of the product's points"),
});
const groupSchema = partSchema.extend({ shoppers: z.int() });

const chosenAlgorithm = { variant: z.string(), algorithm: algorithmSchema };

export const scoreSharesSchema = z.object({
  productId: z.string(),
  product: productDetailsSchema,
  ...chosenAlgorithm,
  score: z.number().describe('As on the board. It equals points, except under a trend'),
  points: z.number().describe('What list, others, anonymous, erased and untraced add up to'),
  list: z
    .array(partSchema.extend({ id: z.string(), kind: z.enum(['user', 'session']) }))
    .describe('The largest share first'),
  others: groupSchema.describe('Known shoppers beyond the list'),
  anonymous: partSchema.describe('Events with neither a user nor a session'),
  erased: groupSchema.describe('Shoppers who have been erased'),
  untraced: partSchema.describe('History that is older than the journal, and known only as sums'),
});

export const suspectSchema = z.object({
  productId: z.string(),
  product: productDetailsSchema,
  rank: z.int().nullable().describe('The place that it earned, or null if that is not among the first 1,000'),
  reasons: z
    .array(z.object({ code: z.enum(REASON_CODES), text: z.string() }))
    .describe('The weightiest first'),
  share: z.number().describe('Of its points, what the suspected shoppers made'),
  shoppers: z.array(z.string()).describe('User or session ids, ready for an exclusion'),
  sampled: z
    .boolean()
    .describe('It has too many shoppers to read in full, so shoppers holds only part of the ring'),
});

export const suspectListSchema = z.object({
  list: z.array(suspectSchema).describe('The most suspect first'),
  total: z.int().describe('Suspects, with those beyond the list'),
  judged: z.int().describe('The products that were looked at'),
  ...chosenAlgorithm,
});

export type ShoppersQuery = z.output<typeof shoppersQuerySchema>;
export type SuspectsQuery = z.output<typeof suspectsQuerySchema>;
export type ScorePart = z.infer<typeof partSchema>;
export type ScoreShares = z.infer<typeof scoreSharesSchema>;
export type Suspect = z.infer<typeof suspectSchema>;
export type SuspectList = z.infer<typeof suspectListSchema>;
