import { z } from 'zod';
import { idSchema } from '../ids.ts';
import { listOf } from '../validation.ts';

export const MAX_ITEMS_PER_EVENT = 10_000;

const numberOrDigits = z.union([z.number(), z.string()]);

const itemShape = {
  productId: idSchema.optional(),
  quantity: numberOrDigits.optional().describe('A whole number above zero. In an order, 1 by default'),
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
  ...itemShape,
  items: listOf(z.object({ ...itemShape, productId: idSchema }), MAX_ITEMS_PER_EVENT)
    .optional()
    .describe('The lines of an order or cancel. One line may stand at the top level instead'),
});

export type EventInput = z.infer<typeof eventSchema>;
