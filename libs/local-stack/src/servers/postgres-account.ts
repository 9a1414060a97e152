import { isRoot } from '../programs/cache.ts';
import { run } from '../system/run.ts';

export interface Account {
  uid: number;
  gid: number;
}

/**
 * A group that no account has. Linux lets a process look into another only if user and group both
 * match, so even other processes of the borrowed account cannot reach the data through /proc.
 */
const UNUSED_GID = 65_533;

/** PostgreSQL refuses to run as root, so root borrows an unprivileged account. Others need none. */
export async function postgresAccount(): Promise<Account | undefined> {
  if (!isRoot) return undefined;
  for (const name of ['postgres', 'nobody']) {
    const uid = await run('id', ['-u', name]).catch(() => undefined);
    if (uid) return { uid: Number(uid), gid: UNUSED_GID };
  }
  throw new Error('PostgreSQL cannot run as root, and there is no "postgres" or "nobody" account.');
}

/**
 * The path by which PostgreSQL reaches a folder that it finds open as descriptor 3. A borrowed account
 * goes through the descriptor, so the folders above can stay closed to it and to everyone else.
 */
export function pathForAccount(folder: string, account: Account | undefined): string {
  return account ? '/proc/self/fd/3' : folder;
}
