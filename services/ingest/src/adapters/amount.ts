import { possibleNumbers } from '@bestboard/files/values';
import { z } from 'zod';

/** Text such as `5.00` or `$1,299.00` as its number. Anything else stays as it is, also `1,299`, which could be two. */
export function asNumber(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  const numbers = [...new Set(possibleNumbers(value))];
  return numbers.length === 1 ? numbers[0] : value;
}

export const amountSchema = z.preprocess(asNumber, z.number('must be a number, such as 1299.5'));
