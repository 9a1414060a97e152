import { VERDICTS } from '@bestboard/experiments';
import { algorithmSchema } from '@bestboard/ranking';
import { z } from 'zod';

const intervalSchema = z
  .object({ estimate: z.number(), low: z.number(), high: z.number() })
  .describe('A 95% interval that holds however often it is looked at');

const metricSchema = z.object({
  value: z.number().nullable().describe('Per shopper; null with no shoppers'),
  difference: intervalSchema
    .nullable()
    .describe("This value less the control's; null for the control and with too little data"),
  lift: intervalSchema
    .nullable()
    .describe(
      "The difference as a share of the control's value (0.1 is +10%); also null while that may be 0",
    ),
});

const plannedVariantSchema = z.object({
  name: z.string(),
  share: z.number().describe('The share of shoppers that the flag deals to it, 0 to 1'),
  algorithm: algorithmSchema,
});

const variantReportSchema = plannedVariantSchema.extend({
  shoppers: z.int(),
  converted: z.int().describe('Shoppers with an order that still stands, placed after their first list'),
  revenue: z.number().describe('Net of cancels'),
  views: z.int().describe('Product views after the first list'),
  conversion: metricSchema.describe('The metric that decides the verdict'),
  revenuePerShopper: metricSchema,
  viewsPerShopper: metricSchema,
});

export const experimentSummarySchema = z.object({
  id: z.int(),
  ranking: z.string(),
  status: z.enum(['running', 'finished']),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
  control: z.string(),
  variants: z.array(plannedVariantSchema),
});

export const experimentQuerySchema = z.strictObject({
  id: z
    .string()
    .regex(/^\d{1,9}$/, 'must be the number of an experiment')
    .transform(Number)
    .optional(),
});

/** `data` of `GET /api/v1/admin/experiments`: newest first. */
export const experimentListSchema = z.object({ list: z.array(experimentSummarySchema) });

/** `data` of `GET /api/v1/admin/experiments/{ranking}`: the latest experiment, or the one that `?id=` names. */
export const experimentReportSchema = z.object({
  id: z.int().nullable(),
  ranking: z.string(),
  status: z.enum(['running', 'finished', 'none']).describe('none: the ranking never had an experiment'),
  startedAt: z.iso.datetime().nullable(),
  endedAt: z.iso.datetime().nullable(),
  control: z.string().nullable(),
  verdict: z.enum(VERDICTS),
  winner: z.string().nullable(),
  explanation: z.string().describe('The verdict in plain words'),
  sampleRatio: z.object({ pValue: z.number().nullable(), mismatch: z.boolean() }),
  mixedShoppers: z.int().describe("Shoppers who saw two variants; they are in no variant's figures"),
  variants: z.array(variantReportSchema),
});

export type ExperimentSummary = z.infer<typeof experimentSummarySchema>;
export type ExperimentList = z.infer<typeof experimentListSchema>;
export type ExperimentReport = z.infer<typeof experimentReportSchema>;
export type VariantReport = z.infer<typeof variantReportSchema>;
export type ExperimentMetric = z.infer<typeof metricSchema>;
