import { z } from 'zod';
import { InputError } from './input-error.ts';

export const MAX_ID_BYTES = 256;

// Lone surrogates (\p{Cs}) and undecodable bytes (U+FFFD) would collapse different ids into one.
const CONTROL_OR_BROKEN = /[\p{Cc}\p{Cs}\uFFFD]/u;
const utf8 = new TextEncoder();

export const idSchema = z
  .union([z.string(), z.number()])
  .describe(
    'Case-sensitive, up to 256 bytes, with no control characters. A number is the same id as its digits',
  );

export function readId(field: string, value: string | number | undefined): string {
  if (value === undefined || value === '') throw new InputError(`${field} is missing`);
  if (typeof value === 'number') {
    if (Number.isSafeInteger(value)) return String(value);
    throw new InputError(
      `${field} is a number that is not whole or too large to be exact; send it as a string`,
    );
  }
  if (value.length * 3 > MAX_ID_BYTES && utf8.encode(value).length > MAX_ID_BYTES) {
    throw new InputError(`${field} is longer than ${MAX_ID_BYTES} bytes`);
  }
  if (CONTROL_OR_BROKEN.test(value)) {
    throw new InputError(`${field} holds a control character or text that is not valid UTF-8`);
  }
  return value;
}

/** What broken trackers send in place of an id. */
export const PLACEHOLDER_IDS: ReadonlySet<unknown> = new Set([
  'undefined',
  'null',
  'NaN',
  '(not set)',
  '[object Object]',
]);

/** For an id that may be left out, such as a shopper's or an order's. A placeholder means none. */
export function readIdOrNone(field: string, value: string | number | undefined): string | undefined {
  return value === undefined || PLACEHOLDER_IDS.has(value) ? undefined : readId(field, value);
}

/** For an id that must name something, such as a product's. */
export function readRealId(field: string, value: string | number | undefined): string {
  if (!PLACEHOLDER_IDS.has(value)) return readId(field, value);
  throw new InputError(`${field} is "${value}", which is what a tracker sends when it has no id`);
}

/** Orders ids by their UTF-8 bytes, as Redis does. JavaScript's `<` differs for characters beyond U+FFFF. */
export function compareIds(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return (a.codePointAt(at) ?? 0) - (b.codePointAt(at) ?? 0);
  }
  return a.length - b.length;
}
