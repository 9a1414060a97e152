import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, majorVersion, type Requirement } from '../programs/find-program.ts';
import { randomSecret } from '../supervision/identity.ts';
import type { HeldServer, ServerSpec, StackOptions } from '../supervision/server-spec.ts';
import { controlServer, holdServer, type ServerControl } from '../supervision/supervise.ts';
import type { Certificate } from '../system/certificate.ts';
import { privateFolder, socketFolder } from '../system/folders.ts';
import { answers, freePort, LOOPBACK } from '../system/network.ts';

const SOCKET = 'redis.sock';
const SNAPSHOT = 'dump.rdb';
/** A damaged one, or one from a newer Redis. */
const UNREADABLE_SNAPSHOT = /error loading the DB|RDB (ERROR|CRC)|reading RDB|loading DB/i;

const REDIS: Requirement = {
  title: 'Redis 7 or later, or Valkey',
  executables: ['redis-server', 'valkey-server'],
  accepts: async (path) => (await majorVersion(path)) >= 7,
  conda: { cacheName: 'redis', spec: 'redis-server>=7' },
  apt: 'redis-server',
  brew: 'redis',
};

// Paths are relative to the server's folder, so that none is too long for a socket or needs quoting.
const SETTINGS = {
  port: 0,
  unixsocket: SOCKET,
  unixsocketperm: 700,
  dbfilename: SNAPSHOT,
  'maxmemory-policy': 'noeviction',
  // A snapshot only shortens the next start, as PostgreSQL has everything: a failed one stops nothing.
  save: '3600 1',
  appendonly: 'no',
  'stop-writes-on-bgsave-error': 'no',
  'shutdown-on-sigterm': 'force',
  'lazyfree-lazy-expire': 'yes',
  'lazyfree-lazy-server-del': 'yes',
  'lazyfree-lazy-user-del': 'yes',
  'lazyfree-lazy-user-flush': 'yes',
};

// Otherwise a primary waits seconds for its replicas, before their first copy and as it stops.
const REPLICATION = { 'repl-diskless-sync-delay': 0, 'shutdown-timeout': 0 };

export interface RedisOptions extends StackOptions {
  /** Also listen on a loopback port, behind a password, and give that as the URL. */
  tcp?: boolean;
  password?: string;
  /** Speak TLS on that port, and to other Redis servers, which must have the same certificate. */
  tls?: Certificate | undefined;
  /** Run it as a Sentinel. */
  isSentinel?: boolean;
  /** Further lines of redis.conf. */
  settings?: Record<string, string | number>;
}

export interface RedisControl extends ServerControl {
  url: string;
  snapshotPath: string;
  /** Runs one command as the default user. */
  command(name: string, ...args: (string | number)[]): Promise<unknown>;
}

/** The data folder's private Redis: shared with other processes, and restarted if it dies. */
export async function acquireRedis(options: StackOptions): Promise<HeldServer> {
  const { url, spec } = await describeRedis(options);
  return { url, release: await holdServer(spec, options.log) };
}

/** A Redis that stays down once killed, for fault tests. */
export async function controlRedis(options: RedisOptions): Promise<RedisControl> {
  const { url, spec } = await describeRedis(options);
  const command: RedisControl['command'] = async (name, ...args) => {
    // Loaded late, as commands that need no Redis would spend a tenth of a second on it.
    const { Redis } = await import('ioredis');
    const tls = options.tls && { tls: { ca: readFileSync(options.tls.certificateFile) } };
    const client = new Redis(url, { ...tls, protocol: 2, enableReadyCheck: false, retryStrategy: null });
    return client.call(name, ...args).finally(() => client.disconnect());
  };
  return { url, snapshotPath: join(spec.folder, SNAPSHOT), command, ...(await controlServer(spec)) };
}

const tlsSettings = (port: number, { certificateFile, keyFile }: Certificate) => ({
  port: 0,
  'tls-port': port,
  'tls-cert-file': certificateFile,
  'tls-key-file': keyFile,
  'tls-ca-cert-file': certificateFile,
  'tls-auth-clients': 'no',
  'tls-replication': 'yes',
  'tls-cluster': 'yes',
});

async function describeRedis(options: RedisOptions): Promise<{ url: string; spec: ServerSpec }> {
  const folder = privateFolder(options.dataDir, 'redis');
  const socket = join(socketFolder(folder), SOCKET);
  const password = options.password ?? randomSecret();
  const tcp = options.tcp
    ? { ...REPLICATION, bind: LOOPBACK, port: await freePort(), requirepass: password }
    : undefined;
  const tls = tcp && options.tls && tlsSettings(tcp.port, options.tls);
  const settings = Object.entries({ ...SETTINGS, ...tcp, ...tls, ...options.settings });
  const args = options.isSentinel ? ['redis.conf', '--sentinel'] : ['redis.conf'];
  const ping = { send: `${tcp ? `AUTH ${password}\r\n` : ''}PING\r\n`, expect: '+PONG' };
  return {
    url: tcp
      ? `${tls ? 'rediss' : 'redis'}://:${password}@${tls ? 'localhost' : LOOPBACK}:${tcp.port}`
      : socket,
    spec: {
      name: 'Redis',
      folder,
      stopSignal: 'SIGTERM',
      async prepare() {
        const unfinishedSnapshots = readdirSync(folder).filter((name) => name.startsWith('temp-'));
        for (const name of unfinishedSnapshots) rmSync(join(folder, name));
        writeFileSync(join(folder, 'redis.conf'), settings.map((line) => `${line.join(' ')}\n`).join(''));
        return { program: await findProgram(REDIS, options.log), args };
      },
      isReady: () => answers({ path: socket }, ping),
      repair(cause) {
        if (!UNREADABLE_SNAPSHOT.test(cause)) return false;
        options.log.warn('Redis cannot read its snapshot, so it starts empty and is refilled');
        rmSync(join(folder, SNAPSHOT), { force: true });
        return true;
      },
    },
  };
}
