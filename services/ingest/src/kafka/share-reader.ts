import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Bookmark,
  checkBookmarks,
  type GroupTopic,
  type Ledger,
  LostBookmarkError,
  readStoredOffsets,
  type StoredOffset,
  takeBookmarks,
} from '@bestboard/ledger';
import { type Context, describeError, type Loop, startLoop } from '@bestboard/runtime';
import type { Cluster } from 'kafkajs';
import pRetry from 'p-retry';
import type { KafkaSettings } from './client.ts';
import { loadDecompressor } from './decompress.ts';
import { keepFetching } from './fetching.ts';
import type { Generation } from './group/membership.ts';
import { Commits } from './offsets/commits.ts';
import { readGroupOffsets } from './offsets/group-offsets.ts';
import { Publisher } from './offsets/publish.ts';
import { findStarts } from './offsets/starts.ts';
import { RejectShare } from './reject-share.ts';
import type { Sink } from './sinks.ts';
import { takeFetched } from './take-fetched.ts';
import { RegistryError } from './values/schema-registry.ts';
import { tryFor, unlessAborted } from './waits.ts';

export interface ReaderParts {
  settings: KafkaSettings;
  ledger: Ledger;
  context: Context;
  sink: Sink;
  /** Why reading should not start yet, if so. */
  obstacle?(): string | undefined;
  /** The database lacks records that the group had read. */
  onRewind(): void;
  onGap(topic: string, partition: number): void;
}

const HEARTBEAT_MS = 500;
const REVIEW_MS = 1000;
const LOOK_MS = 100;
/** What is not stored by then is read again. With the last commit, it must fit into the group's wait for a rebalance. */
const IN_HAND_MS = 4000;
const LAST_COMMIT_MS = 1000;
const RETRIES = { retries: Number.POSITIVE_INFINITY, minTimeout: 100, maxTimeout: 1000 };

const SHARED_GROUP =
  "a bestboard on another database, such as a staging copy, is in this group. Each reads every record, but the group's offsets can follow only one. Give the copy a KAFKA_GROUP_ID of its own";

/** Reads the partitions that one member has been dealt, until the next rebalance. */
export class ShareReader {
  readonly #parts: ReaderParts;
  readonly #cluster: Cluster;
  readonly #generation: Generation;
  readonly #source: GroupTopic;
  readonly #ending = new AbortController();
  readonly #bookmarks = new Map<number, Bookmark>();
  readonly #loops: Loop[] = [];
  readonly #commits: Commits;
  readonly #rejectShare = new RejectShare();
  #publisher: Publisher | undefined;
  #isPublishingDue = false;
  #waitingFor: string | undefined;

