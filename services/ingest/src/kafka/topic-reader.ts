import { type Ledger, recordRejects } from '@bestboard/ledger';
import { type Context, describeError, startLoop } from '@bestboard/runtime';
import type { EachBatchPayload } from 'kafkajs';
import { assignByTopic } from './assigner.ts';
import { createClient, isMissingTopic, type KafkaSettings } from './client.ts';
import { Commits } from './commits.ts';
import { loadDecompressor } from './decompress.ts';
import { groupOffsets } from './group-offsets.ts';
import { type Sink, SOURCE } from './sinks.ts';
import { HEARTBEAT_MS, takeFetched } from './take-fetched.ts';
import { RegistryError } from './values/schema-registry.ts';

export interface TopicReaderParts {
  settings: KafkaSettings;
  ledger: Ledger;
  context: Context;
  sink: Sink;
  /** Why reading should not start yet, if so. */
  obstacle?(): string | undefined;
  onOffsetGone(): void;
}

export interface TopicReader {
  topic: string;
  /** Why the topic is not being read, if so. */
  problem(): string | undefined;
  stop(): Promise<void>;
}

export const MISSING_TOPIC = 'the topic does not exist yet';

const RESTART_MS = 1000;
const REVIEW_MS = 1000;
/** The least that brokers allow by default. A killed consumer's partitions lie idle this long. */
const SESSION_TIMEOUT_MS = 6000;
const PARTITIONS_AT_ONCE = 4;
const MEBIBYTE = 1024 * 1024;

const CONSUMER_OPTIONS = {
  partitionAssigners: [assignByTopic],
  sessionTimeout: SESSION_TIMEOUT_MS,
  rebalanceTimeout: 30_000,
  heartbeatInterval: HEARTBEAT_MS,
  maxWaitTimeInMs: HEARTBEAT_MS,
  maxBytesPerPartition: 4 * MEBIBYTE,
  maxBytes: 16 * MEBIBYTE,
  metadataMaxAge: 10_000,
  allowAutoTopicCreation: false,
  readUncommitted: false,
  retry: { restartOnFailure: async () => false },
};

function describeHold(topic: string, commits: Commits | undefined): string | undefined {
  const [first] = commits?.held ?? [];
  if (!first) return undefined;
  const [partition, { firstOffset, firstReason }] = first;
  const remedy = `Mend the set-up and restart, or skip on with KAFKA_SKIP_UNREADABLE=${topic}`;
  return `nothing can be read from ${topic}/${partition}@${firstOffset} on, so none of it is committed: ${firstReason}. ${remedy}`;
}

/** Reads one topic as a member of the group, and starts afresh after any failure. */
export function startTopicReader(
  topic: string,
  { settings, ledger, context: { log }, sink, obstacle, onOffsetGone }: TopicReaderParts,
): TopicReader {
  const stopping = new AbortController();
  let failure: string | undefined = 'joining the group';
  let waitingFor: string | undefined;
  let sessionCommits: Commits | undefined;
  let endSession: (() => void) | undefined;

  const onWait = (error?: Error) => {
    const server = error instanceof RegistryError ? 'the schema registry' : 'PostgreSQL';
    const cause = error && `waiting for ${server}: ${describeError(error)}`;
    if (cause && !waitingFor) log.warn({ topic }, `Kafka is ${cause}`);
    waitingFor = cause;
  };
  const reportGap = (partition: number) => {
    const reason =
      "the group's offset is no longer in Kafka, so records may have been deleted unread; reading on from the earliest";
    onOffsetGone();
    log.error({ topic, partition }, reason);
    // It is in the log and the metrics, should PostgreSQL be down as well.
    recordRejects(ledger, [{ source: SOURCE, place: `${topic}/${partition}`, reason }]).catch(() => {});
  };

  const runSession = async () => {
    const notYet = obstacle?.();
    if (notYet) {
      failure = notYet;
      return;
    }
    const decompress = await loadDecompressor();
    const client = createClient(settings, reportGap);
    const consumer = client.consumer({ ...CONSUMER_OPTIONS, groupId: settings.groupId });
    const admin = client.admin();
    let lastFetch: EachBatchPayload | undefined;
    const offsets = groupOffsets(admin, settings.groupId, topic, () => lastFetch);
    const commits = new Commits(offsets, settings.skippedTopics?.includes(topic) ?? false);
    sessionCommits = commits;
    const taker = { ledger, sink, commits, onWait, stop: stopping.signal, decompress };
    const reviews = startLoop(`committing Kafka topic ${topic}`, REVIEW_MS, log, async () => {
      const wasHeld = commits.held.size > 0;
      await commits.review();
      if (!wasHeld && commits.held.size > 0) log.error({ topic }, describeHold(topic, commits));
    });
    const ended = new Promise<Error | undefined>((resolve) => {
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error));
      endSession = () => resolve(undefined);
    });
    consumer.on(consumer.events.GROUP_JOIN, () => {
      failure = undefined;
      waitingFor = undefined;
      commits.forget();
    });
    // kafkajs sends none while it waits for a fetch, which a slow link or a quota can stretch past the session.
    // A failure shows again at its own next heartbeat.
    const heartbeats = setInterval(() => lastFetch?.heartbeat().catch(() => {}), SESSION_TIMEOUT_MS / 4);
    try {
      await consumer.connect();
      await consumer.subscribe({ topics: [topic], fromBeginning: true });
      if (stopping.signal.aborted) return;
      await consumer.run({
        autoCommit: false,
        eachBatchAutoResolve: false,
        partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
        eachBatch(payload) {
          lastFetch = payload;
          return takeFetched(taker, payload);
        },
      });
      const crash = await ended;
      if (crash) throw crash;
    } finally {
      clearInterval(heartbeats);
      await reviews.stop();
      await Promise.all([consumer.disconnect(), admin.disconnect()]);
    }
  };

  const loop = startLoop(`reading Kafka topic ${topic}`, RESTART_MS, log, () =>
    runSession().catch((error) => {
      failure = isMissingTopic(error) ? MISSING_TOPIC : describeError(error);
      throw new Error(failure);
    }),
  );
  return {
    topic,
    problem: () => failure ?? waitingFor ?? describeHold(topic, sessionCommits),
    stop() {
      stopping.abort();
      endSession?.();
      return loop.stop();
    },
  };
}
