import {
  type ModelEntry,
  type Query,
  type RoleProcess,
  type SentEvent,
  segmentCall,
} from '@bestboard/testkit';
import { patiently, Violation } from './patience.ts';
import type { Stack } from './stack.ts';

const REQUEST_TIMEOUT_MS = 60_000;

export interface Page {
  list: ModelEntry[];
  stale: boolean;
}

export type Client = ReturnType<typeof createClient>;

/** The shop's side of HTTP. Like a load balancer, it spreads requests over the processes that are running. */
export function createClient({ roles, environment }: Stack) {
  let turn = 0;
  async function call<Data>(processes: RoleProcess[], path: string, key: string, request: RequestInit = {}) {
    const running = processes.filter(({ url }) => url);
    const response = await fetch(`${running[turn++ % running.length]?.url}/api/v1${path}`, {
      ...request,
      headers: key ? { authorization: `Bearer ${key}` } : {},
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const { data, meta } = await response.json();
    if (data) return data as Data;
    throw new (response.status === 503 ? Error : Violation)(
      `${response.status} from ${path}: ${meta.message}`,
    );
  }
  let areWritesHeld = false;
  const write = <Data>(method: string, path: string, body: unknown) =>
    patiently(async () => {
      if (areWritesHeld) throw new Error('writes are held back');
      return call<Data>(roles.ingest, path, environment.BESTBOARD_INGEST_KEY, {
        method,
        body: JSON.stringify(body),
      });
    });
  const admin = <Data>(method: string, path: string, body?: unknown, processes = roles.bff) =>
    call<Data>(processes, `/admin${path}`, environment.BESTBOARD_ADMIN_KEY, {
      method,
      body: JSON.stringify(body),
    });
  const search = (query: Query, size: number) =>
    new URLSearchParams(
      Object.entries({ ...query, size }).flatMap(([name, values]) =>
        [values ?? []].flat().map((value) => [name, String(value)]),
      ),
    );

  return {
    /** Resolves once the events are acknowledged. */
    send: (events: SentEvent[]) => write<{ accepted: number }>('POST', '/events', events),
    sendBySegment: (events: SentEvent[]) => write('POST', '/webhooks/segment', events.map(segmentCall)),
    holdWrites() {
      areWritesHeld = true;
    },
    releaseWrites() {
      areWritesHeld = false;
    },
    /** One request, which is not tried again. */
    admin,
    put: (path: '/products' | '/shoppers', entries: unknown[]) => write('PUT', path, entries),
    /** One public read, which fails during an outage. */
    read: (query: Query, size: number) =>
      call<Page>(roles.bff, `/rankings?${search({ ...query, algorithm: undefined }, size)}`, ''),
    /** The admin query, which holds every event accepted before it unless it says `stale`. */
    readExact: (query: Query, size: number) =>
      patiently(async () => {
        const page = await admin<Page>('GET', `/rankings?${search(query, size)}`);
        if (page.stale) throw new Error(`${JSON.stringify(query)} stays stale`);
        return page;
      }),
  };
}
