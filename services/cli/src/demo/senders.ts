import type { ShopEvent } from '@bestboard/ranking';
import type { Platform } from '../server/platform.ts';

/** Resolves once the events are in safe hands. */
export type Send = (events: ShopEvent[]) => Promise<void>;

const REQUEST_TIMEOUT_MS = 10_000;

/** An event as a shop's servers would write it. */
export const asSent = ({ occurredAtMs, ...fields }: ShopEvent) => ({
  ...fields,
  occurredAt: new Date(occurredAtMs).toISOString(),
});

/** Calls the demo's own API, and gives the reply's `data`. */
export async function callApi<Data>(url: string, request: RequestInit): Promise<Data> {
  const response = await fetch(url, { ...request, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const { meta, data } = await response.json();
  if (!response.ok) throw new Error(meta.message);
  return data;
}

export function httpSender({ url, keys }: Platform): Send {
  const headers = { authorization: `Bearer ${keys.ingest}` };
  return async (events) => {
    if (events.length === 0) return;
    await callApi(`${url}/api/v1/events`, {
      method: 'POST',
      headers,
      body: JSON.stringify(events.map(asSent)),
    });
  };
}
