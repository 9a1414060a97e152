import { getOrAdd, InputError, quote, validate } from '@bestboard/ranking';
import type { HonoRequest } from 'hono';
import type { z } from 'zod';
import { ApiError } from './envelope.ts';

const MAX_QUERY_BYTES = 64 * 1024;

const growthListeners = new WeakMap<HonoRequest, (byteCount: number) => void>();

/** Tells `listener` the size so far while a body of unknown length is read. It may throw to refuse the body. */
export function onBodyGrowth(request: HonoRequest, listener: (byteCount: number) => void): void {
  growthListeners.set(request, listener);
}

/** The whole body, refused as soon as it is known to be too large. */
export async function readBytes(request: HonoRequest, maxBytes: number): Promise<Buffer> {
  const tooLarge = () => new ApiError('TOO_LARGE', `the body is larger than the limit of ${maxBytes} bytes`);
  const encoding = request.header('content-encoding') ?? 'identity';
  if (encoding !== 'identity') {
    throw new ApiError(
      'UNSUPPORTED_ENCODING',
      `the body must not be compressed, and it is ${quote(encoding)}`,
    );
  }
  const declared = request.header('content-length');
  if (Number(declared) > maxBytes) throw tooLarge();
  // Reading by stream takes twice as long, so only a body of unknown length is read that way.
  if (declared !== undefined) return Buffer.from(await request.arrayBuffer());
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of (request.raw.body ?? []) as AsyncIterable<Uint8Array>) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw tooLarge();
    growthListeners.get(request)?.(byteCount);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The smallest entry that means anything has 15 bytes, so no honest body of 10 MB comes near this. */
const MAX_BRACKETS = 1_000_000;

/** Bounds both nesting and width: parsed, a bracket takes about a hundred times its size in memory. */
export function refuseTooManyBrackets(text: string, what: string): void {
  if (text.length <= MAX_BRACKETS) return;
  let count = 0;
  for (const bracket of '[{') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) {
      if (++count > MAX_BRACKETS)
        throw new ApiError(
          'TOO_LARGE',
          `${what} opens more than the limit of ${MAX_BRACKETS} lists and objects`,
        );
    }
  }
}

/** The parser's own message may quote the text, which can hold a card number, so only its place is kept. */
export function parseJson(text: string, what: string): unknown {
  refuseTooManyBrackets(text, what);
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new InputError(text.trim() === '' ? `${what} is empty` : `${what} is not valid JSON${place}`);
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

function textOf(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError('the body is not valid UTF-8');
  }
}

export const parseBody = (bytes: Uint8Array): unknown => parseJson(textOf(bytes), 'the body');

export const readText = async (request: HonoRequest) => textOf(await readBytes(request, MAX_QUERY_BYTES));

export const readJson = async (request: HonoRequest) => parseBody(await readBytes(request, MAX_QUERY_BYTES));

/** What follows the `?` of a URL. */
export function searchOf(url: string): string {
  const at = url.indexOf('?');
  return at < 0 ? '' : url.slice(at + 1);
}

/** A query string's parameters: a list for a repeated one, and nothing for an empty one, as forms send. */
export function readParameters(search: string): Record<string, string | string[]> {
  const valuesByName = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(search))
    if (value !== '') getOrAdd(valuesByName, name, () => []).push(value);
  return Object.fromEntries(
    [...valuesByName].map(([name, values]) => [name, values.length === 1 ? (values[0] as string) : values]),
  );
}

export function readQuery<Schema extends z.ZodType>(request: HonoRequest, schema: Schema): z.output<Schema> {
  return validate(schema, readParameters(searchOf(request.url)));
}
