import {
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../system/run.ts';
import { type Account, pathForAccount } from './postgres-account.ts';

export const POSTGRES_USER = 'bestboard';
const DRAFT_PREFIX = 'initdb-';

/** The major version that made the data, which is the only one that can read them. */
export function dataVersion(data: string): number | undefined {
  const file = join(data, 'PG_VERSION');
  return existsSync(file) ? Number(readFileSync(file, 'utf8')) : undefined;
}

/** Makes the data folder under another name first, so that one that exists is always whole. */
export async function createData(data: string, initdb: string, account: Account | undefined): Promise<void> {
  const parent = dirname(data);
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(DRAFT_PREFIX))) {
    // Retries outlast an initdb that was orphaned in there and is still writing.
    rmSync(join(parent, name), { recursive: true, force: true, maxRetries: 10 });
  }
  const draft = mkdtempSync(join(parent, DRAFT_PREFIX));
  await handOver(draft, account);
  const descriptor = openSync(draft, 'r');
  // No password: the socket lies in a folder that only this user can enter.
  const args = ['--username', POSTGRES_USER, '--auth=trust', '--encoding=UTF8', '--locale=C'];
  await run(initdb, [...args, '--pgdata', pathForAccount(draft, account)], {
    cwd: '/',
    env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, TZ: 'UTC' },
    descriptors: [descriptor],
    ...account,
  }).finally(() => closeSync(descriptor));
  renameSync(draft, data);
}

/** Gives new, copied or restored data to the account that runs the server. */
export async function handOver(data: string, account: Account | undefined): Promise<void> {
  if (!account || statSync(data).uid === account.uid) return;
  await run('chown', ['-Rh', `${account.uid}:${account.gid}`, data]);
}
