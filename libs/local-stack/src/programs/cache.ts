import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { withLock } from '../system/lock.ts';
import { run } from '../system/run.ts';

export const isRoot = process.getuid?.() === 0;

/** Where the tool `name` is, or would be, installed for this user. */
export function cachePath(name: string): string {
  const { BESTBOARD_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  // Root's PostgreSQL runs under another account, which cannot reach programs in root's home.
  const caches = isRoot ? '/var/cache' : XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(BESTBOARD_CACHE_DIR || join(caches, 'bestboard'), name);
}

export function isCached(name: string): boolean {
  return existsSync(completionMark(name));
}

/** Returns the tool's folder, which `install` makes first unless an earlier install ran to its end. */
export async function cached(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = cachePath(name);
  if (isCached(name)) return folder;
  await cacheLock(name, async () => {
    if (isCached(name)) return;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    await install(folder);
    if (isRoot) await openToAll(folder);
    writeFileSync(completionMark(name), '');
  });
  return folder;
}

export function cacheLock(name: string, work: () => Promise<void>): Promise<void> {
  const folder = cachePath(join('locks', name));
  mkdirSync(folder, { recursive: true });
  return withLock(folder, work);
}

/** Under a strict umask, the account that runs root's PostgreSQL could not read the programs. */
async function openToAll(folder: string): Promise<void> {
  await run('chmod', ['-R', 'a+rX', folder]);
  // A folder that the user named is not ours to open.
  if (!process.env.BESTBOARD_CACHE_DIR) await run('chmod', ['a+x', dirname(folder)]);
}

function completionMark(name: string): string {
  return join(cachePath(name), '.installed');
}

/** Part of a tool's name, so that changed pins get a fresh install. */
export function fingerprint(pins: string): string {
  return createHash('sha256').update(pins).digest('hex').slice(0, 12);
}
