import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** A socket's path holds 103 bytes on macOS and 107 on Linux; this leaves room for its name. */
const MAX_SOCKET_FOLDER_BYTES = 80;

/** Makes `name` in `parent` for this user alone, and returns its real path. */
export function privateFolder(parent: string, name: string): string {
  const path = join(parent, name);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const folder = realpathSync(path);
  assertOurs(folder);
  // A copy or a restored backup may have lost the mode.
  chmodSync(folder, 0o700);
  return folder;
}

/** A path to `folder` that fits in a socket address and in a client's URL: itself, or a link to it. */
export function socketFolder(folder: string): string {
  if (Buffer.byteLength(folder) <= MAX_SOCKET_FOLDER_BYTES && !folder.includes('?')) return folder;
  // Not TMPDIR, which can be long itself.
  const links = `/tmp/bestboard-${process.getuid?.()}`;
  mkdirSync(links, { recursive: true, mode: 0o700 });
  assertOurs(links);
  const link = join(links, createHash('sha256').update(folder).digest('hex').slice(0, 24));
  try {
    symlinkSync(folder, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  return link;
}

function assertOurs(path: string): void {
  const { uid } = lstatSync(path);
  if (uid !== process.getuid?.()) {
    throw new Error(`${path} belongs to another user (id ${uid}). Run bestboard as that user.`);
  }
}
