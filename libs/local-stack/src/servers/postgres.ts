import { chmodSync, existsSync, realpathSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Logger } from '@bestboard/runtime';
import { findProgram, majorVersion, versionedFolders } from '../programs/find-program.ts';
import type { HeldServer, ServerSpec, StackOptions } from '../supervision/server-spec.ts';
import { controlServer, holdServer, type ServerControl } from '../supervision/supervise.ts';
import { privateFolder, socketFolder } from '../system/folders.ts';
import { answers } from '../system/network.ts';
import { type Account, pathForAccount, postgresAccount } from './postgres-account.ts';
import { createData, dataVersion, handOver, POSTGRES_USER } from './postgres-data.ts';
import { POSTGRES_PORT, postgresSettings } from './postgres-settings.ts';

const OLDEST_VERSION = 15;
const INSTALLED_VERSION = 17;

/** The data folder's private PostgreSQL: shared with other processes, and restarted if it dies. */
export async function acquirePostgres(options: StackOptions): Promise<HeldServer> {
  const { url, spec } = describePostgres(options);
  return { url, release: await holdServer(spec, options.log) };
}

export interface PostgresOptions extends StackOptions {
  settings?: Record<string, string | number>;
}

/** A PostgreSQL that stays down once killed, for fault tests. */
export async function controlPostgres(
  options: PostgresOptions,
): Promise<ServerControl & { url: string; dataFolder: string }> {
  const { url, spec } = describePostgres(options);
  return { url, dataFolder: join(spec.folder, 'data'), ...(await controlServer(spec)) };
}

function describePostgres({ dataDir, log, settings }: PostgresOptions): { url: string; spec: ServerSpec } {
  const folder = privateFolder(dataDir, 'postgres');
  const data = join(folder, 'data');
  const host = socketFolder(data);
  const port = settings?.port ?? POSTGRES_PORT;
  const socket = `.s.PGSQL.${port}`;
  const statusFile = join(data, 'postmaster.pid');
  return {
    url: `postgresql://${POSTGRES_USER}@localhost:${port}/postgres?host=${encodeURIComponent(host)}&sslmode=disable`,
    spec: {
      name: 'PostgreSQL',
      folder,
      stopSignal: 'SIGINT',
      async prepare() {
        const account = await postgresAccount();
        const program = await findPostgres(dataVersion(data), account, log);
        if (!existsSync(data)) await createData(data, initdbBeside(program), account);
        await handOver(data, account);
        chmodSync(data, 0o700);
        // PostgreSQL would mistake any process that now has the recorded id for a running server.
        for (const stale of [statusFile, join(data, `${socket}.lock`)]) rmSync(stale, { force: true });
        const args = ['-D', pathForAccount(data, account), ...postgresSettings(settings)];
        return { program, args, account, openFolder: data };
      },
      async isReady() {
        const status = await readFile(statusFile, 'utf8').catch(() => '');
        return /^ready\s*$/m.test(status) && answers({ path: join(host, socket) });
      },
    },
  };
}

function findPostgres(required: number | undefined, account: Account | undefined, log: Logger) {
  const version = required ?? INSTALLED_VERSION;
  return findProgram(
    {
      title: required
        ? `PostgreSQL ${required}, which made its data`
        : `PostgreSQL ${OLDEST_VERSION} or later`,
      executables: ['postgres'],
      folders: () => [
        ...versionedFolders('/usr/lib/postgresql'),
        ...versionedFolders('/usr', 'pgsql-'),
        ...versionedFolders('/opt/homebrew/opt', 'postgresql'),
        ...versionedFolders('/usr/local/opt', 'postgresql'),
      ],
      async accepts(path) {
        const found = await majorVersion(path, account);
        return (required ? found === required : found >= OLDEST_VERSION) && existsSync(initdbBeside(path));
      },
      conda: { cacheName: `postgresql-${version}`, spec: `postgresql=${version}` },
      apt: required ? `postgresql-${required}` : 'postgresql',
      brew: `postgresql@${version}`,
    },
    log,
  );
}

function initdbBeside(postgres: string): string {
  return join(dirname(realpathSync(postgres)), 'initdb');
}
