import type { MiddlewareHandler } from 'hono';
import { ApiError } from './envelope.ts';
import { onBodyGrowth } from './request.ts';

const BYTES_PER_REQUEST = 20_000;

export const tooMuchInProgress = () =>
  new ApiError(
    'UNAVAILABLE',
    'too many requests are in progress; none of this one was taken, so send it again',
  );

/**
 * Pushes back before a body is held, so that memory stays bounded however many clients send at once.
 * There is room for `bodyCount` of the largest.
 */
export function limitBytesInProgress(maxBodyBytes: number, bodyCount: number): MiddlewareHandler {
  const maxBytes = bodyCount * (maxBodyBytes + BYTES_PER_REQUEST);
  let bytesInProgress = 0;
  return async (c, next) => {
    let reserved = 0;
    const reserveFor = (bodyBytes: number) => {
      const more = bodyBytes + BYTES_PER_REQUEST - reserved;
      if (bytesInProgress + more > maxBytes) throw tooMuchInProgress();
      bytesInProgress += more;
      reserved += more;
    };
    const declared = c.req.header('content-length');
    reserveFor(Math.min(Number(declared ?? 0), maxBodyBytes));
    if (declared === undefined) onBodyGrowth(c.req, reserveFor);
    await next().finally(() => {
      bytesInProgress -= reserved;
    });
  };
}
