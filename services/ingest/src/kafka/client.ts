import { createRequire } from 'node:module';
import type { Broker, Cluster, ISocketFactory, Kafka, KafkaConfig } from 'kafkajs';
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

export interface MemberId {
  groupId: string;
  memberId: string;
}

export interface Member {
  memberId: string;
  memberMetadata: Buffer;
}

/** The requests of group membership, which kafkajs has but does not declare. */
export interface Coordinator extends Broker {
  findGroupCoordinator(request: { groupId: string; coordinatorType: 0 }): Promise<unknown>;
  joinGroup(
    request: MemberId & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      groupProtocols: { name: string; metadata: Buffer }[];
    },
  ): Promise<{ generationId: number; memberId: string; members: Member[] }>;
  syncGroup(
    request: MemberId & {
      generationId: number;
      groupAssignment: { memberId: string; memberAssignment: Buffer }[];
    },
  ): Promise<{ memberAssignment: Buffer }>;
  heartbeat(request: MemberId & { groupGenerationId: number }): Promise<unknown>;
  leaveGroup(request: MemberId): Promise<unknown>;
}

/** One partition's part of the reply to a fetch. */
export interface FetchedPartition {
  partition: number;
  messages: Buffer;
  abortedTransactions: AbortedTransaction[];
}

export const READ_COMMITTED = 1;

/** It gives up after a few quick tries: callers start again with a new client, which has no stale state. */
const OPTIONS = {
  clientId: 'bestboard',
  connectionTimeout: 5000,
  retry: { retries: 2, initialRetryTime: 100, maxRetryTime: 1000 },
};
const METADATA_MAX_AGE_MS = 10_000;

const require = createRequire(import.meta.url);

/** kafkajs's own decoding lets aborted records through when transactions overlap, and fails on a corrupt batch. */
function leaveRecordsUndecoded(): void {
  const decoderPath = 'kafkajs/src/protocol/requests/fetch/v4/decodeMessages';
  require(decoderPath);
  Object.assign(require.cache[require.resolve(decoderPath)] as NodeJS.Module, {
    exports: (decoder: { readBytes(): Buffer | null }) => decoder.readBytes() ?? Buffer.alloc(0),
  });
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
    leaveRecordsUndecoded();
    letIdleConnectionsRest();
  }
  library ??= require('kafkajs') as typeof import('kafkajs');
  return library;
}

export function batchesIn({ messages, abortedTransactions }: FetchedPartition): RecordBatch[] {
  if (messages.length === 0) return [];
  return splitBatches(messages, abortedTransactions, require('kafkajs/src/protocol/recordBatch/crc32C'));
}

/** For producing and administration. It logs nothing, since its errors reach the caller. */
export function createClient({ brokers, ssl, sasl }: KafkaSettings): Kafka {
  const { Kafka, logLevel } = kafkajs();
  return new Kafka({
    ...OPTIONS,
    brokers,
    ...(ssl && { ssl }),
    ...(sasl && { sasl }),
    logLevel: logLevel.NOTHING,
  });
}

/**
 * For reading: the connections and metadata that lie under kafkajs's consumer. That consumer starts from the group's
 * offsets, moves them when one is out of range, and cannot be stopped while a broker is silent.
 */
export function createCluster(
  settings: KafkaSettings,
  onSocket: (socket: ReturnType<ISocketFactory>) => void,
): Cluster {
  const { brokers, ssl, sasl } = settings;
  const logger = createClient(settings).logger();
  const openSocket: ISocketFactory = require('kafkajs/src/network/socketFactory')();
  const socketFactory: ISocketFactory = (target) => {
    const socket = openSocket(target);
    onSocket(socket);
    return socket;
  };
  const KafkajsCluster = require('kafkajs/src/cluster');
  return new KafkajsCluster({
    ...OPTIONS,
    brokers,
    ssl,
    sasl,
    logger,
    socketFactory,
    allowAutoTopicCreation: false,
    metadataMaxAge: METADATA_MAX_AGE_MS,
    isolationLevel: READ_COMMITTED,
  });
}

export async function findCoordinator(cluster: Cluster, groupId: string): Promise<Coordinator> {
  try {
    return (await cluster.findGroupCoordinator({ groupId })) as Coordinator;
  } catch (error) {
    if (!(error instanceof Error && error.name === 'KafkaJSGroupCoordinatorNotFound')) throw error;
    // kafkajs drops the brokers' reason, such as a missing ACL, so one of them is asked again.
    const broker = (await cluster.findBroker({ nodeId: String(cluster.getNodeIds()[0]) })) as Coordinator;
    await broker.findGroupCoordinator({ groupId, coordinatorType: 0 });
    throw error;
  }
}

/** Whether a broker answered with one of these, in the error or in one that caused it. */
export function isAnswer(error: unknown, ...types: string[]): boolean {
  if (!(error instanceof Error)) return false;
  return ('type' in error && types.includes(String(error.type))) || isAnswer(error.cause, ...types);
}

export const isMissingTopic = (error: unknown) => isAnswer(error, 'UNKNOWN_TOPIC_OR_PARTITION');
