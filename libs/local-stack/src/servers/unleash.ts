import pg from 'pg';
import { installUnleash } from '../programs/unleash-programs.ts';
import { serverIdentity } from '../supervision/identity.ts';
import type { ServerSpec, StackOptions } from '../supervision/server-spec.ts';
import { holdServer } from '../supervision/supervise.ts';
import { privateFolder } from '../system/folders.ts';
import { LOOPBACK } from '../system/network.ts';

const ADMIN_USER = 'admin';
const PROBE_TIMEOUT_MS = 5000;

export interface UnleashOptions extends StackOptions {
  /** A PostgreSQL server in which Unleash gets a database of its own. */
  databaseUrl: string;
}

export interface UnleashServer {
  /** Ends in `/api`. */
  url: string;
  /** Reads the flags of the `development` environment. */
  apiToken: string;
  adminToken: string;
  adminUser: string;
  adminPassword: string;
  stop(): Promise<void>;
}

/** The data folder's Unleash server: shared with other processes, and restarted if it dies. */
export async function startUnleash({ dataDir, databaseUrl, log }: UnleashOptions): Promise<UnleashServer> {
  const folder = privateFolder(dataDir, 'unleash');
  const { ports, secrets } = await serverIdentity(folder, {
    ports: ['http'],
    secrets: ['apiToken', 'adminToken', 'adminPassword', 'session', 'databaseName'],
  });
  const origin = `http://${LOOPBACK}:${ports.http}`;
  const apiToken = `default:development.${secrets.apiToken}`;
  const adminToken = `*:*.${secrets.adminToken}`;

  const spec: ServerSpec = {
    name: 'Unleash',
    folder,
    stopSignal: 'SIGTERM',
    prepare: async () => ({
      ...(await installUnleash(log)),
      env: {
        ...(await ownDatabase(databaseUrl, `unleash_${secrets.databaseName.slice(0, 12)}`)),
        NODE_ENV: 'production',
        TZ: 'UTC',
        HTTP_HOST: LOOPBACK,
        HTTP_PORT: String(ports.http),
        UNLEASH_URL: origin,
        CHECK_VERSION: 'false',
        SEND_TELEMETRY: 'false',
        UNLEASH_SECRET: secrets.session,
        UNLEASH_DEFAULT_ADMIN_USERNAME: ADMIN_USER,
        UNLEASH_DEFAULT_ADMIN_PASSWORD: secrets.adminPassword,
        INIT_ADMIN_API_TOKENS: adminToken,
        INIT_BACKEND_API_TOKENS: apiToken,
      },
    }),
    // Unleash listens before it has stored its first tokens and its admin user.
    isReady: async () =>
      (await hasAdminUser(origin, adminToken)) &&
      (await read(`${origin}/api/client/features`, apiToken)) !== undefined,
  };
  const stop = await holdServer(spec, log);
  return {
    url: `${origin}/api`,
    apiToken,
    adminToken,
    adminUser: ADMIN_USER,
    adminPassword: secrets.adminPassword,
    stop,
  };
}

/** Creates the database if it is missing, and returns the variables that point Unleash at it. */
async function ownDatabase(serverUrl: string, name: string): Promise<Record<string, string>> {
  const client = new pg.Client(serverUrl);
  // A lost connection also fails the query, which reports it.
  client.on('error', () => {});
  await client.connect();
  try {
    const { rowCount } = await client.query('select from pg_database where datname = $1', [name]);
    if (!rowCount) await client.query(`create database ${pg.escapeIdentifier(name)}`);
  } finally {
    await client.end();
  }
  // Unleash's own URL parser knows no Unix sockets.
  return {
    DATABASE_HOST: client.host,
    DATABASE_PORT: String(client.port),
    DATABASE_USERNAME: client.user ?? '',
    DATABASE_PASSWORD: client.password ?? '',
    DATABASE_NAME: name,
    DATABASE_SSL: JSON.stringify(client.ssl),
  };
}

async function hasAdminUser(origin: string, adminToken: string): Promise<boolean> {
  const reply = await read<{ users: unknown[] }>(`${origin}/api/admin/user-admin`, adminToken);
  return Boolean(reply?.users.length);
}

/** The reply's JSON, or nothing if the server is down or refuses. */
async function read<T>(url: string, token: string): Promise<T | undefined> {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const response = await fetch(url, { headers: { authorization: token }, signal });
    const body = await response.json();
    return response.ok ? body : undefined;
  } catch {
    return undefined;
  }
}
