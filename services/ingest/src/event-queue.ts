import { ApiError } from '@bestboard/api';
import {
  type Bookmark,
  isRefusedData,
  type Ledger,
  LostBookmarkError,
  type Outcome,
  recordEvents,
} from '@bestboard/ledger';
import { InputError, MAX_ITEMS_PER_EVENT, type ShopEvent, sumOf } from '@bestboard/ranking';

interface Part {
  events: ShopEvent[];
  weight: number;
}

interface Waiting extends Part {
  bookmark: Bookmark | undefined;
  resolve(outcomes: Outcome[]): void;
  reject(error: unknown): void;
}

const MAX_EVENTS_PER_COMMIT = 20_000;
/** Fewer events than this wait for the commit under way to end, so that more can join them. */
const MIN_EVENTS_FOR_SECOND_COMMIT = 4000;

/** An order or cancel counts once per item, since each takes as much memory and time as an event. */
const weightOf = (event: ShopEvent) => ('items' in event && event.items.length) || 1;

const weightOfAll = (parts: readonly Part[]) => sumOf(parts, ({ weight }) => weight);

/** `flat`, which takes ten times as long. */
const joinLists = <Item>(lists: Item[][]) => ([] as Item[]).concat(...lists);

/** The events in order, in parts that weigh no more than the heaviest single event may. */
function partsOf(events: readonly ShopEvent[]): Part[] {
  const parts: Part[] = [];
  for (const event of events) {
    const last = parts.at(-1);
    const weight = weightOf(event);
    if (last && last.weight + weight <= MAX_ITEMS_PER_EVENT) {
      last.events.push(event);
      last.weight += weight;
    } else parts.push({ events: [event], weight });
  }
  return parts;
}

/** If PostgreSQL refuses a value, halves the batch until the event at fault stands alone, and rejects that. */
async function recordAroundRefusals(
  ledger: Ledger,
  events: readonly ShopEvent[],
  bookmarks: readonly Bookmark[],
): Promise<Outcome[]> {
  try {
    return await recordEvents(ledger, events, { bookmarks });
  } catch (error) {
    if (!isRefusedData(error)) throw error;
    // Its message may quote the value.
    if (events.length === 1) return [new InputError(`PostgreSQL refused the event with code ${error.code}`)];
    const half = events.length >> 1;
    const earlier = await recordAroundRefusals(ledger, events.slice(0, half), bookmarks);
    return earlier.concat(await recordAroundRefusals(ledger, events.slice(half), bookmarks));
  }
}

/** Puts whatever is waiting into one commit, so that a thousand one-event requests share one disk flush. */
export class EventQueue {
  readonly #ledger: Ledger;
  readonly #waiting: Waiting[] = [];
  #eventCount = 0;
  #waitingWeight = 0;
  #commitCount = 0;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Events that are not durable yet. */
  get length(): number {
    return this.#eventCount;
  }

  refuseIfFull(): void {
    if (this.#eventCount >= this.#ledger.config.limits.queuedEvents) {
      throw new ApiError(
        'UNAVAILABLE',
        'too many events are waiting for PostgreSQL; none of these was taken, so send them again',
      );
    }
  }

  /** Resolves once the events are durable. After a failure some may be, and all are safe to send again. */
  async submit(events: readonly ShopEvent[], bookmark?: Bookmark): Promise<Outcome[]> {
    if (events.length === 0) return [];
    this.refuseIfFull();
    const parts = partsOf(events);
    let weightLeft = weightOfAll(parts);
    this.#eventCount += weightLeft;
    const outcomes: Outcome[][] = [];
    try {
      // One commit of many large orders would hold the thread and the ledger for seconds. Others go between the parts.
      for (const part of parts) {
        outcomes.push(await this.#commit(part, bookmark));
        weightLeft -= part.weight;
        this.#eventCount -= part.weight;
      }
    } finally {
      this.#eventCount -= weightLeft;
    }
    return joinLists(outcomes);
  }

  #commit(part: Part, bookmark: Bookmark | undefined): Promise<Outcome[]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ ...part, bookmark, resolve, reject });
      this.#waitingWeight += part.weight;
      void this.#commitWaiting();
    });
  }

  /** The ledger takes one writer at a time. A second, if it is large, is made ready while the first holds the lock. */
  #mayStartCommit(): boolean {
    if (this.#commitCount === 0) return this.#waiting.length > 0;
    return this.#commitCount === 1 && this.#waitingWeight >= MIN_EVENTS_FOR_SECOND_COMMIT;
  }

  async #commitWaiting(): Promise<void> {
    while (this.#mayStartCommit()) {
      this.#commitCount++;
      let eventCount = 0;
      const firstLeftOut = this.#waiting.findIndex(({ weight }, index) => {
        eventCount += weight;
        return index > 0 && eventCount > MAX_EVENTS_PER_COMMIT;
      });
      const batch = this.#waiting.splice(0, firstLeftOut < 0 ? this.#waiting.length : firstLeftOut);
      this.#waitingWeight -= weightOfAll(batch);
      const events = joinLists(batch.map((waiting) => waiting.events));
      const bookmarks = batch.flatMap(({ bookmark }) => bookmark ?? []);
      try {
        const outcomes = await recordAroundRefusals(this.#ledger, events, bookmarks);
        let from = 0;
        for (const waiting of batch) {
          waiting.resolve(outcomes.slice(from, from + waiting.events.length));
          from += waiting.events.length;
        }
      } catch (error) {
        // Whoever shared the commit with a partition that has lost its place is not at fault.
        const isSpared = ({ bookmark }: Waiting) =>
          error instanceof LostBookmarkError && error.bookmark !== bookmark;
        const spared = batch.filter(isSpared);
        this.#waiting.unshift(...spared);
        this.#waitingWeight += weightOfAll(spared);
        for (const waiting of batch) if (!isSpared(waiting)) waiting.reject(error);
      }
      this.#commitCount--;
    }
  }
}
