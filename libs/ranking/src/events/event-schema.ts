import { z } from 'zod';
import { idSchema } from '../ids.ts';
import { listOf } from '../validation.ts';

export const MAX_ITEMS_PER_EVENT = 10_000;

const numberOrDigits = z.union([z.number(), z.string()]);

const itemShape = {
  productId: idSchema.optional(),
  lineId: idSchema.optional().describe("Tells apart an order's entries for one product, such as two sizes"),
  quantity: numberOrDigits
    .optional()
    .describe('Above zero, counted to 3 decimals. In an order, 1 by default'),
  unitPrice: numberOrDigits.optional().describe("The catalogue's price by default"),
};

/** An event's shape under the fields' own names. `createEventReader` adds the rules between fields. */
export const eventSchema = z.object({
  eventId: idSchema,
  type: z.string().describe('view, cart, like, unlike, order or cancel, or another known name for one'),
  occurredAt: numberOrDigits
    .optional()
    .describe('ISO 8601, or epoch seconds or milliseconds. The time of receipt by default'),
  userId: idSchema.optional(),
  sessionId: idSchema.optional(),
  gender: z.unknown().optional().describe("F or M. The shopper's profile by default"),
  age: z.unknown().optional().describe("Years, or a band such as TWENTIES. The shopper's profile by default"),
  orderId: idSchema.optional(),
  updatedAt: z.unknown().optional().describe('When the order was last edited, written like occurredAt'),
  currency: z.string().optional().describe("An order's ISO 4217 code. The shop's by default"),
  isBot: z.unknown().optional().describe('If true, a view or cart is ignored'),
  userAgent: z.unknown().optional().describe("A crawler's view or cart is ignored. It is not stored"),
  ...itemShape,
  items: listOf(z.object({ ...itemShape, productId: idSchema }), MAX_ITEMS_PER_EVENT)
    .optional()
    .describe('The lines of an order or cancel. One line may stand at the top level instead'),
});

export type EventInput = z.infer<typeof eventSchema>;
