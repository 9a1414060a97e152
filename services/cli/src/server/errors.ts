import { ApiError, failure } from '@bestboard/api';
import { isRefusedStatement } from '@bestboard/ledger';
import { InputError, quote } from '@bestboard/ranking';
import { describeError, type Logger } from '@bestboard/runtime';
import type { Hono } from 'hono';
import { LRUCache } from 'lru-cache';

const BUGS = [TypeError, RangeError, ReferenceError, SyntaxError];
const LOG_AGAIN_AFTER_MS = 10_000;

/** Gives every failure the one envelope. What went wrong inside goes to the log, never to the caller. */
export function handleErrors(app: Hono, log: Logger): void {
  const logged = new LRUCache<string, true>({ max: 100, ttl: LOG_AGAIN_AFTER_MS });

  app.onError((error) => {
    if (error instanceof InputError) return failure('BAD_REQUEST', error.message);
    if (error instanceof ApiError) return failure(error.code, error.message);
    const isBug = BUGS.some((kind) => error instanceof kind) || isRefusedStatement(error);
    const cause = describeError(error);
    if (!logged.has(cause)) {
      logged.set(cause, true);
      if (isBug) log.error({ cause, stack: error.stack }, 'a request failed');
      else log.warn({ cause }, 'a request could not reach a store');
    }
    if (isBug) return failure('INTERNAL', "bestboard failed; the cause is in the server's log");
    return failure(
      'UNAVAILABLE',
      'PostgreSQL or Redis cannot be used now; the request is safe to send again',
    );
  });

  app.notFound(({ req: { method, path } }) => {
    const takes = (other: string) =>
      app.router
        .match(other, path)[0]
        .some(([[, route]]) => route.method === other && !route.path.endsWith('*'));
    const allowed = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].filter(
      (other) => other !== method && takes(other),
    );
    if (allowed.length === 0)
      return failure('NOT_FOUND', `there is nothing at ${quote(path)}; /openapi.json lists the API`);
    const response = failure(
      'METHOD_NOT_ALLOWED',
      `${quote(path)} takes ${allowed.join(' or ')}, not ${method}`,
    );
    response.headers.set('allow', allowed.join(', '));
    return response;
  });
}
