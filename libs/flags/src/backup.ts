import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, type Logger } from '@bestboard/runtime';
import { writeFile } from 'atomically';
import { fingerprint } from './choice.ts';
import { type FlagDocument, parseDocument } from './document.ts';
import type { FlagSource } from './sources.ts';

/** The last flags that a source gave, kept for a start at which it gives none. */
export function openBackup(folder: string, source: FlagSource, log: Logger) {
  const path = join(folder, `last-flags-${fingerprint(source.location)}.json`);
  return {
    load: (): Promise<FlagDocument | undefined> =>
      readFile(path, 'utf8')
        .then((text) => parseDocument(text, path, []))
        .catch((error: NodeJS.ErrnoException) => {
          if (error.code !== 'ENOENT') log.warn({ cause: describeError(error) }, 'Cannot read saved flags');
          return undefined;
        }),
    save: (document: FlagDocument): Promise<void> =>
      writeFile(path, JSON.stringify(document), { mode: 0o600 }).catch((error) =>
        log.warn({ cause: describeError(error) }, 'Cannot save the flags for the next start'),
      ),
  };
}
