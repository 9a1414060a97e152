import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../system/poll.ts';
import { enter, isAnyonePresent } from '../system/presence.ts';
import { lastLines, run } from '../system/run.ts';
import type { ServerSpec } from './server-spec.ts';

/** Long, as a start may replay gigabytes of log. A server that exits is noticed at once. */
const START_TIMEOUT_MS = 10 * 60_000;
const STOP_TIMEOUT_MS = 60_000;

// Records the pid in descriptor 6, leaves a watchdog behind and becomes the server. The watchdog
// reads the users' presence (5), which ends when the last user is gone, even by kill -9. It stays in
// the server's process group, so the pid that it signals cannot have passed to another process.
const LAUNCHER = `
signal=$1; shift
echo $$ >&6; exec 6>&-
( (read -r _ <&5; kill -s "$signal" $$) 2>/dev/null 3<&- 4<&- & )
exec "$@" 5<&-`;

/** Every process that uses the server is present here. */
export const usersPresence = (folder: string) => join(folder, 'users');
/** Every process of the server is present here, as its children inherit the descriptor. */
const serverPresence = ({ folder }: ServerSpec) => join(folder, 'running');
const pidFile = ({ folder }: ServerSpec) => join(folder, 'server.pid');
export const logFile = ({ folder }: Pick<ServerSpec, 'folder'>) => join(folder, 'server.log');

export function isRunning(spec: ServerSpec): boolean {
  return isAnyonePresent(serverPresence(spec));
}

/** Returns once the server is ready, whoever started it. The caller holds the lock and is a user. */
export async function ensureRunning(spec: ServerSpec): Promise<void> {
  if (await becomesReady(spec)) return;
  const starts = () => launch(spec).then(() => becomesReady(spec));
  const cause = () => lastLines(readFileSync(logFile(spec), 'utf8'));
  if ((await starts()) || (spec.repair?.(cause()) && (await starts()))) return;
  throw new Error(`${spec.name} did not start. The end of ${logFile(spec)}:\n${cause()}`);
}

export async function stopServer(spec: ServerSpec): Promise<void> {
  if (!isRunning(spec)) return;
  signal(serverPid(spec), spec.stopSignal);
  if (!(await poll(() => !isRunning(spec), STOP_TIMEOUT_MS))) await killServer(spec);
}

export async function killServer(spec: ServerSpec): Promise<void> {
  if (!isRunning(spec)) return;
  const pid = serverPid(spec);
  // PostgreSQL's children leave its process group. Frozen, it forks no more while they are listed.
  signal(pid, 'SIGSTOP');
  for (const target of [...(await childrenOf(pid)), -pid]) signal(target, 'SIGKILL');
  if (!(await poll(() => !isRunning(spec), STOP_TIMEOUT_MS))) {
    throw new Error(`${spec.name} (process ${pid}) does not end.`);
  }
}

/** False once no process of the server is left. */
async function becomesReady(spec: ServerSpec): Promise<boolean> {
  const settled = await poll(async () => !isRunning(spec) || (await spec.isReady()), START_TIMEOUT_MS);
  if (!settled) throw new Error(`${spec.name} is not ready after 10 minutes. See ${logFile(spec)}.`);
  return isRunning(spec);
}

async function launch(spec: ServerSpec): Promise<void> {
  const { program, args, env, account, openFolder = spec.folder } = await spec.prepare();
  if (existsSync(logFile(spec))) renameSync(logFile(spec), join(spec.folder, 'previous.log'));
  const presence = await enter(serverPresence(spec));
  const output = openSync(logFile(spec), 'a', 0o600);
  const descriptors = [
    openSync(openFolder, 'r'),
    presence,
    openSync(usersPresence(spec.folder), 'r'),
    openSync(pidFile(spec), 'w', 0o600),
  ];
  try {
    const child = spawn('/bin/sh', ['-c', LAUNCHER, 'sh', spec.stopSignal.slice(3), program, ...args], {
      // In a session of its own, Ctrl-C does not reach the server while its users still drain.
      detached: true,
      cwd: account ? '/' : spec.folder,
      env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C', ...env },
      stdio: ['ignore', output, output, ...descriptors],
      ...account,
    });
    child.unref();
    await once(child, 'spawn');
  } finally {
    for (const descriptor of [output, ...descriptors]) closeSync(descriptor);
  }
}

export function serverPid(spec: ServerSpec): number {
  const pid = Number(readFileSync(pidFile(spec), 'utf8'));
  // Signalling 0 or -1 would hit processes that are not the server's.
  if (!(pid > 1)) throw new Error(`${pidFile(spec)} holds no process id.`);
  return pid;
}

async function childrenOf(pid: number): Promise<number[]> {
  const linuxList = `/proc/${pid}/task/${pid}/children`;
  // pgrep fails when it finds none.
  const list = existsSync(linuxList)
    ? readFileSync(linuxList, 'utf8')
    : await run('pgrep', ['-P', String(pid)]).catch(() => '');
  return (list.match(/\d+/g) ?? []).map(Number);
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
