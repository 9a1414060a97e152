import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answers, findProgram, freePort, poll, postgresAccount } from '@bestboard/local-stack';
import { createLogger, type Logger } from '@bestboard/runtime';

const START_TIMEOUT_MS = 30_000;

export function findPgBouncer(log: Logger): Promise<string> {
  const requirement = { title: 'PgBouncer', executables: ['pgbouncer'], apt: 'pgbouncer', brew: 'pgbouncer' };
  return findProgram({ ...requirement, folders: () => ['/usr/sbin'], accepts: async () => true }, log);
}

/** Pools by transaction, in front of a PostgreSQL on a TCP port that asks for no password. */
export async function startPgBouncer(databaseUrl: string, poolSize = 20) {
  const program = await findPgBouncer(createLogger('warn'));
  const url = new URL(databaseUrl);
  const [host, port] = [url.hostname, await freePort()];
  // It refuses to run as root, and the account that it borrows must be able to read its settings.
  const folder = mkdtempSync(join(tmpdir(), 'pgbouncer-'));
  const file = join(folder, 'pgbouncer.ini');
  const settings = [
    `[databases]\n* = host=${host} port=${url.port} user=${url.username}`,
    `[pgbouncer]\nlisten_addr = ${host}\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any`,
    `pool_mode = transaction\ndefault_pool_size = ${poolSize}\nmax_client_conn = 500\n`,
  ];
  writeFileSync(file, settings.join('\n'));
  chmodSync(folder, 0o755);
  chmodSync(file, 0o644);
  const child = spawn(program, [file], { cwd: '/', stdio: 'ignore', ...(await postgresAccount()) });
  const exit = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exit;
    rmSync(folder, { recursive: true });
  };
  if (!(await poll(() => answers({ host, port }), START_TIMEOUT_MS))) {
    await stop();
    throw new Error('PgBouncer did not start.');
  }
  url.port = String(port);
  return { url: url.href, stop };
}
