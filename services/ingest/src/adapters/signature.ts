import { type BinaryToTextEncoding, createHmac, timingSafeEqual } from 'node:crypto';
import { ApiError, readBytes } from '@bestboard/api';
import { inTurn } from '@bestboard/runtime';
import type { HonoRequest } from 'hono';
import { MAX_BODY_BYTES } from '../http/event-body.ts';

/** How a sender signs: an HMAC of the body's bytes, in a header. */
export interface Signing {
  header: string;
  algorithm: 'sha1' | 'sha256';
  encoding: BinaryToTextEncoding;
  /** The variable that holds the shared secret. */
  variable: string;
}

/** The body, if its signature is right. */
export async function readSignedBytes(
  request: HonoRequest,
  { header, algorithm, encoding, variable }: Signing,
  secret: string,
): Promise<Buffer> {
  const signature = request.header(header);
  if (!signature) throw new ApiError('UNAUTHORIZED', `the header ${header} is missing`);
  const bytes = await readBytes(request, MAX_BODY_BYTES);
  const given = Buffer.from(signature, encoding);
  const expected = await inTurn(() => createHmac(algorithm, secret).update(bytes).digest());
  if (given.length === expected.length && timingSafeEqual(given, expected)) return bytes;
  throw new ApiError('UNAUTHORIZED', `${header} is not the whole body's signature under ${variable}`);
}
