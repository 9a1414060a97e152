import { currentSession, signOut } from './session.ts';

export type Query = Record<string, string | number | boolean | undefined>;

export interface RequestOptions {
  method?: 'POST' | 'PATCH' | 'DELETE';
  query?: Query;
  body?: object;
  /** For admin queries only: on a public one it would enter the shopper in an experiment. */
  userId?: string;
  signal?: AbortSignal;
}

const PATIENCE_MS = 30_000;

/** The server understood the request and turned it down, so sending it again is no use. */
export class Refusal extends Error {}

export function toSearch(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search && `?${search}`;
}

/** Headers carry bytes, and the server reads them as UTF-8. */
const headerText = (text: string) => String.fromCharCode(...new TextEncoder().encode(text));

/** Calls `/api/v1` + `path` and gives the reply's `data`. The key also opens a public path's deep and old boards. */
export async function request<Data>(path: string, options: RequestOptions = {}): Promise<Data> {
  const { method = 'GET', query = {}, body, userId, signal } = options;
  const { key } = currentSession();
  const timeout = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(`/api/v1${path}${toSearch(query)}`, {
    method,
    cache: 'no-store',
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    headers: {
      ...(key && { authorization: `Bearer ${headerText(key)}` }),
      ...(userId && { 'x-user-id': headerText(userId) }),
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error('the server cannot be reached');
  });
  // A proxy's error page is not JSON.
  const reply = await response.json().catch(() => null);
  if (reply?.meta?.result === 'SUCCESS') return reply.data;
  if (response.status === 401 && key && key === currentSession().key) signOut(true);
  const message = reply?.meta?.message ?? `the server answered with status ${response.status}`;
  const isRefusal = response.status >= 400 && response.status < 500 && response.status !== 429;
  throw isRefusal ? new Refusal(message) : new Error(message);
}
