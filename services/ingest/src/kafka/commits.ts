import pLimit from 'p-limit';

/** On a topic that has been read before, this many bad records in a row are no longer accidents. */
export const MAX_SKIPPED_IN_A_ROW = 100;

/** Records of which no event could be taken, with nothing taken after them. */
export interface Unreadable {
  firstOffset: number;
  count: number;
  firstReason: string;
}

/** What became of a stretch of one partition. */
export interface Progress {
  nextOffset: number;
  tookAny: boolean;
  unreadable: Unreadable | undefined;
}

/** The group's offsets on one topic, each with the text that Kafka lets a consumer keep beside it. */
export interface GroupOffsets {
  commit(partition: number, offset: number, note: string | null): Promise<void>;
  readNotes(): Promise<Map<number, string | null>>;
}

/** Its presence says that the topic has been read. So every process decides alike, also after a restart. */
const noteOf = (skippedInARow: number) => `bestboard skipped ${skippedInARow}`;
const skippedIn = (note: string | null | undefined) => /^bestboard skipped (\d+)$/.exec(note ?? '')?.[1];

/**
 * Decides how far the group's offsets may move. A bad record among good ones is skipped for good. But where
 * nothing can be read the fault is in the set-up, and the records must be there to read once it is mended.
 * Reading goes on meanwhile, so a first record that is bad holds up nothing.
 */
export class Commits {
  readonly #offsets: GroupOffsets;
  readonly #skipsUnreadable: boolean;
  readonly #inTurn = pLimit(1);
  /** By partition: what was read past its committed offset. */
  readonly #undecided = new Map<number, Omit<Progress, 'tookAny'>>();
  readonly #held = new Map<number, Unreadable>();

  constructor(offsets: GroupOffsets, skipsUnreadable: boolean) {
    this.#offsets = offsets;
    this.#skipsUnreadable = skipsUnreadable;
  }

  /** The partitions whose offsets are held back. */
  get held(): ReadonlyMap<number, Unreadable> {
    return this.#held;
  }

  /** Commits up to the last event that was taken, and leaves the rest to `review`. */
  advance(partition: number, { nextOffset, tookAny, unreadable }: Progress): Promise<void> {
    return this.#inTurn(async () => {
      if (tookAny) {
        this.#settle(partition);
        await this.#offsets.commit(partition, unreadable?.firstOffset ?? nextOffset, noteOf(0));
        if (!unreadable) return;
      }
      const earlier = this.#undecided.get(partition)?.unreadable;
      const joined = earlier && { ...earlier, count: earlier.count + (unreadable?.count ?? 0) };
      this.#undecided.set(partition, { nextOffset, unreadable: joined ?? unreadable });
    });
  }

  /** Commits past what may be skipped, and holds the rest. */
  review(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#undecided.size === 0) return;
      const notes = await this.#offsets.readNotes();
      const wasRead = [...notes.values()].some(skippedIn);
      for (const [partition, { nextOffset, unreadable }] of this.#undecided) {
        const skipped = Number(skippedIn(notes.get(partition)) ?? 0) + (unreadable?.count ?? 0);
        if (unreadable && !this.#skipsUnreadable && (!wasRead || skipped >= MAX_SKIPPED_IN_A_ROW)) {
          this.#held.set(partition, unreadable);
          continue;
        }
        await this.#offsets.commit(partition, nextOffset, wasRead ? noteOf(skipped) : null);
        this.#settle(partition);
      }
    });
  }

  /** After a rebalance, reading starts again from the committed offsets. */
  forget(): void {
    this.#undecided.clear();
    this.#held.clear();
  }

  #settle(partition: number): void {
    this.#undecided.delete(partition);
    this.#held.delete(partition);
  }
}
