import { batchAt, seal, toJson } from './batches.ts';
import { BestboardError } from './error.ts';
import { type BufferSettings, EventBuffer } from './event-buffer.ts';
import { type Patience, request } from './request.ts';
import type { EventReceipt, ProductUpdate, ShopEvent, ShopperUpdate, UpdateReceipt } from './write-types.ts';

export interface Writes {
  /** Buffers an event, to be sent in the background. False if it was refused, which `onRejected` is told too. */
  track(event: ShopEvent): boolean;
  /** Resolves once the server has answered for every event tracked so far. On failure they stay buffered. */
  flush(): Promise<void>;
  /** Flushes, and takes no more events. On failure, `onRejected` gets those that are left. */
  close(): Promise<void>;
  /** Sends any number of events now, past the buffer, and resolves once the accepted ones are durable. */
  send(events: readonly ShopEvent[]): Promise<EventReceipt>;
  putProducts(products: readonly ProductUpdate[]): Promise<UpdateReceipt>;
  putShoppers(shoppers: readonly ShopperUpdate[]): Promise<UpdateReceipt>;
}

type Path = 'events' | 'products' | 'shoppers';

export function createWrites(
  base: URL,
  ingestKey: string | undefined,
  patience: Patience,
  settings: BufferSettings,
): Writes {
  const requireKey = () => {
    if (!ingestKey) throw new BestboardError('UNAUTHORIZED', 'to write, give createClient an ingestKey');
  };
  const headers = new Headers({ authorization: `Bearer ${ingestKey}`, 'content-type': 'application/json' });
  const sendBatch = (path: Path, batch: readonly string[]) =>
    request<EventReceipt>(
      new URL(path, base),
      { method: path === 'events' ? 'POST' : 'PUT', headers, body: `[${batch.join(',')}]` },
      patience,
    );

  async function sendAll(path: Path, entries: readonly string[]): Promise<EventReceipt> {
    requireKey();
    const total: EventReceipt = { accepted: 0, duplicates: 0, ignored: 0, rejected: [] };
    for (let start = 0; start < entries.length; ) {
      const batch = batchAt(entries, start);
      const { accepted, duplicates = 0, ignored = 0, rejected } = await sendBatch(path, batch);
      total.accepted += accepted;
      total.duplicates += duplicates;
      total.ignored += ignored;
      total.rejected.push(...rejected.map(({ index, reason }) => ({ index: start + index, reason })));
      start += batch.length;
    }
    return total;
  }

  async function put(path: Path, updates: readonly object[]): Promise<UpdateReceipt> {
    const { accepted, rejected } = await sendAll(path, updates.map(toJson));
    return { accepted, rejected };
  }

  const buffer = new EventBuffer((batch) => sendBatch('events', batch), settings);
  return {
    track(event) {
      requireKey();
      return buffer.add(seal(event));
    },
    flush: () => buffer.flush(),
    close: () => buffer.close(),
    send: async (events) => sendAll('events', events.map(seal)),
    putProducts: (products) => put('products', products),
    putShoppers: (shoppers) => put('shoppers', shoppers),
  };
}
