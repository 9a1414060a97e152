import type { Connection } from '../database/connection.ts';
import type { Ledger } from '../ledger.ts';

const EXPIRY_SECONDS = 10;
export const LEASE_EVERY_MS = 500;

/**
 * A job that one process does at a time. The others stand by and take over when it dies or freezes.
 * It is a lock in an open transaction, which a pooler keeps on one server session. That holds back no vacuum.
 */
export class Lease {
  readonly #ledger: Ledger;
  readonly #job: string;
  #connection: Connection | undefined;
  #held = false;
  #renewedAtMs = 0;

  constructor(ledger: Ledger, job: string) {
    this.#ledger = ledger;
    this.#job = job;
  }

  /** Unchanged while PostgreSQL is down: nobody can take over then, and reads must go on. */
  get held(): boolean {
    return this.#held;
  }

  /** Whether nobody else can have it. A holder that is cut off from PostgreSQL cannot know. */
  get isCertain(): boolean {
    return this.#connection !== undefined && performance.now() - this.#renewedAtMs < EXPIRY_SECONDS * 1000;
  }

  /** Takes the lease if it is free, and keeps it. Call it every `LEASE_EVERY_MS`. */
  async renew(): Promise<void> {
    const startedMs = performance.now();
    const { pool } = this.#ledger;
    const kept = this.#connection;
    const connection = kept ?? (await pool.connect());
    try {
      if (kept) await connection.query('select');
      else {
        await connection.begin({ idleSeconds: EXPIRY_SECONDS });
        const { rows } = await connection.query<{ locked: boolean }>(
          'select pg_try_advisory_xact_lock(hashtextextended($1, 0)) as locked',
          [`${pool.schema} ${this.#job}`],
        );
        this.#held = rows[0]?.locked === true;
      }
    } catch (error) {
      this.#connection = undefined;
      connection.release();
      throw error;
    }
    this.#connection = connection;
    this.#renewedAtMs = startedMs;
    if (!this.#held) await this.release();
  }

  async release(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    this.#held = false;
    await connection?.rollBack();
    connection?.release();
  }
}
