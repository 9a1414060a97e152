import { ApiError, parseJson } from '@bestboard/api';
import { InputError, orInputError } from '@bestboard/ranking';

export const MAX_BODY_BYTES = 10 * 1024 * 1024;
const MAX_ENTRIES_PER_REQUEST = 10_000;

// Bytes that are not UTF-8 become U+FFFD, which no id may hold, so they spoil only their own event.
const utf8 = new TextDecoder();

export function withinEntryLimit<Entry>(entries: Entry[]): Entry[] {
  if (entries.length <= MAX_ENTRIES_PER_REQUEST) return entries;
  throw new ApiError(
    'TOO_LARGE',
    `a request may hold up to ${MAX_ENTRIES_PER_REQUEST} entries; none of these was taken`,
  );
}

/** One event, a JSON array or NDJSON. A line that is not JSON stays in its place, as an `InputError`. */
export function parseEventBody(bytes: Uint8Array, what: string): unknown[] {
  const text = utf8.decode(bytes);
  const whole = orInputError(() => parseJson(text, what));
  if (!(whole instanceof InputError)) return withinEntryLimit(Array.isArray(whole) ? whole : [whole]);
  if (/^\s*(\[|$)/.test(text)) throw whole;

  const lines: string[] = [];
  for (const [line] of text.matchAll(/\S[^\n]*/g)) {
    lines.push(line);
    withinEntryLimit(lines);
  }
  const events = lines.map((line) => orInputError(() => parseJson(line, 'the line')));
  if (events.every((event) => event instanceof InputError || typeof event !== 'object')) throw whole;
  return events;
}
