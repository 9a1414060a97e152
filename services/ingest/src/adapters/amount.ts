import { z } from 'zod';

/** Both formats write numbers as text too. */
export const amountSchema = z
  .union([z.number(), z.string().regex(/^-?\d+(\.\d+)?$/, 'must be a number')])
  .transform(Number);
