const LEAST_REJECTS = 100;
const LATEST_COUNT = 1000;

/** Notices a topic of which most is skipped, while a good record now and then keeps its offsets moving. */
export class RejectShare {
  #readCount = 0;
  #rejectCount = 0;
  #lastReason = '';

  note(readCount: number, rejected: readonly { reason: string }[]): void {
    // What was read earlier gives way to the latest.
    const kept = Math.min(Math.max(LATEST_COUNT - readCount, 0) / (this.#readCount || 1), 1);
    this.#readCount = this.#readCount * kept + readCount;
    this.#rejectCount = this.#rejectCount * kept + rejected.length;
    this.#lastReason = rejected.at(-1)?.reason ?? this.#lastReason;
  }

  get problem(): string | undefined {
    if (this.#rejectCount < LEAST_REJECTS || this.#rejectCount * 2 <= this.#readCount) return undefined;
    const percent = Math.round((100 * this.#rejectCount) / this.#readCount);
    return `${percent}% of its latest records were rejected and skipped, the last because ${this.#lastReason}. Mend the set-up, and reset the group's offsets to read them again`;
  }
}
