import { algorithmSchema, PIPELINES, pinSchema, SIGNALS } from '@bestboard/ranking';
import { z } from 'zod';
import { boardPageSchema, entrySchema, productDetailsSchema, productRankSchema } from './replies.ts';

const signalCounts = z.record(z.enum(SIGNALS), z.number());

export const adminEntrySchema = entrySchema.extend({
  score: z.number(),
  signals: signalCounts.describe('What happened in the period itself, before carry-over and decay'),
  shares: z.partialRecord(z.enum(SIGNALS), z.number()).describe("Each weighted signal's share of the score"),
});

export const adminBoardPageSchema = boardPageSchema.extend({
  list: z.array(adminEntrySchema),
  algorithm: algorithmSchema,
});

export const explanationSchema = productRankSchema.extend({
  hidden: z.boolean(),
  pinned: z.boolean(),
  score: z.number(),
  algorithm: algorithmSchema,
  signals: z.array(
    z.object({
      signal: z.enum(SIGNALS),
      count: z.number().describe('In the period itself'),
      counted: z.number().describe('With carry-over and decay'),
      weight: z.number(),
      points: z.number().describe('counted × weight'),
      share: z.number(),
    }),
  ),
  trend: z
    .object({ points: z.number(), pointsBefore: z.number() })
    .optional()
    .describe('For a trend: this window and the one before, from which the score is worked out'),
  history: z
    .array(z.object({ from: z.iso.datetime(), signals: signalCounts, points: z.number() }))
    .describe("The window's buckets, oldest first, before carry-over and decay"),
});

export const adminProductSchema = z.object({
  productId: z.string(),
  product: productDetailsSchema,
  hidden: z.boolean(),
});

export const storedPinSchema = pinSchema.extend({ id: z.int() });

export const pinListSchema = z.object({
  pins: z.array(storedPinSchema).describe('Those that have not ended'),
  changes: z
    .array(z.object({ at: z.iso.datetime(), action: z.enum(['created', 'removed']), pin: storedPinSchema }))
    .describe('The latest 1,000, newest first'),
});

export const rankingListSchema = z.object({
  rankings: z.array(
    z.object({
      name: z.string(),
      trend: z.boolean(),
      public: z.boolean(),
      carryOver: z.number(),
      defaultAlgorithm: z.string(),
      algorithms: z.record(z.string(), algorithmSchema),
      flag: z.object({
        name: z.string(),
        state: z.enum(['on', 'off', 'missing']),
        url: z.string().nullable().describe("The flag's page in Unleash"),
        problems: z.array(z.string()),
        split: z
          .array(z.object({ name: z.string(), share: z.number() }))
          .nullable()
          .describe('The running experiment'),
      }),
    }),
  ),
});

export const rejectListSchema = z.object({
  rejects: z.array(
    z.object({ at: z.iso.datetime(), source: z.string(), place: z.string(), reason: z.string() }),
  ),
});

export const statusSchema = z.object({
  dependencies: z.array(
    z.object({ name: z.string(), state: z.enum(['up', 'down', 'unused']), detail: z.string().optional() }),
  ),
  pipelines: z.array(
    z.object({
      name: z.enum(PIPELINES),
      lagSeconds: z.number().nullable().describe('Null if it cannot be told'),
    }),
  ),
  eventRate: z.object({ stepSeconds: z.number(), perSecond: z.array(z.number()).describe('Oldest first') }),
});

export type AdminEntry = z.infer<typeof adminEntrySchema>;
export type AdminBoardPage = z.infer<typeof adminBoardPageSchema>;
export type Explanation = z.infer<typeof explanationSchema>;
export type AdminProduct = z.infer<typeof adminProductSchema>;
export type PinList = z.infer<typeof pinListSchema>;
export type RankingList = z.infer<typeof rankingListSchema>;
export type RejectList = z.infer<typeof rejectListSchema>;
export type Status = z.infer<typeof statusSchema>;
