import type { StoredOffset } from '@bestboard/ledger';
import pLimit from 'p-limit';

/** On a topic that has been read before, this many bad records in a row are no longer accidents. */
const MAX_SKIPPED_IN_A_ROW = 100;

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

/** One topic's stored offsets. Their counts are stored so that every process decides alike, also after a restart. */
export interface OffsetStore {
  move(partition: number, nextOffset: number, skippedInARow: number | null): Promise<void>;
  read(): Promise<Map<number, StoredOffset | undefined>>;
}

/**
 * Decides how far the offsets may move. A bad record among good ones is skipped for good. But where
 * nothing can be read the fault is in the set-up, and the records must be there to read once it is mended.
 * Reading goes on meanwhile, so a first record that is bad holds up nothing.
 */
export class Commits {
  readonly #offsets: OffsetStore;
  readonly #skipsUnreadable: boolean;
  readonly #inTurn = pLimit(1);
  /** By partition: what was read past its committed offset. */
  readonly #undecided = new Map<number, Omit<Progress, 'tookAny'>>();
  readonly #held = new Map<number, Unreadable>();

  constructor(offsets: OffsetStore, skipsUnreadable: boolean) {
    this.#offsets = offsets;
    this.#skipsUnreadable = skipsUnreadable;
  }

  /** Why an offset is held back, if one is. */
  describeHold(topic: string): string | undefined {
    const [first] = this.#held;
    if (!first) return undefined;
    const [partition, { firstOffset, firstReason }] = first;
    const remedy = `Mend the set-up and restart, or skip on with KAFKA_SKIP_UNREADABLE=${topic}`;
    return `nothing can be read from ${topic}/${partition}@${firstOffset} on, so none of it is committed: ${firstReason}. ${remedy}`;
  }

  /** Commits up to the last event that was taken, and leaves the rest to `review`. */
  advance(partition: number, { nextOffset, tookAny, unreadable }: Progress): Promise<void> {
    return this.#inTurn(async () => {
      if (tookAny) {
        this.#settle(partition);
        await this.#offsets.move(partition, unreadable?.firstOffset ?? nextOffset, 0);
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
      const stored = await this.#offsets.read();
      const wasRead = [...stored.values()].some((each) => typeof each?.skippedInARow === 'number');
      for (const [partition, { nextOffset, unreadable }] of this.#undecided) {
        const skipped = (stored.get(partition)?.skippedInARow ?? 0) + (unreadable?.count ?? 0);
        if (unreadable && !this.#skipsUnreadable && (!wasRead || skipped >= MAX_SKIPPED_IN_A_ROW)) {
          this.#held.set(partition, unreadable);
          continue;
        }
        await this.#offsets.move(partition, nextOffset, wasRead ? skipped : null);
        this.#settle(partition);
      }
    });
  }

  #settle(partition: number): void {
    this.#undecided.delete(partition);
    this.#held.delete(partition);
  }
}
