import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ShopApi } from '../load/shop-api.ts';
import { createEvents, type Workload } from '../load/workload.ts';
import { bodyOf } from './ingest.ts';
import { type Batch, codesOf, instant } from './plain-sum.ts';

const BLANK_TIME = new Date(0).toISOString();

interface Request {
  body: Buffer;
  timeOffsets: Uint32Array;
  codes: Uint32Array;
}

/**
 * Requests of live events. They are encoded once, before any timing, and every system gets the same bytes.
 * Sending one only writes the time into it.
 */
export function createFeed(workload: Workload, series: string, eventsPerRequest: number) {
  const take = createEvents(workload, series);
  const requests: Request[] = [];

  const encode = (): Request => {
    const events = take(eventsPerRequest, instant(0));
    const body = bodyOf(events);
    let offset = 0;
    const timeOffsets = new Uint32Array(events.length).map(() => {
      offset = body.indexOf(BLANK_TIME, offset + 1);
      return offset;
    });
    return { body, timeOffsets, codes: codesOf(events) };
  };

  /** Starts at the first request, for a shop that has had none. What it accepts is added to `accepted`. */
  return (api: ShopApi, accepted: Batch[]) => {
    let next = 0;
    return {
      eventsPerRequest,
      async prepare(requestCount: number): Promise<void> {
        // In turns, so that idle connections are seen to close.
        for (; requests.length < next + requestCount; await nextTurn()) requests.push(encode());
      },
      /** Sends the next request with its events at `atMs`, and `rider` as one more. */
      async send(atMs: number, rider?: object): Promise<void> {
        const { body, timeOffsets, codes } = requests[next++] as Request;
        const time = Buffer.from(new Date(atMs).toISOString());
        for (const offset of timeOffsets) body.set(time, offset);
        await api.send(
          rider ? Buffer.concat([body.subarray(0, -1), Buffer.from(`,${JSON.stringify(rider)}]`)]) : body,
        );
        accepted.push({ codes, ...instant(atMs) });
      },
    };
  };
}

export type Sender = ReturnType<ReturnType<typeof createFeed>>;
