import { hash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { ApiError } from './envelope.ts';

/** Lets a request through only with `Authorization: Bearer KEY`. */
export function requireKey(name: 'ingest' | 'admin', key: string): MiddlewareHandler {
  // Digests have one length, which a comparison in constant time needs.
  const digest = (text: string) => hash('sha256', text, 'buffer');
  const expected = digest(key);
  return (c, next) => {
    const given = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), expected)) return next();
    const problem = given === undefined ? `this needs the ${name} key` : `that is not the ${name} key`;
    throw new ApiError(
      'UNAUTHORIZED',
      `${problem}; send it as "Authorization: Bearer KEY" ("bestboard keys" prints it)`,
    );
  };
}
