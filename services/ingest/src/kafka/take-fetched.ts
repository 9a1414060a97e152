import type { EventReceipt } from '@bestboard/api';
import { type Bookmark, type Ledger, recordRejects } from '@bestboard/ledger';
import { type Chunk, chunksOf, type KafkaDelivery } from './chunks.ts';
import type { Decompressor } from './decompress.ts';
import type { Fetched } from './fetching.ts';
import type { Commits, Unreadable } from './offsets/commits.ts';
import type { RejectShare } from './reject-share.ts';
import { type Sink, SOURCE } from './sinks.ts';

export interface Taker {
  ledger: Ledger;
  topic: string;
  sink: Sink;
  commits: Commits;
  rejectShare: RejectShare;
  decompress: Decompressor;
  signal: AbortSignal;
  /** Waits out failures of PostgreSQL and the schema registry. */
  persistently<Result>(store: () => Promise<Result>): Promise<Result>;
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
 * Stores what was fetched from one partition, and passes an offset only when everything up to it is in PostgreSQL.
 * The signal leaves the rest to be fetched again.
 */
export async function takeFetched(
  { ledger, topic, sink, commits, rejectShare, decompress, signal, persistently }: Taker,
  bookmark: Bookmark,
  { partition, fromOffset, batches }: Fetched,
): Promise<void> {
  const placeOf = ({ offset, index }: KafkaDelivery) =>
    `${topic}/${partition}@${offset}${index === undefined ? '' : ` index ${index}`}`;

  for (const chunk of chunksOf(batches, fromOffset, decompress)) {
    const { deliveries, lastOffset } = chunk;
    signal.throwIfAborted();
    const { rejected, tookAny } = await persistently(() => sink(deliveries, bookmark));
    const rejects = rejected.map(({ index, reason }) => ({
      source: SOURCE,
      place: placeOf(deliveries[index] as KafkaDelivery),
      reason,
    }));
    await persistently(() => recordRejects(ledger, rejects, bookmark));
    rejectShare.note(deliveries.length, rejected);
    const unreadable = unreadableIn(chunk, rejected, tookAny);
    await persistently(() => commits.advance(partition, { nextOffset: lastOffset + 1, tookAny, unreadable }));
  }
}