  constructor(parts: ReaderParts, cluster: Cluster, generation: Generation) {
    const { ledger, settings } = parts;
    const { topic } = generation.subscription;
    this.#parts = parts;
    this.#cluster = cluster;
    this.#generation = generation;
    this.#source = { groupId: settings.groupId, topic };
    const move = async (partition: number, nextOffset: number, skippedInARow: number | null) => {
      const bookmark = this.#bookmarks.get(partition) as Bookmark;
      await bookmark.move(ledger, { ...(bookmark.stored as StoredOffset), nextOffset, skippedInARow });
      this.#isPublishingDue = true;
    };
    const store = { move, read: () => readStoredOffsets(ledger, this.#source) };
    this.#commits = new Commits(store, settings.skippedTopics?.includes(topic) ?? false);
  }

  get problem(): string | undefined {
    const contest = this.#publisher?.isContested ? SHARED_GROUP : undefined;
    const { topic } = this.#source;
    const losses = this.#parts.settings.skippedTopics?.includes(topic)
      ? undefined
      : this.#rejectShare.problem;
    return this.#waitingFor ?? this.#commits.describeHold(topic) ?? contest ?? losses;
  }

  /** Throws why it has ended. */
  async read(stop: AbortSignal): Promise<never> {
    const { signal } = this.#ending;
    const ended = unlessAborted(once(signal, 'abort'), stop).catch(this.#end);
    this.#every(HEARTBEAT_MS, () => this.#generation.heartbeat());
    this.#every(REVIEW_MS, () => this.#cluster.refreshMetadataIfNecessary());
    const reading = unlessAborted(this.#start(), signal)
      .then(() => this.#fetch())
      .catch(this.#end);

    await ended;
    await tryFor(IN_HAND_MS, reading);
    for (const loop of this.#loops) void loop.stop();
    if (this.#publisher) await tryFor(LAST_COMMIT_MS, this.#publisher.publish());
    throw signal.reason;
  }

  readonly #end = (reason: unknown) => {
    if (reason instanceof LostBookmarkError) this.#parts.onRewind();
    this.#ending.abort(reason);
  };

  #every(intervalMs: number, step: () => Promise<void>): void {
    const name = `reading Kafka topic ${this.#source.topic}`;
    this.#loops.push(startLoop(name, intervalMs, this.#parts.context.log, () => step().catch(this.#end)));
  }

  /** Waits out failures of PostgreSQL and the schema registry. */
  readonly #persistently = async <Result>(store: () => Promise<Result>): Promise<Result> => {
    let cause: string | undefined;
    const onFailedAttempt = ({ error }: { error: Error }) => {
      if (error instanceof LostBookmarkError) throw error;
      this.#ending.signal.throwIfAborted();
      const server = error instanceof RegistryError ? 'the schema registry' : 'PostgreSQL';
      cause = `waiting for ${server}: ${describeError(error)}`;
      if (!this.#waitingFor) this.#parts.context.log.warn(this.#source, `Kafka is ${cause}`);
      this.#waitingFor = cause;
    };
    const result = await pRetry(store, { ...RETRIES, onFailedAttempt });
    if (cause) this.#waitingFor = undefined;
    return result;
  };

  async #start(): Promise<void> {
    const { ledger, context, obstacle, onGap, onRewind } = this.#parts;
    const { coordinator, partitions, strangers, subscription } = this.#generation;
    const { groupId, topic } = this.#source;
    const { signal } = this.#ending;
    if (strangers.length > 0) context.log.warn(this.#source, SHARED_GROUP);
    if (partitions.length === 0) return;
    const bookmarks = await this.#persistently(() => takeBookmarks(ledger, this.#source, partitions));
    const committed = await readGroupOffsets(coordinator, groupId, topic, partitions);
    const starts = await findStarts(ledger, this.#cluster, topic, bookmarks, committed);
    for (const { bookmark, place, skipsDeleted } of starts) {
      const { partition } = bookmark;
      const { offset = 0, note } = committed.get(partition) ?? {};
      if (note && (note.database !== subscription.database || offset > place.nextOffset)) {
        const fields = { topic, partition, groupOffset: offset, nextOffset: place.nextOffset };
        context.log.warn(
          fields,
          "the group's offset is not this database's, as after a restore; reading on from its own",
        );
        onRewind();
      }
      if (skipsDeleted) onGap(topic, partition);
      if (place !== bookmark.stored) await this.#persistently(() => bookmark.move(ledger, place));
      this.#bookmarks.set(partition, bookmark);
    }
    const publisher = new Publisher(this.#generation, starts);
    await publisher.publishOver(committed);
    signal.throwIfAborted();
    this.#publisher = publisher;
    this.#every(REVIEW_MS, () => this.#persistently(() => this.#review()));
    this.#every(LOOK_MS, async () => {
      if (!this.#isPublishingDue) return;
      this.#isPublishingDue = false;
      await publisher.publish();
    });
    for (this.#waitingFor = obstacle?.(); this.#waitingFor; this.#waitingFor = obstacle?.())
      await sleep(LOOK_MS, undefined, { signal });
  }

  async #review(): Promise<void> {
    const { ledger, context } = this.#parts;
    this.#isPublishingDue = true;
    await checkBookmarks(ledger, this.#source, [...this.#bookmarks.values()]);
    const wasHeld = this.#commits.describeHold(this.#source.topic);
    await this.#commits.review();
    const hold = this.#commits.describeHold(this.#source.topic);
    if (hold && !wasHeld) context.log.error(this.#source, hold);
  }

  async #fetch(): Promise<void> {
    const { ledger, sink, onGap } = this.#parts;
    const { topic } = this.#source;
    const [commits, persistently, { signal }] = [this.#commits, this.#persistently, this.#ending];
    const taker = {
      ledger,
      topic,
      sink,
      commits,
      rejectShare: this.#rejectShare,
      signal,
      persistently,
      decompress: await loadDecompressor(),
    };
    await keepFetching({
      cluster: this.#cluster,
      topic,
      positions: new Map(
        Array.from(this.#bookmarks, ([partition, { stored }]) => [partition, stored?.nextOffset ?? 0]),
      ),
      signal,
      onFailure: this.#end,
      take: (fetched) => takeFetched(taker, this.#bookmarks.get(fetched.partition) as Bookmark, fetched),
      onGap(partition, nextOffset) {
        onGap(topic, partition);
        return commits.advance(partition, { nextOffset, tookAny: false, unreadable: undefined });
      },
    });
  }
}
