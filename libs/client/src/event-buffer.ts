import { batchAt } from './batches.ts';
import { BestboardError } from './error.ts';
import type { EventReceipt, Rejection } from './write-types.ts';

export interface BufferSettings {
  flushAfterMs: number;
  maxBufferedEvents: number;
  onRejected(rejection: Rejection): void;
  onError(error: Error): void;
}

type Post = (batch: readonly string[]) => Promise<EventReceipt>;

const PAUSE_AFTER_FAILURE_MS = 5000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Holds sealed events until the server has answered for them. One batch is under way at a time, so order is kept. */
export class EventBuffer {
  readonly #post: Post;
  readonly #settings: BufferSettings;
  readonly #waiting: string[] = [];
  #answeredCount = 0;
  #sending: Promise<void> | undefined;
  /** Set from when a background flush is planned until it has ended. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  constructor(post: Post, settings: BufferSettings) {
    this.#post = post;
    this.#settings = settings;
  }

  add(event: string): boolean {
    const { maxBufferedEvents, flushAfterMs } = this.#settings;
    if (this.#closed || this.#waiting.length >= maxBufferedEvents) {
      this.#reject(
        event,
        this.#closed ? 'the client is closed' : `${maxBufferedEvents} events are waiting already`,
      );
      return false;
    }
    this.#waiting.push(event);
    if (this.#timer === undefined) this.#flushIn(flushAfterMs);
    return true;
  }

  async flush(): Promise<void> {
    const goal = this.#answeredCount + this.#waiting.length;
    while (this.#answeredCount < goal) {
      this.#sending ??= this.#sendBatch().finally(() => {
        this.#sending = undefined;
      });
      await this.#sending;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.flush().catch((error: Error) => {
      for (const event of this.#waiting.splice(0)) this.#reject(event, `unsent at close: ${error.message}`);
      throw error;
    });
  }

  #reject(event: string, reason: string): void {
    this.#settings.onRejected({ event: JSON.parse(event), reason });
  }

  async #sendBatch(): Promise<void> {
    const batch = batchAt(this.#waiting, 0);
    const { rejected } = await this.#post(batch).catch((error) => {
      // A batch that is too large would be so every time, and hold up all those behind it.
      if (!(error instanceof BestboardError && error.status === 413)) throw error;
      return { rejected: batch.map((_, index) => ({ index, reason: error.message })) };
    });
    this.#waiting.splice(0, batch.length);
    this.#answeredCount += batch.length;
    for (const { index, reason } of rejected) this.#reject(batch[index] as string, reason);
  }

  #flushIn(delayMs: number): void {
    if (!this.#closed) this.#timer = setTimeout(() => this.#flushInBackground(), delayMs);
  }

  async #flushInBackground(): Promise<void> {
    try {
      await this.flush();
      this.#timer = undefined;
      if (this.#waiting.length > 0) this.#flushIn(this.#settings.flushAfterMs);
    } catch (error) {
      const askedMs = (error instanceof BestboardError && error.retryAfterMs) || 0;
      this.#flushIn(Math.min(Math.max(askedMs, PAUSE_AFTER_FAILURE_MS), LONGEST_PAUSE_MS));
      // A server that stays down must not keep a Node process from ending.
      (this.#timer as { unref?(): void }).unref?.();
      this.#settings.onError(error as Error);
    }
  }
}
