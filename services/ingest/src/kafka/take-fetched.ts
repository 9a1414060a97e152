import { type Ledger, recordRejects } from '@bestboard/ledger';
import type { EachBatchPayload } from 'kafkajs';
import pRetry from 'p-retry';
import type { Intake } from '../intake.ts';
import { chunksOf, type KafkaDelivery } from './chunks.ts';
import { unwrapFetched } from './client.ts';
import type { Decompressor } from './decompress.ts';

export const SOURCE = 'kafka';
export const HEARTBEAT_MS = 500;

export interface Taker {
  ledger: Ledger;
  intake: Intake;
  decompress: Decompressor;
  stop: AbortSignal;
  /** Called with each failure to store, and with nothing once storing works. */
  onWait(error?: Error): void;
}

/**
 * Stores what was fetched from one partition, resolving each offset only when everything up to it is in
 * PostgreSQL. It waits out failures there. A stop or a rebalance leaves the rest to be fetched again.
 */
export async function takeFetched(
  { ledger, intake, decompress, stop, onWait }: Taker,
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
    for (const { deliveries, lastOffset } of chunksOf(batches, fromOffset, decompress)) {
      throwIfLeaving();
      const { rejected } = await persistently(() => intake.take(SOURCE, deliveries));
      const rejects = rejected.map(({ index, reason }) => ({
        source: SOURCE,
        place: placeOf(deliveries[index] as KafkaDelivery),
        reason,
      }));
      await persistently(() => recordRejects(ledger, rejects));
      onWait();
      resolveOffset(String(lastOffset));
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    clearInterval(heartbeats);
  }
}
