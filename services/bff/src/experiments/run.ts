import type { Choice, Split } from '@bestboard/flags';
import type { Exposure } from '@bestboard/ledger';
import type { Shopper } from '@bestboard/ranking';

const MAX_REMEMBERED = 10_000;

/** A stretch of time in which this server saw a ranking's flag hold one split, or none. */
export class Run {
  waiting: Exposure[] = [];
  /** Set once the ledger has agreed with this run. */
  agreed: { experimentId?: number } | undefined;
  /** Set when the flag moves on: when it was last known to be as this run has it. */
  lastConfirmedAt: number | undefined;
  /** Only a shopper's first list matters, so the repeats of recent shoppers are not written. */
  readonly #recent = new Set<string>();

  constructor(
    readonly ranking: string,
    readonly split: Split | undefined,
    readonly sinceMs: number,
  ) {}

  add(choice: Choice, { userId, sessionId }: Shopper, atMs: number): boolean {
    const variant = this.split?.variants.findIndex(({ name }) => name === choice.variant) ?? -1;
    if (this.#recent.size >= MAX_REMEMBERED) this.#recent.clear();
    const known = this.#recent.size;
    if (this.#recent.add(`${variant}\n${userId ?? ''}\n${sessionId ?? ''}`).size === known) return false;
    this.waiting.push({ userId, sessionId, atMs, variant });
    return true;
  }

  agree(agreement: { experimentId?: number }): void {
    // Another server saw the split end and start again, so everyone is new to it.
    if (this.agreed && this.agreed.experimentId !== agreement.experimentId) this.#recent.clear();
    this.agreed = agreement;
  }
}
