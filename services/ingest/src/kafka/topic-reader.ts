import { readLocation } from '@bestboard/ledger';
import { describeError, startLoop } from '@bestboard/runtime';
import type { Cluster } from 'kafkajs';
import { isMissingTopic } from './client.ts';
import { connect, describeFailure } from './connect.ts';
import { callsForRejoin, Membership } from './group/membership.ts';
import { type ReaderParts, ShareReader } from './share-reader.ts';
import { tryFor, unlessAborted } from './waits.ts';

export interface TopicReader {
  topic: string;
  /** Why the topic is not being read, if so. */
  problem(): string | undefined;
  stop(): Promise<void>;
}

export const MISSING_TOPIC = 'the topic does not exist yet';

const RESTART_MS = 1000;
const LEAVE_MS = 1000;

/** Reads one topic as a member of the group, and starts afresh after any failure. */
export function startTopicReader(topic: string, parts: ReaderParts): TopicReader {
  const { settings, ledger, context } = parts;
  const stopping = new AbortController();
  const stop = stopping.signal;
  const membership = new Membership(settings.groupId);
  let failure: string | undefined = 'joining the group';
  let share: ShareReader | undefined;

  const join = async (cluster: Cluster) => {
    await cluster.addTargetTopic(topic);
    const location = await readLocation(ledger).catch((error) => {
      throw new Error(`waiting for PostgreSQL: ${describeError(error)}`);
    });
    stop.throwIfAborted();
    return membership.join(cluster, { topic, ...location });
  };

  const runSession = async () => {
    const { cluster, close } = await connect(settings, stop);
    try {
      while (!stop.aborted) {
        try {
          share = new ShareReader(parts, cluster, await unlessAborted(join(cluster), stop));
          failure = undefined;
          await share.read(stop);
        } catch (error) {
          if (!callsForRejoin(error)) throw error;
        }
      }
    } finally {
      await tryFor(LEAVE_MS, membership.leave());
      close();
    }
  };

  const loop = startLoop(`reading Kafka topic ${topic}`, RESTART_MS, context.log, () =>
    runSession().catch((error) => {
      failure = isMissingTopic(error) ? MISSING_TOPIC : describeFailure(error);
      throw new Error(failure);
    }),
  );
  return {
    topic,
    problem: () => failure ?? share?.problem,
    stop() {
      stopping.abort();
      return loop.stop();
    },
  };
}
