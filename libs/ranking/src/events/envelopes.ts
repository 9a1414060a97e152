import { InputError } from '../input-error.ts';
import { isObject } from '../validation.ts';

/** What an envelope calls its content: in most shops, in CloudEvents, and in Debezium's row changes. */
export const CONTENT_NAMES = ['payload', 'data', 'after'] as const;

/** Kafka Connect's, around a row change, around an outbox row, around the shop's own. */
export const MAX_ENVELOPES = 4;

/** Parsed, a text may take a hundred times its size in memory. */
const MAX_CONTENT_CHARS = 1_000_000;

/** An envelope's content, if it is an object. An outbox table holds it as JSON text. */
export function openContent(content: unknown): Record<string, unknown> | undefined {
  if (typeof content !== 'string') return isObject(content) ? content : undefined;
  if (!/^\s*\{/.test(content)) return undefined;
  if (content.length > MAX_CONTENT_CHARS)
    throw new InputError(`JSON inside a string is longer than the limit of ${MAX_CONTENT_CHARS} characters`);
  try {
    return JSON.parse(content);
  } catch {
    // It may be any text in a field that only happens to have such a name.
    return undefined;
  }
}

/** A message and the contents of its envelopes, the outermost first. */
export function layersOf(value: unknown): Record<string, unknown>[] {
  const layers = [];
  for (let layer = openContent(value); layer && layers.length <= MAX_ENVELOPES; ) {
    layers.push(layer);
    const envelope = layer;
    layer = CONTENT_NAMES.map((name) => openContent(envelope[name])).find(Boolean);
  }
  return layers;
}
