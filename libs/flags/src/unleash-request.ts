import { InputError } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';

const TIMEOUT_MS = 5000;

/** Checks `UNLEASH_URL` and returns it with no final slash. */
export function unleashApiUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const path = url?.pathname.replace(/\/+$/, '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || !path?.endsWith('/api')) {
    throw new InputError(
      'UNLEASH_URL must end in /api and hold no password, like https://unleash.example.com/api',
    );
  }
  return url.origin + path;
}

export function flagPageUrl(apiUrl: string, project: string, flag: string): string {
  const site = unleashApiUrl(apiUrl).slice(0, -'/api'.length);
  return `${site}/projects/${encodeURIComponent(project)}/features/${encodeURIComponent(flag)}`;
}

export interface UnleashRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export async function requestUnleash(apiUrl: string, token: string, path: string, init: UnleashRequest) {
  // fetch would quote a malformed header, and so the secret, in its error.
  if (!/^[ -~]*$/.test(token.trim())) throw new InputError('An Unleash token is one line of ASCII text');
  const timeout = new AbortController();
  const abort = () => timeout.abort(new Error(`no answer in ${TIMEOUT_MS / 1000} s`));
  const timer = setTimeout(abort, TIMEOUT_MS);
  init.signal?.addEventListener('abort', abort);
  try {
    const response = await fetch(apiUrl + path, {
      ...init,
      headers: { authorization: token.trim(), 'unleash-appname': 'bestboard', ...init.headers },
      signal: timeout.signal,
    });
    const { ok, status, headers } = response;
    return { ok, status, etag: headers.get('etag'), text: await response.text() };
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new InputError(`Cannot reach Unleash at ${apiUrl}: ${describeError(cause)}`);
  } finally {
    clearTimeout(timer);
    init.signal?.removeEventListener('abort', abort);
  }
}
