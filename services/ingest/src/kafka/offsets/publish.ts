import type { Generation } from '../group/membership.ts';
import { commitGroupOffsets, type GroupOffset, readGroupOffsets } from './group-offsets.ts';
import type { Start } from './starts.ts';

/** Repeats the stored offsets as the group's, for the tools that watch lag and for operators to move. */
export class Publisher {
  readonly #generation: Generation;
  readonly #starts: readonly Start[];
  /** Whether a stranger commits any of these partitions. If it was the first to, they are left to it. */
  isContested = false;

  constructor(generation: Generation, starts: readonly Start[]) {
    this.#generation = generation;
    this.#starts = starts;
  }

  /** Given the group's offsets as they are now. */
  async publishOver(current: ReadonlyMap<number, GroupOffset>): Promise<void> {
    const { strangers, subscription } = this.#generation;
    const { database } = subscription;
    const changed = new Map<number, Required<GroupOffset>>();
    let isContested = false;
    for (const { bookmark, place, firstOffset } of this.#starts) {
      const { offset, note } = current.get(bookmark.partition) ?? {};
      const { nextOffset, pass } = bookmark.stored ?? place;
      const isOwn = note?.database === database;
      const isStrangers = strangers.some((stranger) => stranger.database === note?.database);
      isContested ||= isStrangers;
      if (isOwn ? offset !== nextOffset : !isStrangers)
        changed.set(bookmark.partition, { offset: nextOffset, note: { database, pass, firstOffset } });
    }
    this.isContested = isContested;
    await commitGroupOffsets(this.#generation, changed);
  }

  /** Throws if the group has lost its offsets, as it does when the topic is deleted: these are then of other records. */
  async publish(): Promise<void> {
    const { coordinator, id, subscription, partitions } = this.#generation;
    const current = await readGroupOffsets(coordinator, id.groupId, subscription.topic, partitions);
    if (
      this.#starts.some(({ bookmark, place }) => current.get(bookmark.partition)?.note?.pass !== place.pass)
    )
      throw new Error("the group's offsets were deleted or moved; reading on from where it is now");
    await this.publishOver(current);
  }
}
