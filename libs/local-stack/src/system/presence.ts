import { closeSync, constants, existsSync, openSync, readSync } from 'node:fs';
import { run } from './run.ts';

// A presence is a named pipe that nobody writes to: a process is "present" while it keeps the pipe
// open for writing. The kernel does the counting, so kill -9, reboots, zombies and reused process
// ids leave nothing stale, as they would with a pid file.

/** Makes this process present. Closing the returned descriptor, or dying, ends that. */
export async function enter(path: string): Promise<number> {
  if (!existsSync(path)) await run('mkfifo', ['-m', '600', path]);
  return openSync(path, constants.O_RDWR);
}

export function isAnyonePresent(path: string): boolean {
  let reader: number | undefined;
  try {
    reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return readSync(reader, Buffer.alloc(1)) > 0;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // An empty pipe reads as "try again" while it has writers, and as its end otherwise.
    if (code === 'EAGAIN') return true;
    if (code === 'ENOENT') return false;
    throw error;
  } finally {
    if (reader !== undefined) closeSync(reader);
  }
}
