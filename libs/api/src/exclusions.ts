import { EVENT_TYPES, idSchema, listOf, SIGNALS } from '@bestboard/ranking';
import { z } from 'zod';
import { instant, noteSchema, yesOrNo } from './queries.ts';

export const MAX_SHOPPERS_PER_EXCLUSION = 100_000;
export const MAX_PRODUCTS_PER_EXCLUSION = 10_000;
/** Room for that many of the longest ids. */
export const MAX_EXCLUSION_BYTES = 32 * 1024 * 1024;

const ids = (max: number) =>
  listOf(idSchema, max).refine((list) => list.length > 0, 'cannot be an empty list');

export const exclusionRequestSchema = z
  .strictObject({
    shoppers: ids(MAX_SHOPPERS_PER_EXCLUSION).describe('User or session ids'),
    anonymous: z.boolean().describe('Events with neither a user nor a session'),
    productIds: ids(MAX_PRODUCTS_PER_EXCLUSION),
    types: z.array(z.enum(EVENT_TYPES)).min(1).max(100),
    from: instant.describe("Written like an event's occurredAt"),
    to: instant.describe('Included. A date alone means the end of that day'),
    note: noteSchema,
  })
  .partial()
  .describe('An event must match every part given. It needs shoppers, anonymous or productIds');

export const exclusionQuerySchema = z.strictObject({
  dryRun: yesOrNo.optional().describe('Tell what it would take, and change nothing'),
});

const takenSchema = z
  .record(z.enum(['events', ...SIGNALS]), z.number())
  .describe('Below zero where more counts than before, as when a cancel is excluded');
const warnings = z.array(z.string()).describe('Where it cannot do all that it was asked, or may do more');

export const exclusionSchema = z.object({
  id: z.int(),
  state: z.enum(['applying', 'applied', 'lifting', 'lifted']),
  progress: z.number().describe('Of applying or lifting it, from 0 to 1'),
  createdAt: z.iso.datetime(),
  shopperCount: z.int(),
  anonymous: z.boolean(),
  productIds: z.array(z.string()).nullable(),
  types: z.array(z.enum(EVENT_TYPES)).nullable(),
  from: z.iso.datetime().nullable(),
  to: z.iso.datetime().nullable(),
  note: z.string().nullable(),
  taken: takenSchema,
  laterEvents: z.int().describe('Those that came after it was made, and never counted'),
  warnings,
});

export const exclusionPreviewSchema = z.object({
  dryRun: z.literal(true),
  taken: takenSchema,
  products: z
    .array(z.object({ productId: z.string(), taken: takenSchema }))
    .describe('The 20 that would lose most'),
  warnings,
});

export const exclusionListSchema = z.object({ list: z.array(exclusionSchema).describe('The newest first') });

export type ExclusionRequest = z.output<typeof exclusionRequestSchema>;
export type ExclusionReply = z.infer<typeof exclusionSchema>;
export type ExclusionPreview = z.infer<typeof exclusionPreviewSchema>;
export type Taken = z.infer<typeof takenSchema>;
