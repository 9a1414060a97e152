import { readFileSync } from 'node:fs';
import { InputError } from '@bestboard/ranking';
import { describeError, shippedFile } from '@bestboard/runtime';
import { Cluster, Redis, type RedisOptions } from 'ioredis';

const SCRIPT_FILES = {
  change: ['fence', 'change'],
  add: ['fence', 'add'],
  claim: ['claim'],
  read: ['read'],
  want: ['want'],
  watch: ['watch'],
  sample: ['sample'],
};
type Script = keyof typeof SCRIPT_FILES;
type Argument = string | number | Buffer;
type Client = Redis | Cluster;

const RECONNECT_MS = 200;
const TIMEOUT_MS = 5000;

// Nothing is queued or sent again behind our back: callers know whether a command is safe to repeat.
const FAIL_FAST = {
  protocol: 2,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: TIMEOUT_MS,
  socketTimeout: TIMEOUT_MS,
  disableClientInfo: true,
} satisfies RedisOptions;

/** A connection to one Redis or to a cluster, whichever the URL leads to. It reconnects for as long as it is open. */
export class RedisConnection {
  readonly #seed: Redis;
  readonly #onError: (error: unknown) => void;
  readonly #firstAttempt: Promise<unknown>;
  #client: Client | undefined;
  #lastFailure = 'not connected yet';

  constructor(url: string, onError: (error: unknown) => void = () => {}) {
    this.#onError = onError;
    this.#seed = new Redis(url, {
      ...FAIL_FAST,
      enableOfflineQueue: false,
      retryStrategy: () => RECONNECT_MS,
    });
    this.#firstAttempt = new Promise<void>((settle) => {
      this.#seed.on('error', (error) => {
        this.#fail(error);
        settle();
      });
      this.#seed.on('ready', () =>
        this.#adopt()
          .catch((error) => this.#fail(error))
          .finally(settle),
      );
      setTimeout(settle, TIMEOUT_MS).unref();
    });
  }

  #fail(error: unknown): void {
    this.#lastFailure = describeError(error);
    this.#onError(error);
  }

  async #adopt(): Promise<void> {
    if (this.#client) return;
    const info = await this.#seed.info();
    if (/^maxmemory_policy:allkeys/m.test(info) && !/^maxmemory:0\s/m.test(info)) {
      setTimeout(() => this.#seed.status === 'ready' && this.#seed.disconnect(true), TIMEOUT_MS).unref();
      throw new InputError(
        'it may evict any key, which would lose scores; set its maxmemory-policy to noeviction',
      );
    }
    const client = /^cluster_enabled:1/m.test(info) ? this.#joinCluster() : this.#seed;
    for (const [name, files] of Object.entries(SCRIPT_FILES)) {
      const lua = files
        .map((file) => readFileSync(shippedFile(`libs/boards/lua/${file}.lua`), 'utf8'))
        .join('\n');
      client.defineCommand(`${name}Script`, { lua });
    }
    this.#client = client;
    if (client.status !== 'ready') await new Promise((ready) => client.once('ready', ready));
  }

  #joinCluster(): Cluster {
    const { host, port, username, password, tls } = this.#seed.options;
    this.#seed.disconnect();
    return new Cluster([{ host, port }], {
      redisOptions: { ...FAIL_FAST, username, password, tls },
      enableOfflineQueue: false,
      clusterRetryStrategy: () => RECONNECT_MS,
      slotsRefreshInterval: TIMEOUT_MS,
    }).on('error', (error) => this.#fail(error));
  }

  /** Runs commands on the client, or fails at once with the cause if Redis is not there. */
  async use<Result>(commands: (client: Client) => Promise<Result>): Promise<Result> {
    if (this.#client?.status !== 'ready') await this.#firstAttempt;
    if (this.#client?.status !== 'ready') throw new Error(`Redis cannot be used: ${this.#lastFailure}`);
    try {
      return await commands(this.#client);
    } catch (error) {
      this.#onError(error);
      throw error;
    }
  }

  run<Reply>(
    script: Script | `${Script}Buffer`,
    keys: readonly string[],
    args: readonly Argument[],
  ): Promise<Reply> {
    const method = script.replace(/(Buffer)?$/, 'Script$1');
    return this.use((client) => Reflect.get(client, method).call(client, keys.length, keys, args));
  }

  /** Takes the connection over for one channel. Safe to call again, as after a failure. */
  async subscribe(channel: string, listener: () => void): Promise<void> {
    await this.use(async (client) => {
      if (client.listenerCount('message') > 0) return;
      await client.subscribe(channel);
      client.on('message', listener);
    });
  }

  close(): void {
    this.#seed.disconnect();
    this.#client?.disconnect();
  }
}
