import { Lease, type Ledger } from '@bestboard/ledger';
import type { Pipeline } from '@bestboard/ranking';
import type { Reporter } from './reporter.ts';

/** A leader that takes no step for so long lets another process try. */
const STALLED_AFTER_MS = 15_000;
const STAND_ASIDE_MS = 2000;

/** Whether this process runs a pipeline. One does, for as long as it makes progress, and others stand by. */
export class Leadership {
  readonly #lease: Lease;
  readonly #reporter: Reporter;
  #progressedAtMs = 0;
  #standAsideUntilMs = 0;

  constructor(ledger: Ledger, pipeline: Pipeline, reporter: Reporter) {
    this.#lease = new Lease(ledger, pipeline);
    this.#reporter = reporter;
  }

  get isHeld(): boolean {
    return this.#lease.held;
  }

  /** Whether nobody else can be leading, which taking a lane over needs. */
  get isCertain(): boolean {
    return this.#lease.isCertain;
  }

  noteProgress(): void {
    this.#progressedAtMs = performance.now();
  }

  async renew(): Promise<void> {
    // While it does not lead, or PostgreSQL is away, it has no step to take.
    if (!this.isCertain) this.noteProgress();
    if (performance.now() - this.#progressedAtMs > STALLED_AFTER_MS) {
      this.#reporter.warn('giving up the lead', `boards have not moved for ${STALLED_AFTER_MS / 1000} s`);
      await this.#lease.release();
      this.#standAsideUntilMs = performance.now() + STAND_ASIDE_MS;
    }
    if (performance.now() >= this.#standAsideUntilMs) await this.#lease.renew();
    this.#reporter.onLeading(this.isHeld);
  }

  release(): Promise<void> {
    return this.#lease.release();
  }
}
