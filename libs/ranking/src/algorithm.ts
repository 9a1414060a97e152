import { z } from 'zod';
import { PIPELINE_SIGNALS, type Pipeline, SIGNALS, type Signal, storedPerUnit } from './signals.ts';

const WEIGHT_STEPS = 1_000_000;
const MAX_WEIGHT = 1_000_000;
const MAX_EXACT_WEIGHT = 1e10;

const weightSchema = z
  .number()
  .min(-MAX_WEIGHT)
  .max(MAX_WEIGHT)
  .refine((weight) => Number(weight.toFixed(6)) === weight, 'a weight has at most 6 decimals');

const weightsShape = Object.fromEntries(SIGNALS.map((signal) => [signal, weightSchema.optional()])) as Record<
  Signal,
  z.ZodOptional<typeof weightSchema>
>;

/** An algorithm as the config file and a flag's payload write it. */
export const algorithmSchema = z.strictObject({
  weights: z
    .strictObject(weightsShape)
    .refine((weights) => Object.values(weights).some((weight) => weight > 0), 'one weight must be above zero')
    .refine(
      (weights) =>
        Object.values(exactWeights(weights).weights).every((weight) => Math.abs(weight) <= MAX_EXACT_WEIGHT),
      'the weights are too far apart, or have too many digits, for exact scores',
    ),
  halfLifeHours: z
    .number()
    .min(0.1)
    .max(10_000)
    .optional()
    .describe('Signals lose half their weight in this time'),
});

export type Algorithm = z.infer<typeof algorithmSchema>;
export type Weights = Partial<Record<Signal, number>>;

/** Whole-number weights over stored signals: `score = Σ weight × stored × pointValue`, with no rounding. */
export interface ExactWeights {
  weights: Weights;
  pointValue: number;
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}

export function signalsOf(weights: Weights): Signal[] {
  return SIGNALS.filter((signal) => weights[signal]);
}

/** 7 × 0.1 is not 0.7 in floating point, so boards add up the smallest integers in the same proportion. */
export function exactWeights(weights: Weights): ExactWeights {
  const scaled = signalsOf(weights).map((signal) => {
    const steps = Math.round((weights[signal] ?? 0) * WEIGHT_STEPS);
    return [signal, steps * (1000 / storedPerUnit(signal))] as const;
  });
  const divisor = scaled.map(([, weight]) => weight).reduce(greatestCommonDivisor, 0);
  return {
    weights: Object.fromEntries(scaled.map(([signal, weight]) => [signal, weight / divisor])),
    pointValue: divisor / (WEIGHT_STEPS * 1000),
  };
}

export function pipelineOf(weights: Weights): Pipeline {
  return signalsOf(weights).every((signal) => PIPELINE_SIGNALS.SALES.includes(signal))
    ? 'SALES'
    : 'POPULARITY';
}
