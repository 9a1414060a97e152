import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shippedFile } from '@bestboard/runtime';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono } from 'hono';
import { compress } from 'hono/compress';
import { etag } from 'hono/etag';
import { secureHeaders } from 'hono/secure-headers';

const SELF = ["'self'"];
const NONE = ["'none'"];

const guard = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    connectSrc: SELF,
    // Product pictures are wherever the shop keeps them.
    imgSrc: [...SELF, 'https:', 'http:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // It would bind the shop's whole domain, so it is for whoever ends TLS to set.
  strictTransportSecurity: false,
});

/** The built web app: its one page at `/` and under `/console`, and the files that the page loads. */
export function consoleFiles(folder = shippedFile('services/console/dist')): Hono {
  const page = async (c: Context) => {
    c.header('cache-control', 'no-cache');
    const html = await readFile(join(folder, 'index.html'), 'utf8').catch(() => undefined);
    return html ? c.html(html) : c.text('The web app is not built. Run "npm run build".', 503);
  };
  return new Hono().on('GET', ['/', '/console', '/console/:view'], guard, etag(), page).get(
    '/assets/:file',
    guard,
    compress(),
    async (c, next) => {
      await next();
      // A file's name holds a hash of its content.
      if (c.res.ok) c.header('cache-control', 'public, max-age=31536000, immutable');
    },
    serveStatic({ root: folder }),
  );
}
