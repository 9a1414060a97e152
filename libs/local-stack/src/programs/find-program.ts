import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { describeError, type Logger } from '@bestboard/runtime';
import { run } from '../system/run.ts';
import { cached, cacheLock, cachePath, isCached, isRoot } from './cache.ts';

/** A program that bestboard needs, and how each package manager knows it. */
export interface Requirement {
  /** As the user reads it: "Redis 7 or later". */
  title: string;
  executables: string[];
  /** Where it may be besides PATH. */
  folders?(): string[];
  /** Whether this copy will do. A throw means no. */
  accepts(path: string): Promise<boolean>;
  conda?: { cacheName: string; spec: string };
  apt?: string;
  brew: string;
}

/** The path of a program that meets the requirement, installed first if the machine has none. */
export async function findProgram(requirement: Requirement, log: Logger): Promise<string> {
  const present = await search(requirement);
  if (present) return present;
  const failures: string[] = [];
  for (const [manager, install] of installers(requirement)) {
    log.info(`Installing ${requirement.title} with ${manager}`);
    await install().catch((error) => failures.push(describeError(error)));
    const installed = await search(requirement);
    if (installed) return installed;
  }
  const advice = `bestboard needs ${requirement.title}. Install it with:\n  ${installCommand(requirement)}`;
  throw new Error([...failures, advice].join('\n'));
}

/** The first version number that `program --version` prints, without its minor parts. */
export async function majorVersion(program: string, account?: { uid: number; gid: number }): Promise<number> {
  return Number(
    /(\d+)(\.\d|beta|rc|\s)/.exec(await run(program, ['--version'], { cwd: '/', ...account }))?.[1],
  );
}

/** The `bin` folders of the entries of `parent` that start with `prefix`, newest version first. */
export function versionedFolders(parent: string, prefix = ''): string[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

function onPath(executable: string): string | undefined {
  return pathFolders()
    .map((folder) => join(folder, executable))
    .find((path) => existsSync(path));
}

function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

async function search(requirement: Requirement): Promise<string | undefined> {
  const { conda } = requirement;
  const ours = conda && isCached(conda.cacheName) ? [join(cachePath(conda.cacheName), 'bin')] : [];
  for (const folder of [...pathFolders(), ...(requirement.folders?.() ?? []), ...ours]) {
    for (const executable of requirement.executables) {
      const path = join(folder, executable);
      if (existsSync(path) && (await requirement.accepts(path).catch(() => false))) return path;
    }
  }
  return undefined;
}

function* installers({ conda, apt }: Requirement): Generator<[string, () => Promise<unknown>]> {
  const manager = ['micromamba', 'mamba', 'conda'].find(onPath);
  if (conda && manager) {
    const args = [
      'create',
      '--yes',
      '--quiet',
      '--override-channels',
      '--channel',
      'conda-forge',
      conda.spec,
    ];
    yield [manager, () => cached(conda.cacheName, (folder) => run(manager, [...args, '--prefix', folder]))];
  }
  if (apt && isRoot && onPath('apt-get')) yield ['apt-get', () => aptInstall(apt)];
}

async function aptInstall(name: string): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // apt-get fails rather than waits while another one runs, and servers start side by side.
  await cacheLock('apt', async () => {
    await run('apt-get', ['update'], { env });
    await run('apt-get', ['install', '--yes', '--no-install-recommends', name], { env });
  });
}

function installCommand({ conda, apt, brew }: Requirement): string {
  if (process.platform === 'darwin') return `brew install ${brew}`;
  // Root has tried apt-get already.
  if (conda && (!apt || isRoot || !onPath('apt-get')))
    return `conda install --channel conda-forge '${conda.spec}'`;
  return `sudo apt-get install ${apt}`;
}
