import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Pool } from './pool.ts';

const LOCK_WAIT_SECONDS = 25;
const COMMIT_SECONDS = 25;
const STATEMENT_SECONDS = 600;

export interface TransactionOptions {
  /** Such as `isolation level repeatable read`. */
  mode?: string | undefined;
  /** The server ends the transaction when this process has said nothing for so long. */
  idleSeconds?: number;
  /** For work that grows with the data: statements and locks may take as long as the server is working on them. */
  isLong?: boolean | undefined;
  /** An SQL expression to ask for in the same round trip. */
  asking?: string | undefined;
}

/**
 * A connection that is used in transactions only, and leaves nothing set beyond them. A pooler such as PgBouncer
 * hands the same server session to other applications between two transactions.
 */
export class Connection {
  readonly #client: pg.PoolClient;
  readonly #pool: Pool;
  #backendPid: number | undefined;
  #statementSeconds = STATEMENT_SECONDS;
  #cursorCount = 0;
  isInTransaction = false;

  constructor(client: pg.PoolClient, pool: Pool) {
    this.#client = client;
    this.#pool = pool;
  }

  #watch<Answer>(answer: Promise<Answer>, limitSeconds = this.#statementSeconds): Promise<Answer> {
    const socket = this.#client.connection.stream as Socket;
    return this.#pool.watchdog.watch({ socket, backendPid: this.#backendPid, limitSeconds }, answer);
  }

  #assertOpen(): void {
    if (this.#client.connection.stream.destroyed) throw new Error('the connection to PostgreSQL was lost');
  }

  /** Gives the value of `asking`. */
  async begin({
    mode = 'isolation level read committed',
    idleSeconds = STATEMENT_SECONDS,
    isLong,
    asking = 'null',
  }: TransactionOptions = {}): Promise<string | null> {
    this.isInTransaction = true;
    this.#backendPid = undefined;
    this.#statementSeconds = isLong ? Number.POSITIVE_INFINITY : STATEMENT_SECONDS;
    const results = await this.query(`
      start transaction ${mode};
      set local search_path = ${pg.escapeIdentifier(this.#pool.schema)};
      select pg_backend_pid() as pid, ${asking} as answer, concat(
        set_config('application_name', '${this.#pool.applicationName}', true),
        set_config('jit', 'off', true),
        set_config('cursor_tuple_fraction', '1', true),
        set_config('lock_timeout', '${isLong ? 0 : LOCK_WAIT_SECONDS}s', true),
        set_config('idle_in_transaction_session_timeout', '${idleSeconds}s', true)
      )
    `);
    const { pid, answer } = (results as unknown as pg.QueryResult[]).at(-1)?.rows[0] ?? {};
    this.#backendPid = pid;
    return answer;
  }

  async commit(): Promise<void> {
    const limitSeconds = Number.isFinite(this.#statementSeconds) ? COMMIT_SECONDS : undefined;
    const { command } = await this.#watch(this.#client.query('commit'), limitSeconds);
    this.isInTransaction = false;
    if (command !== 'COMMIT') throw new Error('PostgreSQL rolled the transaction back');
  }

  /** Never fails: a connection that cannot roll back is closed when it is released. */
  async rollBack(): Promise<void> {
    try {
      await this.query('rollback');
      this.isInTransaction = false;
    } catch {}
  }

  async query<Row extends pg.QueryResultRow>(text: string, values: readonly unknown[] = []) {
    this.#assertOpen();
    return this.#watch(this.#client.query<Row>(text, [...values]));
  }

  /** A query's rows, a few at a time. */
  async *read<Row extends pg.QueryResultRow>(text: string, values: readonly unknown[], rowsPerFetch: number) {
    const cursor = `rows_${this.#cursorCount++}`;
    await this.query(`declare ${cursor} no scroll cursor for ${text}`, values);
    for (let count = rowsPerFetch; count === rowsPerFetch; ) {
      const { rows } = await this.query<Row>(`fetch ${rowsPerFetch} from ${cursor}`);
      count = rows.length;
      if (count > 0) yield rows;
    }
    await this.query(`close ${cursor}`);
  }

  /** Fills a table from lines in the text format of COPY. */
  async copy(table: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<void> {
    this.#assertOpen();
    const stream = this.#client.query(copyFrom(`copy ${table} from stdin`));
    const done = finished(stream);
    const stopped = done.catch(() => {});
    try {
      for await (const chunk of chunks) {
        await this.#watch(Promise.race([stopped, new Promise((sent) => stream.write(chunk, sent))]));
        if (stream.errored) break;
      }
    } finally {
      // Also when `chunks` fails: an aborted COPY would be an error in the server's log.
      stream.end();
      await this.#watch(done);
    }
  }

  /** A transaction that is still open ends with the connection. */
  release(): void {
    this.#client.release(this.isInTransaction);
  }
}
