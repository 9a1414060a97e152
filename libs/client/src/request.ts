import { BestboardError } from './error.ts';

export interface Patience {
  timeoutMs: number;
  retries: number;
  /** A server that asks for a longer pause gets no retry, and the caller gets the error. */
  maxPauseMs: number;
}

interface Envelope<Data> {
  meta?: { errorCode?: string; message?: string };
  data?: Data;
}

const FIRST_PAUSE_MS = 200;

/** Retry-After is seconds, or a date. */
function readRetryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms >= 0 ? ms : undefined;
}

function readReply<Data>({ status, headers }: Response, text: string): Data {
  let envelope: Envelope<Data> | undefined;
  try {
    envelope = JSON.parse(text);
  } catch {
    // A proxy's error page: its status says enough.
  }
  // A 400 with data is a receipt in which every entry was rejected.
  if (envelope?.meta && envelope.data !== undefined) return envelope.data;
  const { errorCode = 'BAD_REPLY', message = `the reply (HTTP ${status}) is not bestboard's` } =
    envelope?.meta ?? {};
  const retryAfterMs = readRetryAfterMs(headers.get('retry-after'));
  throw new BestboardError(errorCode, message, { status, retryAfterMs });
}

async function tryOnce<Data>(url: URL, init: RequestInit, timeoutMs: number): Promise<Data> {
  const attempt = new AbortController();
  const abort = () => attempt.abort(new Error(`timed out after ${timeoutMs} ms`));
  const timer = setTimeout(abort, timeoutMs);
  init.signal?.addEventListener('abort', abort);
  try {
    const response = await fetch(url, { ...init, signal: attempt.signal });
    return readReply(response, await response.text());
  } catch (cause) {
    init.signal?.throwIfAborted();
    if (cause instanceof BestboardError) throw cause;
    const { message, cause: deeper } = cause as Error & { cause?: Error };
    throw new BestboardError('NO_REPLY', `no reply from ${url.origin}: ${deeper?.message || message}`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
    init.signal?.removeEventListener('abort', abort);
  }
}

function pause(ms: number, signal: AbortSignal | null | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
}

const mayPass = ({ status }: BestboardError) =>
  status === undefined || status === 408 || status === 429 || status >= 500;

/** Gives the reply's `data`. Every request is safe to repeat: events have ids, and updates set values. */
export async function request<Data>(url: URL, init: RequestInit, patience: Patience): Promise<Data> {
  for (let retried = 0; ; retried++) {
    init.signal?.throwIfAborted();
    try {
      return await tryOnce<Data>(url, init, patience.timeoutMs);
    } catch (error) {
      if (!(error instanceof BestboardError && mayPass(error)) || retried >= patience.retries) throw error;
      const askedMs = error.retryAfterMs ?? 0;
      if (askedMs > patience.maxPauseMs) throw error;
      // Random, so that a shop's servers do not all come back at the same moment.
      const backOffMs =
        Math.min(FIRST_PAUSE_MS * 2 ** retried, patience.maxPauseMs) * (0.5 + Math.random() / 2);
      await pause(askedMs + backOffMs, init.signal);
    }
  }
}
