import { stat } from 'node:fs/promises';
import { InputError } from '@bestboard/ranking';

export interface Source {
  path: string;
  sizeBytes: number;
}

class FileError extends InputError {}

/** Names the file in whatever went wrong with it, unless that names another file already. */
export function inFile(path: string, error: unknown, notes: string[] = []): unknown {
  if (error instanceof FileError) return error;
  if (error instanceof InputError) return new FileError([`${path}: ${error.message}`, ...notes].join('\n'));
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  return new FileError(
    `${path}: ${error.code === 'ENOENT' ? 'no such file' : `it cannot be read (${error.code})`}`,
  );
}

export async function findSource(path: string): Promise<Source> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new InputError('it is a folder or a pipe. Name the files themselves');
    return { path, sizeBytes: stats.size };
  } catch (error) {
    throw inFile(path, error);
  }
}
