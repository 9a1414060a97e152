import type pg from 'pg';
import type { Ledger } from '../ledger.ts';

/** A job that one process does at a time. The others stand by and take over when it dies or freezes. */
export class Lease {
  readonly #ledger: Ledger;
  readonly #job: string;
  #connection: pg.PoolClient | undefined;
  #locked = false;
  #held = false;

  constructor(ledger: Ledger, job: string) {
    this.#ledger = ledger;
    this.#job = job;
  }

  /** Unchanged while PostgreSQL is down: nobody can take over then, and reads must go on. */
  get held(): boolean {
    return this.#held;
  }

  /** Takes the lease if it is free, and keeps it. Call it at least every few seconds. */
  async renew(): Promise<void> {
    try {
      if (!this.#connection) {
        this.#connection = await this.#ledger.pool.connect();
        await this.#connection.query("set idle_session_timeout = '10s'");
      }
      const { rows } = await this.#connection.query<{ locked: boolean }>(
        'select case when $1 then true else pg_try_advisory_lock(hashtextextended($2, 0)) end as locked',
        [this.#locked, `${this.#ledger.shopId} ${this.#job}`],
      );
      this.#locked = rows[0]?.locked ?? false;
      this.#held = this.#locked;
    } catch (error) {
      this.release();
      throw error;
    }
  }

  release(): void {
    this.#connection?.release(true);
    this.#connection = undefined;
    this.#locked = false;
  }
}
