import { createRequire } from 'node:module';
import type { Batch, Kafka, KafkaConfig, KafkaMessage } from 'kafkajs';
import { type AbortedTransaction, type RecordBatch, splitBatches } from './record-batch.ts';
import type { RegistrySettings } from './values/schema-registry.ts';

// Everything that reaches into kafkajs is in this file. Its version is pinned exactly for that reason.

export interface KafkaSettings extends Pick<KafkaConfig, 'ssl' | 'sasl'> {
  brokers: string[];
  /** Those that hold events. */
  topics: string[];
  groupId: string;
  productTopics?: string[];
  /** Topics whose offsets move on even if nothing can be read. */
  skippedTopics?: string[];
  registry?: RegistrySettings;
}

interface FetchReply {
  responses: { partitions: { messages: unknown; abortedTransactions: AbortedTransaction[] }[] }[];
}

const require = createRequire(import.meta.url);

/**
 * Has each "message" of a fetch be one undecoded record batch. kafkajs's own decoding lets aborted records
 * through when transactions overlap, and fetches a corrupt, huge or emptied batch again for ever.
 */
function handOverWholeBatches(): void {
  const decoderPath = 'kafkajs/src/protocol/requests/fetch/v4/decodeMessages';
  require(decoderPath);
  Object.assign(require.cache[require.resolve(decoderPath)] as NodeJS.Module, {
    exports: (decoder: { readBytes(): Buffer | null }) => decoder.readBytes() ?? Buffer.alloc(0),
  });
  const crc32c = require('kafkajs/src/protocol/recordBatch/crc32C');
  // The later versions of the reply, which are loaded at the first fetch, take their `parse` from this one.
  const reply = require('kafkajs/src/protocol/requests/fetch/v1/response');
  const throwErrors: (decoded: FetchReply) => Promise<FetchReply> = reply.parse;
  reply.parse = async (decoded: FetchReply) => {
    await throwErrors(decoded);
    for (const partition of decoded.responses.flatMap(({ partitions }) => partitions)) {
      const batches = splitBatches(partition.messages as Buffer, partition.abortedTransactions, crc32c);
      partition.messages = batches.map((batch) => ({ offset: String(batch.lastOffset), batch }));
      partition.abortedTransactions = [];
    }
    return decoded;
  };
}

/** An idle connection would otherwise wake every millisecond to look at an empty queue. */
function letIdleConnectionsRest(): void {
  const { prototype } = require('kafkajs/src/network/requestQueue');
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function (this: { pending: unknown[] }) {
    if (this.pending.length > 0) schedule.call(this);
  };
}

let library: typeof import('kafkajs') | undefined;

export function kafkajs(): typeof import('kafkajs') {
  if (!library) {
    handOverWholeBatches();
    letIdleConnectionsRest();
  }
  library ??= require('kafkajs') as typeof import('kafkajs');
  return library;
}

/** What `eachBatch` was really given. The first batch may start before `fromOffset`. */
export function unwrapFetched(fetched: Batch): { fromOffset: number; batches: RecordBatch[] } {
  return {
    fromOffset: Number((fetched as Batch & { fetchedOffset: string }).fetchedOffset),
    batches: fetched.messages.map((message) => (message as KafkaMessage & { batch: RecordBatch }).batch),
  };
}

/** It gives up after a few quick tries: callers start again with a new client, which has no stale state. */
export function createClient(
  { brokers, ssl, sasl }: KafkaSettings,
  onOffsetGone?: (partition: number) => void,
): Kafka {
  const { Kafka, logLevel } = kafkajs();
  return new Kafka({
    clientId: 'bestboard',
    brokers,
    ...(ssl && { ssl }),
    ...(sasl && { sasl }),
    connectionTimeout: 5000,
    retry: { retries: 2, initialRetryTime: 100, maxRetryTime: 1000 },
    logLevel: logLevel.ERROR,
    // Its other errors also reach the caller, who logs them once.
    logCreator:
      () =>
      ({ log }) => {
        if (log.message.startsWith('Offset out of range')) onOffsetGone?.(log.partition);
      },
  });
}

/** Whether the error, or one that caused it, is the broker's word for a topic that does not exist. */
export function isMissingTopic(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ('type' in error && error.type === 'UNKNOWN_TOPIC_OR_PARTITION') || isMissingTopic(error.cause);
}
