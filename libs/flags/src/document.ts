import { InputError, validate } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import { z } from 'zod';

const FLAG_PREFIX = 'ranking-';

export function flagNameOf(ranking: string): string {
  return FLAG_PREFIX + ranking.toLowerCase();
}

/** Unleash leaves an empty list out, or sends null for it. */
const listOf = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const constraintSchema = z.looseObject({
  contextName: z.string(),
  operator: z.string(),
  values: listOf(z.string()),
  value: z.union([z.string(), z.number()]).nullish(),
  inverted: z.boolean().nullish(),
});

const variantSchema = z.looseObject({
  name: z.string(),
  weight: z.int().min(0),
  stickiness: z.string().nullish(),
  payload: z.object({ type: z.string(), value: z.string() }).nullish(),
  overrides: z.array(z.object({ contextName: z.string(), values: listOf(z.string()) })).nullish(),
});

export const strategySchema = z.looseObject({
  name: z.string(),
  parameters: z.record(z.string(), z.unknown()).default({}),
  constraints: listOf(constraintSchema),
  segments: listOf(z.number()),
  variants: listOf(variantSchema),
});

const flagSchema = z.looseObject({
  name: z.string(),
  project: z.string().optional(),
  enabled: z.boolean(),
  strategies: listOf(strategySchema),
  variants: listOf(variantSchema),
  dependencies: listOf(z.looseObject({ feature: z.string() })),
});

const documentSchema = z.looseObject({
  features: z.array(flagSchema),
  segments: listOf(z.looseObject({ id: z.number(), constraints: listOf(constraintSchema) })),
});

/** Flags as Unleash's client API sends them. The flags file has the same shape. */
export type FlagDocument = z.infer<typeof documentSchema>;
export type Flag = z.infer<typeof flagSchema>;
export type Strategy = z.infer<typeof strategySchema>;
export type Variant = z.infer<typeof variantSchema>;

export function parseDocument(text: string, origin: string): FlagDocument {
  return validateJson(text, documentSchema, origin);
}

/** A shop's Unleash holds many other flags, which are none of our business unless ours depend on them. */
export function rankingFlagsOf({ features, segments }: FlagDocument): FlagDocument {
  const ours = features.filter((flag) => flag.name.startsWith(FLAG_PREFIX));
  const parents = new Set(ours.flatMap((flag) => flag.dependencies.map((parent) => parent.feature)));
  const kept = features.filter((flag) => ours.includes(flag) || parents.has(flag.name));
  const used = new Set(kept.flatMap((flag) => flag.strategies.flatMap((strategy) => strategy.segments)));
  return { features: kept, segments: segments.filter((segment) => used.has(segment.id)) };
}

export function validateJson<T>(text: string, schema: z.ZodType<T>, origin: string): T {
  try {
    return validate(schema, JSON.parse(text));
  } catch (error) {
    const fault = error instanceof SyntaxError ? 'is not valid JSON' : 'is not valid';
    throw new InputError(`${origin} ${fault}: ${describeError(error)}`);
  }
}
