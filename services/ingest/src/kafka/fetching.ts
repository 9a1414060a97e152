import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Cluster } from 'kafkajs';
import pLimit from 'p-limit';
import { batchesIn, type FetchedPartition, isAnswer, READ_COMMITTED } from './client.ts';
import { findOffsets } from './partitions.ts';
import type { RecordBatch } from './record-batch.ts';
import { unlessAborted } from './waits.ts';

export interface Fetched {
  partition: number;
  /** The first batch may start before it. */
  fromOffset: number;
  batches: RecordBatch[];
}

export interface Fetching {
  cluster: Cluster;
  topic: string;
  /** By partition: the offset to fetch next. */
  positions: Map<number, number>;
  take(fetched: Fetched): Promise<void>;
  /** The position was not in the partition, and is now its earliest offset. */
  onGap(partition: number, earliestOffset: number): Promise<void>;
  /** Must abort the signal. */
  onFailure(error: unknown): void;
  signal: AbortSignal;
}

const PARTITIONS_AT_ONCE = 4;
const MEBIBYTE = 1024 * 1024;
const PARTITION_BYTES = 4 * MEBIBYTE;
const LIMITS = { maxWaitTime: 500, maxBytes: 16 * MEBIBYTE, isolationLevel: READ_COMMITTED };
const LEADER_CHANGE_MS = 200;

const isLeaderChange = (error: unknown) =>
  isAnswer(error, 'NOT_LEADER_FOR_PARTITION', 'LEADER_NOT_AVAILABLE', 'OFFSET_NOT_AVAILABLE');

async function fetchFrom(nodeId: string, partitions: number[], { cluster, topic, positions }: Fetching) {
  const broker = await cluster.findBroker({ nodeId });
  const wanted = partitions.map((partition) => ({
    partition,
    fetchOffset: String(positions.get(partition)),
    maxBytes: PARTITION_BYTES,
  }));
  const reply = await broker.fetch({ ...LIMITS, topics: [{ topic, partitions: wanted }] });
  return (reply.responses as { partitions: FetchedPartition[] }[]).flatMap((each) => each.partitions);
}

async function takeReply(reply: FetchedPartition, { positions, take }: Fetching): Promise<void> {
  const { partition } = reply;
  const fromOffset = positions.get(partition) as number;
  const all = batchesIn(reply);
  if (all.length === 0) return;
  const batches = all.filter(({ lastOffset }) => lastOffset >= fromOffset);
  if (batches.length > 0) await take({ partition, fromOffset, batches });
  // Where a corrupt batch ends is not known, so it is left an offset at a time.
  positions.set(partition, (batches.at(-1)?.lastOffset ?? fromOffset) + 1);
}

/** The leader is asked, since a broker that no longer leads may merely be behind. */
async function leaveGaps(partitions: number[], { cluster, topic, positions, onGap, signal }: Fetching) {
  const find = (at: 'start' | 'end') => unlessAborted(findOffsets(cluster, topic, partitions, at), signal);
  const [starts, ends] = [await find('start'), await find('end')];
  for (const [partition, start] of starts) {
    const position = positions.get(partition) as number;
    if (position >= start && position <= (ends.get(partition) as number)) continue;
    positions.set(partition, start);
    await onGap(partition, start);
  }
}

/** Fetches from each leader at its own pace. Resolves after the signal, once what was being taken is done. */
export async function keepFetching(fetching: Fetching): Promise<void> {
  const { cluster, topic, positions, onFailure, signal } = fetching;
  // Each broker's fetch listens to it.
  setMaxListeners(0, signal);
  const inTurn = pLimit(PARTITIONS_AT_ONCE);
  const findLeaders = () => cluster.findLeaderForPartitions(topic, [...positions.keys()]);

  const fetchOnce = async (nodeId: string, partitions: number[]) => {
    try {
      const replies = await unlessAborted(fetchFrom(nodeId, partitions, fetching), signal);
      await inTurn.map(replies, (reply) => takeReply(reply, fetching).catch(onFailure));
    } catch (error) {
      const isOutOfRange = error instanceof Error && error.name === 'KafkaJSOffsetOutOfRange';
      if (!isOutOfRange && !isLeaderChange(error)) throw error;
      await sleep(LEADER_CHANGE_MS);
      await unlessAborted(cluster.refreshMetadata(), signal);
      if (isOutOfRange) await leaveGaps(partitions, fetching);
    }
  };

  while (positions.size > 0 && !signal.aborted) {
    const leaders = findLeaders();
    let isOutdated = false;
    const fetchers = Object.entries(leaders).map(async ([nodeId, partitions]) => {
      while (!isOutdated && !signal.aborted) {
        await fetchOnce(nodeId, partitions).catch(onFailure);
        isOutdated ||= !isDeepStrictEqual(leaders, findLeaders());
      }
    });
    if (fetchers.length === 0) throw new Error(`the partitions of ${topic} have changed`);
    await Promise.all(fetchers);
  }
}
