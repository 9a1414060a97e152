import { z } from 'zod';
import { wholeNumber } from './queries.ts';

export const DEFAULT_AUDIT_ENTRIES = 100;

export const auditQuerySchema = z
  .strictObject({
    size: wholeNumber(1000).describe(`${DEFAULT_AUDIT_ENTRIES} by default`),
    before: wholeNumber(Number.MAX_SAFE_INTEGER).describe("The last reply's next, for older entries"),
  })
  .partial();

export const auditTrailSchema = z.object({
  list: z
    .array(
      z.object({
        id: z.int(),
        at: z.iso.datetime(),
        key: z.string().describe("The key's name, or command-line"),
        action: z.string().describe('Such as pin.create'),
        details: z.record(z.string(), z.unknown()).describe("Never a shopper's id, a note or a file's name"),
      }),
    )
    .describe('The newest first'),
  next: z.int().nullable().describe('Send it as before. Null at the oldest entry'),
});

export type AuditQuery = z.output<typeof auditQuerySchema>;
export type AuditTrail = z.infer<typeof auditTrailSchema>;
