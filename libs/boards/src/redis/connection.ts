import { once } from 'node:events';
import { InputError } from '@bestboard/ranking';
import { Cluster, Command, type Redis } from 'ioredis';
import { clientMakers, joinCluster, RECONNECT_MS, TIMEOUT_MS } from './clients.ts';
import { describeFailure, isRefusal } from './errors.ts';
import type { Script } from './scripts.ts';
import { isReplica, meetServer } from './server.ts';

type Argument = string | number;
type Client = Redis | Cluster;

const CHECK_EVERY_MS = 1000;
const CLOSED = 'the connection was closed';

/**
 * A connection to the primary that a URL leads to, directly or through Sentinel, or to a cluster.
 * It reconnects for as long as it is open, and no command waits for more than a few seconds.
 */
export class RedisConnection {
  /** Whether this account may send INFO. */
  givesInfo = false;
  readonly #clientMakers: (() => Redis)[];
  readonly #onError: (error: unknown) => void;
  readonly #firstAttempt: Promise<unknown>;
  readonly #closing = new AbortController();
  #client: Client | undefined;
  #connecting: Redis | undefined;
  #endPause = () => {};
  #lastFailure = `no answer in ${TIMEOUT_MS / 1000} s`;

  constructor(url: string, onError: (error: unknown) => void = () => {}) {
    this.#clientMakers = clientMakers(url);
    this.#onError = onError;
    this.#firstAttempt = new Promise<void>((settle) => {
      setTimeout(settle, TIMEOUT_MS).unref();
      void this.#stayConnected(settle);
    });
  }

  #fail(error: unknown): void {
    this.#lastFailure = describeFailure(error);
    this.#onError(error);
  }

  /** A demoted primary keeps its connections and a dead link raises no error, so the server is asked again and again. */
  async #stayConnected(onAttempt: () => void): Promise<void> {
    const { signal } = this.#closing;
    for (let client = this.#client; !signal.aborted && !(client instanceof Cluster); client = this.#client) {
      let pauseMs = RECONNECT_MS;
      let isPrimary = client?.status === 'ready' && !(await isReplica(client).catch(() => true));
      for (const makeClient of this.#clientMakers) {
        if (isPrimary || signal.aborted || this.#client instanceof Cluster) break;
        isPrimary = await this.#connect(makeClient()).catch((error) => {
          this.#fail(error);
          if (error instanceof InputError) pauseMs = CHECK_EVERY_MS;
          return false;
        });
      }
      onAttempt();
      await this.#pause(this.#client?.status === 'ready' ? CHECK_EVERY_MS : pauseMs);
    }
  }

  /** Ends early when the client or this connection closes. */
  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.#closing.signal.aborted ? 0 : ms);
      this.#endPause = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  /** Uses the client from now on, if it is better than the present one. Tells whether it leads to a primary. */
  async #connect(client: Redis): Promise<boolean> {
    this.#connecting = client;
    // What ioredis throws says only that the connection closed. The cause comes as an event.
    let cause: unknown;
    client.on('error', (error) => {
      cause ??= error;
      if (client === this.#client) this.#fail(error);
    });
    client.on('sentinelError', ({ message }) => {
      const unknownName = new InputError(`Sentinel knows no primary named "${client.options.name}"`);
      if (message.includes('invalid reply')) cause ??= unknownName;
    });
    const server = await meetServer(client).catch((error) => {
      client.disconnect();
      throw error instanceof InputError ? error : (cause ?? error);
    });
    // A replica's boards are better than none, but one replica is as good as another.
    if (this.#closing.signal.aborted || (server.isReplica && this.#client?.status === 'ready')) {
      client.disconnect();
      return false;
    }
    this.#client?.disconnect();
    this.givesInfo = server.givesInfo;
    this.#lastFailure = CLOSED;
    if (!server.isCluster) {
      this.#client = client.once('end', () => client === this.#client && this.#endPause());
      return !server.isReplica;
    }
    client.disconnect();
    this.#client = joinCluster(client).on('error', (error) => this.#fail(error));
    await once(this.#client, 'ready', { signal: this.#closing.signal });
    return true;
  }

  /** Runs commands on the client, or fails at once with the cause if Redis is not there. */
  async use<Result>(commands: (client: Client) => Promise<Result>): Promise<Result> {
    if (this.#client?.status !== 'ready') await this.#firstAttempt;
    const client = this.#client;
    const unusable = () => new Error(`Redis cannot be used: ${this.#lastFailure}`);
    if (client?.status !== 'ready') throw unusable();
    try {
      return await commands(client);
    } catch (error) {
      this.#onError(error);
      throw isRefusal(error) || client.status === 'ready' ? error : unusable();
    }
  }

  run<Reply>(script: Script, keys: readonly string[], args: readonly Argument[] = []): Promise<Reply> {
    return this.use((client) => Reflect.get(client, `${script}Script`).call(client, keys.length, keys, args));
  }

  /** The address of the cluster's node that holds a key. Without a cluster, all keys give the same. */
  addressOf(key: string): string {
    if (!(this.#client instanceof Cluster)) return '';
    return this.#client.slots[new Command('exists', [key]).getSlot() ?? 0]?.[0] ?? '';
  }

  close(): void {
    this.#closing.abort();
    this.#endPause();
    this.#connecting?.disconnect();
    this.#client?.disconnect();
  }
}
