import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RedisConnection } from '@bestboard/boards';
import type { Flags } from '@bestboard/flags';
import { CatalogueMirror, type Ledger, openLedger, remedyFor } from '@bestboard/ledger';
import { acquirePostgres, acquireRedis, type StackOptions } from '@bestboard/local-stack';
import { type Config, InputError } from '@bestboard/ranking';
import { type Clock, type Context, createLogger, describeError } from '@bestboard/runtime';
import { Counter, Registry } from 'prom-client';
import { loadConfig } from './config-file.ts';
import { type Environment, readSettings, type Settings } from './settings.ts';

export interface ShopOptions {
  environment: Environment;
  /** The sample shop, which has a schema, a folder and Redis keys of its own. */
  demo?: boolean | undefined;
  clock?: Clock;
  defaultLogLevel?: string;
}

/** One shop's stores, each opened when it is first asked for. */
export interface Shop {
  environment: Environment;
  settings: Settings;
  context: Context;
  isDemo: boolean;
  /** Holds its keys and its flags file. */
  folder: string;
  databaseUrl: string;
  ledger: Ledger;
  catalogue(): Promise<CatalogueMirror>;
  /** Gives the way to open connections, which the shop closes with itself. */
  redis(): Promise<() => RedisConnection>;
  flags(): Promise<Flags>;
  /** Has `stop` run when the shop closes, before everything that was opened earlier. */
  onClose(stop: () => unknown): void;
  close(): Promise<void>;
}

const DEMO_TIME_ZONE = 'Asia/Seoul';
const DEMO_CURRENCY = 'KRW';

function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

export function folderOf({ BESTBOARD_DATA_DIR: dataDir }: Settings, demo: boolean | undefined): string {
  const folder = demo ? join(dataDir, 'demo') : dataDir;
  const create = (path: string) => mkdirSync(path, { recursive: true, mode: 0o700 });
  // It holds the keys and shoppers' data, and usually lies in someone's repository.
  if (create(dataDir)) writeFileSync(join(dataDir, '.gitignore'), '*\n');
  create(folder);
  return folder;
}

export function flagsOptionsOf(settings: Settings, { rankings }: Config, folder: string) {
  const { UNLEASH_URL: url, UNLEASH_API_TOKEN: apiToken = '' } = settings;
  const unleash = url === undefined ? undefined : { url, apiToken };
  return { rankings, unleash, flagsFile: join(folder, 'flags.json'), backupDir: folder };
}

export async function openShop({
  environment,
  demo,
  clock = Date.now,
  defaultLogLevel = 'warn',
}: ShopOptions): Promise<Shop> {
  const settings = readSettings(environment, demo);
  const config = { ...loadConfig(settings.BESTBOARD_CONFIG), ...(demo && { currency: DEMO_CURRENCY }) };
  const context = {
    clock,
    log: createLogger(settings.BESTBOARD_LOG_LEVEL ?? defaultLogLevel),
    metrics: new Registry(),
  };
  const folder = folderOf(settings, demo);
  const stack: StackOptions = { dataDir: settings.BESTBOARD_DATA_DIR, log: context.log };

  const stops: (() => unknown)[] = [];
  const close = once(async () => {
    for (let stop = stops.pop(); stop; stop = stops.pop()) {
      await Promise.resolve()
        .then(stop)
        .catch((error) => context.log.warn({ cause: describeError(error) }, 'could not stop cleanly'));
    }
  });
  const privateServer = async (acquire: typeof acquireRedis) => {
    const server = await acquire(stack);
    stops.push(() => server.release());
    return server.url;
  };

  try {
    const databaseUrl = settings.DATABASE_URL ?? (await privateServer(acquirePostgres));
    const ledger = await openLedger({
      databaseUrl,
      schema: settings.BESTBOARD_SCHEMA + (demo ? '_demo' : ''),
      timeZone: demo ? DEMO_TIME_ZONE : settings.BESTBOARD_TIME_ZONE,
      config,
      clock,
    }).catch((error) => {
      throw error instanceof InputError
        ? error
        : new InputError(`PostgreSQL cannot be used: ${describeError(error)}${remedyFor(error)}`);
    });
    stops.push(() => ledger.close());

    let mirror: { incarnationId: string; catalogue: CatalogueMirror } | undefined;
    const catalogue = async () => {
      const { incarnationId } = ledger;
      if (mirror?.incarnationId !== incarnationId)
        mirror = { incarnationId, catalogue: new CatalogueMirror(ledger) };
      await mirror.catalogue.sync();
      return mirror.catalogue;
    };
    const redis = once(async () => {
      const { RedisConnection } = await import('@bestboard/boards');
      const url = settings.REDIS_URL ?? (await privateServer(acquireRedis));
      const errors = new Counter({
        name: 'bestboard_redis_errors_total',
        help: 'Failed Redis commands and connections',
        registers: [context.metrics],
      });
      return () => {
        const connection = new RedisConnection(url, () => errors.inc());
        stops.push(() => connection.close());
        return connection;
      };
    });
    const flags = once(async () => {
      const { openFlags } = await import('@bestboard/flags');
      const opened = await openFlags({ ...flagsOptionsOf(settings, config, folder), context });
      stops.push(() => opened.close());
      return opened;
    });
    return {
      environment,
      settings,
      context,
      isDemo: Boolean(demo),
      folder,
      databaseUrl,
      ledger,
      catalogue,
      redis,
      flags,
      onClose: (stop) => stops.push(stop),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
