import { JSON_HEADERS } from '@bestboard/api';
import { Hono } from 'hono';
import { VERSION } from '../version.ts';

const CACHING = { 'cache-control': 'public, max-age=60' };

async function render() {
  const { createOpenApiDocument, renderReferencePage } = await import('@bestboard/api/openapi');
  const document = createOpenApiDocument(VERSION);
  return { json: JSON.stringify(document), page: String(await renderReferencePage(document)) };
}

/** `/openapi.json` and its page. They are made on first request, so they cost other routes and starts nothing. */
export function apiReference(): Hono {
  let rendering: ReturnType<typeof render> | undefined;
  const rendered = () => {
    rendering ??= render();
    return rendering;
  };
  return new Hono()
    .get('/openapi.json', async (c) => c.body((await rendered()).json, 200, { ...JSON_HEADERS, ...CACHING }))
    .get('/docs', async (c) =>
      c.html((await rendered()).page, 200, {
        ...CACHING,
        'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
      }),
    );
}
