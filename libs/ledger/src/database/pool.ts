import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import pg from 'pg';
import { Connection } from './connection.ts';
import { Watchdog } from './watchdog.ts';

const CONNECT_TIMEOUT_MS = 5000;
const MAX_CONNECTIONS = 20;
const GOODBYE_MS = 1000;

const INT8_ARRAY = 1016;

const types = new pg.TypeOverrides();
// Sequence numbers, times and counts all stay far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(INT8_ARRAY, (text) => (text === '{}' ? [] : text.slice(1, -1).split(',').map(Number)));

const newApplicationName = () => `bestboard ${randomBytes(4).toString('hex')}`;

/** One process's connections to one schema. */
export class Pool {
  readonly schema: string;
  /** Tells this process's transactions from others' in `pg_stat_activity`. */
  applicationName = newApplicationName();
  readonly watchdog: Watchdog;
  readonly #pool: pg.Pool;
  readonly #sockets = new Set<Socket>();

  constructor(databaseUrl: string, schema: string) {
    const settings = {
      connectionString: databaseUrl,
      application_name: 'bestboard',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      types,
    };
    this.schema = schema;
    // Whatever silenced one connection has most likely silenced the others, and each would cost its own wait.
    this.watchdog = new Watchdog(settings, (cause) => {
      this.#cutAll(cause);
      void this.watchdog.endTransactionsOf(this.applicationName);
      this.applicationName = newApplicationName();
    });
    this.#pool = new pg.Pool({ ...settings, max: MAX_CONNECTIONS, pipeline: true })
      .on('connect', (client) => {
        const socket = client.connection.stream as Socket;
        this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)));
        // A lost connection fails its query, which is handled there. Unheard, it would also end the process.
        client.on('error', () => {});
      })
      .on('error', () => {});
  }

  async connect(): Promise<Connection> {
    return new Connection(await this.#pool.connect(), this);
  }

  #cutAll(cause: Error): void {
    for (const socket of this.#sockets) socket.destroy(cause);
  }

  async close(): Promise<void> {
    const cutAll = () => this.#cutAll(new Error('bestboard is stopping'));
    setTimeout(cutAll, GOODBYE_MS).unref();
    await this.#pool.end();
  }
}
