import { type Ledger, recordRejects } from '@bestboard/ledger';
import { type Context, describeError, startLoop } from '@bestboard/runtime';
import type { Intake } from '../intake.ts';
import { assignByTopic } from './assigner.ts';
import { createClient, isMissingTopic, type KafkaSettings } from './client.ts';
import { loadDecompressor } from './decompress.ts';
import { HEARTBEAT_MS, SOURCE, takeFetched } from './take-fetched.ts';

export interface KafkaIngestOptions {
  settings: KafkaSettings;
  ledger: Ledger;
  intake: Intake;
  context: Context;
}

export interface TopicReader {
  topic: string;
  /** Why the topic is not being read, if so. */
  problem(): string | undefined;
  stop(): Promise<void>;
}

export const MISSING_TOPIC = 'the topic does not exist yet';

const RESTART_MS = 1000;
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

/** Reads one topic as a member of the group, and starts afresh after any failure. */
export function startTopicReader(
  topic: string,
  { settings, ledger, intake, context: { log } }: KafkaIngestOptions,
  onOffsetGone: () => void,
): TopicReader {
  const stopping = new AbortController();
  let failure: string | undefined = 'joining the group';
  let waitingFor: string | undefined;
  let endSession: (() => void) | undefined;

  const onWait = (error?: Error) => {
    const cause = error && `waiting for PostgreSQL: ${describeError(error)}`;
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
    const taker = { ledger, intake, onWait, stop: stopping.signal, decompress: await loadDecompressor() };
    const consumer = createClient(settings, reportGap).consumer({
      ...CONSUMER_OPTIONS,
      groupId: settings.groupId,
    });
    const ended = new Promise<Error | undefined>((resolve) => {
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error));
      endSession = () => resolve(undefined);
    });
    consumer.on(consumer.events.GROUP_JOIN, () => {
      failure = undefined;
      waitingFor = undefined;
    });
    // kafkajs sends none while it waits for a fetch, which a slow link or a quota can stretch past the session.
    // A failure shows again at its own next heartbeat.
    let heartbeat: (() => Promise<void>) | undefined;
    const heartbeats = setInterval(() => heartbeat?.().catch(() => {}), SESSION_TIMEOUT_MS / 4);
    try {
      await consumer.connect();
      await consumer.subscribe({ topics: [topic], fromBeginning: true });
      if (stopping.signal.aborted) return;
      // kafkajs commits resolved offsets alone: after each fetch, and before it gives up a partition.
      await consumer.run({
        eachBatchAutoResolve: false,
        partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
        eachBatch(payload) {
          heartbeat = payload.heartbeat;
          return takeFetched(taker, payload);
        },
      });
      const crash = await ended;
      if (crash) throw crash;
    } finally {
      clearInterval(heartbeats);
      await consumer.disconnect();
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
    problem: () => failure ?? waitingFor,
    stop() {
      stopping.abort();
      endSession?.();
      return loop.stop();
    },
  };
}
