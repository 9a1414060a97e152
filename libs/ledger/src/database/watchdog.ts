import type { Socket } from 'node:net';
import pg from 'pg';

/** Time is counted in ticks of a second, so that a stall of this process is not taken for the server's. */
const TICK_MS = 1000;
const ASK_AFTER_TICKS = 3;
const SILENT_AFTER_TICKS = 12;
const ASK_TIMEOUT_MS = 4000;
/** Above the longest that a writer computes between two statements. */
const FROZEN_AFTER = '15 seconds';

/**
 * Ends each bestboard process's transactions if it is frozen or cut off while it holds a lock that `$1` wait for.
 * The server's own timeouts do not run while a statement is half received.
 */
const END_FROZEN_HOLDERS = `
  with recursive holders (pid) as (
    select unnest(pg_blocking_pids(waiter)) from unnest($1::integer[]) as waiter
    union select unnest(pg_blocking_pids(pid)) from holders
  )
  select pg_terminate_backend(pid) from pg_stat_activity where application_name in (
    select application_name from pg_stat_activity join holders using (pid)
    where application_name like 'bestboard %' and wait_event_type = 'Client'
      and state_change < now() - interval '${FROZEN_AFTER}'
  )`;
const END_TRANSACTIONS = 'select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1';
const FIND_WORKING = `
  select pid from pg_stat_activity
  where pid = any($1::integer[]) and state in ('active', 'disabled') and wait_event_type is distinct from 'Client'`;

export interface Wait {
  socket: Socket;
  /** The server process that has the request, if that is known yet. */
  backendPid: number | undefined;
  limitSeconds: number;
}

interface Watched extends Wait {
  ticks: number;
  quietTicks: number;
  bytesRead: number;
}

/**
 * Gives every wait for PostgreSQL an end. A connection that has gone silent raises no error, and looks like a long
 * statement. So after a few seconds the server is asked, on a new connection, whether it is working on the request.
 */
export class Watchdog {
  readonly #settings: pg.ClientConfig;
  readonly #onSilence: (cause: Error) => void;
  readonly #waits = new Set<Watched>();
  #timer: NodeJS.Timeout | undefined;
  #isAsking = false;

  constructor(settings: pg.ClientConfig, onSilence: (cause: Error) => void) {
    this.#settings = { ...settings, connectionTimeoutMillis: ASK_TIMEOUT_MS, query_timeout: ASK_TIMEOUT_MS };
    this.#onSilence = onSilence;
  }

  /** If `answer` does not come, its socket is closed, which fails it. */
  async watch<Answer>(wait: Wait, answer: Promise<Answer>): Promise<Answer> {
    const watched = { ...wait, ticks: 0, quietTicks: 0, bytesRead: wait.socket.bytesRead };
    this.#waits.add(watched);
    this.#timer ??= setTimeout(() => this.#tick(), TICK_MS).unref();
    try {
      return await answer;
    } finally {
      this.#waits.delete(watched);
    }
  }

  #tick(): void {
    for (const wait of this.#waits) {
      wait.quietTicks = wait.socket.bytesRead === wait.bytesRead ? wait.quietTicks + 1 : 0;
      wait.bytesRead = wait.socket.bytesRead;
      if (++wait.ticks > wait.limitSeconds)
        wait.socket.destroy(new Error(`PostgreSQL has not finished a statement in ${wait.limitSeconds} s`));
    }
    if ([...this.#waits].some((wait) => wait.quietTicks >= SILENT_AFTER_TICKS))
      this.#onSilence(new Error(`PostgreSQL has been silent for ${SILENT_AFTER_TICKS} s`));
    const quiet = [...this.#waits].filter((wait) => wait.backendPid && wait.quietTicks >= ASK_AFTER_TICKS);
    if (quiet.length > 0 && !this.#isAsking) void this.#askAbout(quiet);
    if (this.#waits.size > 0) this.#timer?.refresh();
    else this.#timer = undefined;
  }

  /** Never fails: no answer is what silence looks like. */
  async #onNewConnection(
    ask: (client: pg.Client, connected: Promise<unknown>) => Promise<unknown>,
  ): Promise<void> {
    const client = new pg.Client(this.#settings).on('error', () => {});
    await ask(client, client.connect()).catch(() => {});
    void client.end();
    client.connection.stream.destroy();
  }

  async #askAbout(waits: Watched[]): Promise<void> {
    this.#isAsking = true;
    const pids = [waits.map((wait) => wait.backendPid)];
    let working: Watched[] = [];
    await this.#onNewConnection(async (client, connected) => {
      await connected.catch((error) => {
        // A server with no connection to spare cannot say, but it is there.
        if (error.code === '53300') working = waits;
        throw error;
      });
      const { rows } = await client.query<{ pid: number }>(FIND_WORKING, pids);
      working = waits.filter((wait) => rows.some(({ pid }) => pid === wait.backendPid));
      await client.query(END_FROZEN_HOLDERS, pids);
    });
    for (const wait of working) wait.quietTicks = 0;
    this.#isAsking = false;
  }

  /** The server does not hear that silent connections were closed, and each of them would get its turn at a lock. */
  endTransactionsOf(applicationName: string): Promise<void> {
    return this.#onNewConnection((client, connected) =>
      connected.then(() => client.query(END_TRANSACTIONS, [applicationName])),
    );
  }
}
