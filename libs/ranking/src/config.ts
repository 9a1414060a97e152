import { z } from 'zod';
import { algorithmSchema } from './algorithm.ts';
import { PRODUCT_FIELD_ALIASES, type ProductField } from './catalogue.ts';
import { EVENT_TYPES } from './events/shop-event.ts';
import { EVENT_FIELDS } from './events/spellings.ts';
import { validate } from './validation.ts';

const hasEntries = (record: object) => Object.keys(record).length > 0;

const currencySchema = z.string().regex(/^[A-Z]{3}$/, 'must be an ISO 4217 code such as KRW');

const rankingSchema = z
  .strictObject({
    algorithms: z
      .record(
        z.string().regex(/^[a-z][\w-]{0,39}$/i, 'a name is a letter, then letters, digits, _ or -'),
        algorithmSchema,
      )
      .refine(hasEntries, 'needs an algorithm')
      .describe('The first is the default'),
    carryOver: z
      .number()
      .min(0)
      .max(1)
      .multipleOf(0.001)
      .default(0)
      .describe("The share of the previous day's score that a calendar DAILY board adds"),
    trend: z.boolean().default(false).describe('Rank by the rise against the equal window before'),
    public: z.boolean().default(true).describe('If false, reading it needs a key'),
  })
  .transform((ranking) => ({ ...ranking, defaultAlgorithm: Object.keys(ranking.algorithms)[0] ?? '' }));

const sections = {
  events: z.strictObject({
    countRepeatViews: z
      .boolean()
      .describe("Count a shopper's every view and cart, not one per product and hour"),
    typeNames: z
      .record(z.string(), z.enum([...EVENT_TYPES, 'ignore']))
      .describe('Your names for event types'),
    fieldNames: z
      .record(z.string(), z.enum(EVENT_FIELDS))
      .describe('Your names for event fields, or paths such as product.id'),
  }),
  products: z.strictObject({
    fieldNames: z
      .record(z.string(), z.enum(Object.keys(PRODUCT_FIELD_ALIASES) as ProductField[]))
      .describe("Your names for products' fields on a Kafka topic"),
  }),
  public: z.strictObject({
    places: z
      .int()
      .min(1)
      .nullable()
      .describe('How far down a board a reader with no key sees; null is no limit'),
    days: z
      .int()
      .min(1)
      .nullable()
      .describe('How many days, today included, they may name as a date; null is no limit'),
  }),
  retention: z.strictObject({
    eventIdDays: z.number().min(1).max(3650).describe('How long after receipt an event id is remembered'),
    journalDays: z
      .number()
      .min(1)
      .max(3650)
      .describe('How long after receipt an event can be excluded. Imported ones are kept for good'),
    logMinutes: z
      .number()
      .min(1)
      .max(10_080)
      .describe('How far Redis may fall behind and catch up without a refill'),
    idleBoardSeconds: z
      .number()
      .min(1)
      .max(86_400)
      .describe('How long a board stays warm after its last read'),
  }),
  limits: z.strictObject({
    warmBoards: z.int().min(100).describe('Boards kept warm by each pipeline'),
    warmEntries: z
      .int()
      .min(10_000)
      .describe('Entries kept by each pipeline: about 85 bytes each in Redis, or up to 32 in the ranker'),
    queuedEvents: z
      .int()
      .min(10_000)
      .describe('Events waiting for PostgreSQL in one process before it answers 503'),
  }),
};

const configSchema = z.strictObject({
  $schema: z.string().optional(),
  rankings: z
    .record(z.string().regex(/^[A-Z][A-Z0-9_]{0,39}$/, 'a name is capitals, digits or _'), rankingSchema)
    .refine(hasEntries, 'needs a ranking')
    .describe('The first is the default. These replace the shipped rankings'),
  currency: currencySchema.optional().describe("The shop's. By default, the first that an order names"),
  exchangeRates: z
    .record(currencySchema, z.number().positive().max(1e9))
    .describe("What one unit of another currency is worth in the shop's"),
  corsOrigins: z
    .array(
      z
        .string()
        .refine(
          (origin) => origin === '*' || URL.parse(origin)?.origin === origin,
          'must be like https://shop.example, or *',
        ),
    )
    .describe('Origins whose pages may call the public API'),
  verifyEveryMinutes: z
    .number()
    .min(0)
    .describe('How often Redis is checked against PostgreSQL and repaired; 0 is never'),
  ...sections,
});

/** A shop's own file, which names only what differs from the shipped one. */
export const configFileSchema = configSchema
  .extend({
    events: sections.events.partial(),
    products: sections.products.partial(),
    public: sections.public.partial(),
    retention: sections.retention.partial(),
    limits: sections.limits.partial(),
  })
  .partial();

export type Config = z.output<typeof configSchema>;
export type Ranking = z.output<typeof rankingSchema>;

export function readConfig(shipped: unknown, own: unknown = {}): Config {
  const defaults = validate(configSchema, shipped);
  const changes = validate(configFileSchema, own);
  return {
    ...defaults,
    ...changes,
    events: { ...defaults.events, ...changes.events },
    products: { ...defaults.products, ...changes.products },
    public: { ...defaults.public, ...changes.public },
    retention: { ...defaults.retention, ...changes.retention },
    limits: { ...defaults.limits, ...changes.limits },
  };
}
