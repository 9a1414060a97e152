import { createReads, type Reads } from './reads.ts';
import type { Rejection } from './write-types.ts';
import { createWrites, type Writes } from './writes.ts';

export interface ClientOptions {
  /** The server's address, such as http://127.0.0.1:3000. It may end in a proxy's path. */
  url: string;
  /** Needed for writes. For servers, never browsers. */
  ingestKey?: string | undefined;
  /** Sent with reads, to lift the limits of a reader with no key. For servers, never browsers. */
  readKey?: string | undefined;
  /** For each try of a request. 5 s for reads and 30 s for writes by default. */
  timeoutMs?: number | undefined;
  /** Further tries after no reply, 408, 429 or 5xx. 2 for reads and 6 for writes by default. */
  retries?: number | undefined;
  /** How long a tracked event waits for others to join it. 200 by default. */
  flushAfterMs?: number | undefined;
  /** Beyond this many waiting events, `track` refuses new ones. 100,000 by default. */
  maxBufferedEvents?: number | undefined;
  /** Gets each tracked event that the client gives up on. By default its id and the reason are logged. */
  onRejected?: ((rejection: Rejection) => void) | undefined;
  /** Told when sending in the background fails. The events stay buffered. By default it is logged. */
  onError?: ((error: Error) => void) | undefined;
}

export interface Client extends Reads, Writes {}

function readBase(url: string): URL {
  if (!/^https?:\/\/[^/]/i.test(url)) throw new TypeError('url must look like http://127.0.0.1:3000');
  return new URL('api/v1/', url.endsWith('/') ? url : `${url}/`);
}

export function createClient({
  url,
  ingestKey,
  readKey,
  timeoutMs,
  retries,
  flushAfterMs = 200,
  maxBufferedEvents = 100_000,
  onRejected = ({ event, reason }) =>
    console.warn(`bestboard: event ${JSON.stringify(event.eventId)} was dropped: ${reason}`),
  onError = (error) => console.warn(`bestboard: events could not be sent: ${error.message}`),
}: ClientOptions): Client {
  for (const [name, value] of Object.entries({ timeoutMs, retries, flushAfterMs, maxBufferedEvents })) {
    if (value !== undefined && !(value >= 0)) throw new TypeError(`${name} must be a number, 0 or more`);
  }
  const base = readBase(url);
  // A shopper is waiting for a read, and nobody for a write.
  const forReads = { timeoutMs: timeoutMs ?? 5000, retries: retries ?? 2, maxPauseMs: 2000 };
  const forWrites = { timeoutMs: timeoutMs ?? 30_000, retries: retries ?? 6, maxPauseMs: 30_000 };
  return {
    ...createReads(base, readKey, forReads),
    ...createWrites(base, ingestKey, forWrites, { flushAfterMs, maxBufferedEvents, onRejected, onError }),
  };
}
