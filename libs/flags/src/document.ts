import { InputError, isObject, validate } from '@bestboard/ranking';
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
  parameters: z
    .record(z.string(), z.unknown())
    .nullish()
    .transform((parameters) => parameters ?? {}),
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

const segmentSchema = z.looseObject({ id: z.number(), constraints: listOf(constraintSchema) });

/** Flags as Unleash's client API sends them, whatever each holds. The flags file has the same shape. */
export const outlineSchema = z.looseObject({ features: z.array(z.unknown()), segments: listOf(z.unknown()) });

export type Flag = z.infer<typeof flagSchema>;
export type Strategy = z.infer<typeof strategySchema>;
export type Constraint = z.infer<typeof constraintSchema>;
export type Variant = z.infer<typeof variantSchema>;

/** The ranking flags, with the parents and segments that they use. */
export interface FlagDocument {
  features: Flag[];
  segments: z.infer<typeof segmentSchema>[];
}

export const nameOf = (flag: unknown) => String(isObject(flag) && flag.name);

const thoseThatFit = <T>(schema: z.ZodType<T>, entries: unknown[]) =>
  entries.flatMap((entry) => schema.safeParse(entry).data ?? []);

/**
 * A shop's Unleash holds other teams' flags too. Only a fault in one of `ownNames` makes the document invalid.
 * Any other that cannot be read is left out, and a flag that depends on it reports that.
 */
export function parseDocument(text: string, origin: string, ownNames: readonly string[]): FlagDocument {
  const ownInPlace = z.preprocess(
    (flag) => (ownNames.includes(nameOf(flag)) ? flag : undefined),
    flagSchema.optional(),
  );
  validateJson(text, z.object({ features: z.array(ownInPlace) }), origin);
  const outline = validateJson(text, outlineSchema, origin);
  const named = (isWanted: (name: string) => boolean) =>
    thoseThatFit(
      flagSchema,
      outline.features.filter((flag) => isWanted(nameOf(flag))),
    );

  const isRanking = (name: string) => name.startsWith(FLAG_PREFIX);
  const parents = new Set(
    named(isRanking).flatMap((flag) => flag.dependencies.map((parent) => parent.feature)),
  );
  const features = named((name) => isRanking(name) || parents.has(name));
  const used = new Set(features.flatMap((flag) => flag.strategies.flatMap((strategy) => strategy.segments)));
  return {
    features,
    segments: thoseThatFit(segmentSchema, outline.segments).filter(({ id }) => used.has(id)),
  };
}

export function validateJson<T>(text: string, schema: z.ZodType<T>, origin: string): T {
  try {
    return validate(schema, JSON.parse(text));
  } catch (error) {
    const fault = error instanceof SyntaxError ? 'is not valid JSON' : 'is not valid';
    throw new InputError(`${origin} ${fault}: ${describeError(error)}`);
  }
}
