import { resolve } from 'node:path';
import { InputError, validate } from '@bestboard/ranking';
import { z } from 'zod';

export type Environment = Record<string, string | undefined>;

const key = z.string().regex(/^[!-~]+$/, 'must be printable ASCII with no spaces');
const startingWith = (pattern: RegExp, example: string) =>
  z.string().regex(pattern, `must look like ${example}`);

const environmentSchema = z.object({
  HOST: z.string().default('127.0.0.1'),
  PORT: z
    .string()
    .regex(/^\d+$/, 'must be a number')
    .transform(Number)
    .pipe(z.number().max(65_535))
    .default(3000),
  DATABASE_URL: startingWith(
    /^(postgres(ql)?|socket):/,
    'postgres://user:password@host:5432/database',
  ).optional(),
  REDIS_URL: startingWith(/^(rediss?(\+sentinel)?:\/\/|\/)/, 'redis://:password@host:6379').optional(),
  UNLEASH_URL: startingWith(/^https?:\/\/.+\/api\/?$/, 'https://unleash.example/api').optional(),
  UNLEASH_API_TOKEN: z.string().optional(),
  BESTBOARD_DATA_DIR: z
    .string()
    .default('.bestboard')
    .transform((folder) => resolve(folder)),
  BESTBOARD_CONFIG: z.string().optional(),
  BESTBOARD_TIME_ZONE: z.string().optional(),
  BESTBOARD_INGEST_KEY: key.optional(),
  BESTBOARD_ADMIN_KEY: key.optional(),
  BESTBOARD_SEGMENT_SECRET: key.optional(),
  BESTBOARD_SHOPIFY_SECRET: key.optional(),
  BESTBOARD_SCHEMA: z
    .string()
    .regex(/^[a-z_][a-z0-9_]{0,49}$/, 'must be up to 50 small letters, digits or _')
    .default('bestboard'),
  BESTBOARD_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).optional(),
});

export type Settings = z.output<typeof environmentSchema>;

/** An empty variable counts as unset, since that is how Compose and shells pass a missing one. */
export function readVariables<Schema extends z.ZodType>(
  schema: Schema,
  environment: Environment,
): z.output<Schema> {
  return validate(schema, Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
}

/** The demo is blind to the shop's own Unleash, so that it can neither change nor follow its flags. */
export function readSettings(environment: Environment, demo = false): Settings {
  const settings = readVariables(environmentSchema, { ...environment, ...(demo && { UNLEASH_URL: '' }) });
  if (settings.UNLEASH_URL && !settings.UNLEASH_API_TOKEN) {
    throw new InputError('UNLEASH_URL is set, so UNLEASH_API_TOKEN must be too');
  }
  return settings;
}
