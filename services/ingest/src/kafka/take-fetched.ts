import type { EventReceipt } from '@bestboard/api';
import { type Ledger, recordRejects } from '@bestboard/ledger';
import type { EachBatchPayload } from 'kafkajs';
import pRetry from 'p-retry';
import { type Chunk, chunksOf, type KafkaDelivery } from './chunks.ts';
import { unwrapFetched } from './client.ts';
import type { Commits, Unreadable } from './commits.ts';
import type { Decompressor } from './decompress.ts';
import { type Sink, SOURCE } from './sinks.ts';

export const HEARTBEAT_MS = 500;

export interface Taker {
  ledger: Ledger;
  sink: Sink;
  commits: Commits;
  decompress: Decompressor;
  stop: AbortSignal;
  /** Called with each failure to store, and with nothing once storing works. */
  onWait(error?: Error): void;
}

/** The chunk's rejected records. If anything was taken, only those at its very end. */
function unreadableIn(
  { deliveries }: Chunk,
  rejected: EventReceipt['rejected'],
  tookAny: boolean,
): Unreadable | undefined {
  const run = rejected.filter(
    ({ index }, at) => !tookAny || deliveries.length - index === rejected.length - at,
  );
  const offsets = run.map(({ index }) => (deliveries[index] as KafkaDelivery).offset);
  return (
    run[0] && { firstOffset: offsets[0] as number, count: new Set(offsets).size, firstReason: run[0].reason }
  );
}

/**
 * Stores what was fetched from one partition, and passes an offset only when everything up to it is in
 * PostgreSQL. It waits out failures there and at the schema registry. A stop or a rebalance leaves the rest to be fetched again.
 */
export async function takeFetched(
  { ledger, sink, commits, decompress, stop, onWait }: Taker,
  { batch, heartbeat, resolveOffset }: EachBatchPayload,
): Promise<void> {
  const membership = new AbortController();
  const heartbeats = setInterval(() => heartbeat().catch((error) => membership.abort(error)), HEARTBEAT_MS);
  const throwIfLeaving = () => {
    stop.throwIfAborted();
    membership.signal.throwIfAborted();
  };
  const persistently = <Result>(store: () => Promise<Result>) =>
    pRetry(store, {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 100,
      maxTimeout: 1000,
      onFailedAttempt({ error }) {
        onWait(error);
        throwIfLeaving();
      },
    });
  const placeOf = ({ offset, index }: KafkaDelivery) =>
    `${batch.topic}/${batch.partition}@${offset}${index === undefined ? '' : ` index ${index}`}`;

  try {
    const { batches, fromOffset } = unwrapFetched(batch);
    for (const chunk of chunksOf(batches, fromOffset, decompress)) {
      const { deliveries, lastOffset } = chunk;
      throwIfLeaving();
      const { rejected, tookAny } = await persistently(() => sink(deliveries));
      const rejects = rejected.map(({ index, reason }) => ({
        source: SOURCE,
        place: placeOf(deliveries[index] as KafkaDelivery),
        reason,
      }));
      await persistently(() => recordRejects(ledger, rejects));
      onWait();
      const unreadable = unreadableIn(chunk, rejected, tookAny);
      await commits.advance(batch.partition, { nextOffset: lastOffset + 1, tookAny, unreadable });
      resolveOffset(String(lastOffset));
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    clearInterval(heartbeats);
  }
}
