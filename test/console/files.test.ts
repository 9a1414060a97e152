import { expect, test } from 'vitest';
import { startShop } from '../support/shop.ts';

test('the page is checked on each visit, and its files are cached for good', async () => {
  const { url } = await startShop();
  const page = await fetch(`${url}/console/lab`);
  const policy = page.headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self';");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect((await fetch(url, { headers: { 'if-none-match': page.headers.get('etag') } })).status).toBe(304);

  const script = await fetch(url + /\/assets\/[^"]+\.js/.exec(await page.text())[0]);
  expect(Object.fromEntries(script.headers)).toMatchObject({
    'cache-control': 'public, max-age=31536000, immutable',
    'content-encoding': 'gzip',
    'content-type': expect.stringContaining('javascript'),
    vary: expect.stringMatching(/accept-encoding/i),
  });
  await script.arrayBuffer();
});

test('any other path gets the JSON 404, as does the page outside the bff role', async () => {
  const shop = await startShop();
  for (const path of ['/api/v1/nothing', '/assets/gone.js', '/assets/..%2F..%2Fpackage.json']) {
    const { status, meta, headers } = await shop.call('GET', path);
    expect([status, meta.errorCode], path).toEqual([404, 'NOT_FOUND']);
    expect(headers.get('cache-control') ?? '').not.toContain('immutable');
  }
  expect((await (await startShop({ roles: ['ingest'] })).call('GET', '/')).status).toBe(404);
});
