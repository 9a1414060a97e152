import type { Socket } from 'node:net';
import pg from 'pg';
import { CopyIn } from './copy-in.ts';
import type { Pool } from './pool.ts';

const LOCK_WAIT_SECONDS = 25;
const COMMIT_SECONDS = 25;
const STATEMENT_SECONDS = 600;
const TRANSACTION_HAS_FAILED = '25P02';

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
  /** The statements that nobody waits for. */
  #sent: Promise<unknown>[] = [];
  /** A COPY has the connection to itself, so statements wait here for its last row. */
  #copying: Promise<unknown> | undefined;
  #lastError: unknown;
  isInTransaction = false;

  constructor(client: pg.PoolClient, pool: Pool) {
    this.#client = client;
    this.#pool = pool;
  }

  #watch<Answer>(answer: Promise<Answer>, limitSeconds = this.#statementSeconds): Promise<Answer> {
    const socket = this.#client.connection.stream as Socket;
    return this.#pool.watchdog
      .watch({ socket, backendPid: this.#backendPid, limitSeconds }, answer)
      .catch((error) => {
        // The statements behind a failed one fail too, and its error is the cause.
        if (error.code !== TRANSACTION_HAS_FAILED) this.#lastError = error;
        throw this.#lastError ?? error;
      });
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
    await Promise.all(this.#sent.splice(0));
    const limitSeconds = Number.isFinite(this.#statementSeconds) ? COMMIT_SECONDS : undefined;
    const { command } = await this.#watch(this.#client.query('commit'), limitSeconds);
    this.isInTransaction = false;
    if (command !== 'COMMIT') throw new Error('PostgreSQL rolled the transaction back');
  }

  /** Never fails: a connection that cannot roll back is closed when it is released. */
  async rollBack(): Promise<void> {
    this.#sent = [];
    try {
      await this.query('rollback');
      this.isInTransaction = false;
    } catch {}
  }

  /** Leaves at once, even if earlier statements are still unanswered. They run in order. */
  async query<Row extends pg.QueryResultRow>(text: string, values: readonly unknown[] = []) {
    if (this.#copying) await this.#copying;
    this.#assertOpen();
    return this.#watch(this.#client.query<Row>(text, [...values]));
  }

  /** Leaves it to the commit to wait for a statement, and to fail with it. */
  leaveToCommit(statement: Promise<unknown>): void {
    statement.catch(() => {});
    this.#sent.push(statement);
  }

  /** A query's rows, a few at a time. */
  async *read<Row extends pg.QueryResultRow>(
    text: string,
    values: readonly unknown[],
    rowsPerFetch: number,
  ): AsyncGenerator<Row[]> {
    const cursor = `rows_${this.#cursorCount++}`;
    await this.query(`declare ${cursor} no scroll cursor for ${text}`, values);
    const fetch = () => this.query<Row>(`fetch ${rowsPerFetch} from ${cursor}`);
    for (let next: ReturnType<typeof fetch> | undefined = fetch(); next; ) {
      const { rows }: { rows: Row[] } = await next;
      // The server finds the next rows while the caller works on these. A caller that stops early never awaits them.
      next = rows.length === rowsPerFetch ? fetch() : undefined;
      next?.catch(() => {});
      if (rows.length > 0) yield rows;
    }
    await this.query(`close ${cursor}`);
  }

  /** Fills a table from lines in the text format of COPY. */
  async copy(table: string, chunks: AsyncIterable<string> | Iterable<string>): Promise<void> {
    const copy = new CopyIn(table);
    const written = this.#writeCopy(this.#copying, copy, chunks);
    const copying = written.catch(() => {});
    this.#copying = copying;
    await copying;
    if (this.#copying === copying) this.#copying = undefined;
    await written;
    await this.#watch(copy.done);
  }

  async #writeCopy(
    earlier: Promise<unknown> | undefined,
    copy: CopyIn,
    chunks: AsyncIterable<string> | Iterable<string>,
  ) {
    if (earlier) await earlier;
    this.#assertOpen();
    this.#client.query(copy);
    const unlessFailed = (step: Promise<unknown>) => this.#watch(Promise.race([copy.done, step]));
    await unlessFailed(copy.ready);
    try {
      for await (const chunk of chunks) await unlessFailed(copy.write(chunk));
    } finally {
      // Also when `chunks` fails: an aborted COPY would be an error in the server's log.
      copy.end();
    }
  }

  /** A transaction that is still open ends with the connection. */
  release(): void {
    this.#client.release(this.isInTransaction);
  }
}
