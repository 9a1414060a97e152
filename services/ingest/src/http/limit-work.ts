import { ApiError, onBodyGrowth } from '@bestboard/api';
import type { MiddlewareHandler } from 'hono';
import type { Intake } from '../intake.ts';
import { MAX_BODY_BYTES } from './event-body.ts';

const MAX_BYTES_IN_PROGRESS = 20 * MAX_BODY_BYTES;
const BYTES_PER_REQUEST = 20_000;

/** Pushes back before a body is held, so that memory stays bounded however many clients send at once. */
export function limitWorkInProgress(
  intake: Pick<Intake, 'refuseIfFull'>,
  maxBytes = MAX_BYTES_IN_PROGRESS,
): MiddlewareHandler {
  let bytesInProgress = 0;
  return async (c, next) => {
    let reserved = 0;
    const reserveFor = (bodyBytes: number) => {
      const more = bodyBytes + BYTES_PER_REQUEST - reserved;
      if (bytesInProgress + more > maxBytes) {
        throw new ApiError(
          'UNAVAILABLE',
          'too many requests are in progress; none of this one was taken, so send it again',
        );
      }
      bytesInProgress += more;
      reserved += more;
    };
    intake.refuseIfFull();
    const declared = c.req.header('content-length');
    reserveFor(Math.min(Number(declared ?? 0), MAX_BODY_BYTES));
    if (declared === undefined) onBodyGrowth(c.req, reserveFor);
    await next().finally(() => {
      bytesInProgress -= reserved;
    });
  };
}
