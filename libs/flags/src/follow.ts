import { isDeepStrictEqual } from 'node:util';
import { type Context, describeError, startLoop } from '@bestboard/runtime';
import { openBackup } from './backup.ts';
import type { FlagDocument } from './document.ts';
import type { FlagSource } from './sources.ts';

export interface FlagsStatus {
  source: FlagSource['kind'];
  /** Unleash's URL or the file's path. */
  location: string;
  /** False while the last known flags stand in. */
  reachable: boolean;
  problem: string | null;
  lastReadAt: string | null;
}

/** Hands `apply` the saved flags, and then each new state of the source. Resolves after the first attempt. */
export async function followSource(
  source: FlagSource,
  backupDir: string,
  { clock, log }: Context,
  apply: (document: FlagDocument) => void,
) {
  const backup = openBackup(backupDir, source, log);
  const closing = new AbortController();
  let current = await backup.load();
  if (current) apply(current);
  let problem: string | null = null;
  let lastReadAt: number | undefined;
  let confirmedAt = Number.NEGATIVE_INFINITY;

  const read = async () => {
    const askedAt = performance.now();
    try {
      const document = await source.read(closing.signal);
      const changed = document && !isDeepStrictEqual(document, current);
      if (changed) {
        current = document;
        apply(document);
      }
      [problem, lastReadAt, confirmedAt] = [null, clock(), askedAt];
      if (changed) await backup.save(document);
    } catch (error) {
      problem = describeError(error);
      throw error;
    }
  };

  let attempted = () => {};
  const firstAttempt = new Promise<void>((resolve) => {
    attempted = resolve;
  });
  const loop = startLoop('Reading the flags', source.pollMs, log, () => read().finally(attempted));
  await firstAttempt;

  return {
    status: (): FlagsStatus => ({
      source: source.kind,
      location: source.location,
      reachable: problem === null,
      problem,
      lastReadAt: lastReadAt === undefined ? null : new Date(lastReadAt).toISOString(),
    }),
    confirmedAt: () => confirmedAt,
    close() {
      const stopped = loop.stop();
      closing.abort();
      return stopped;
    },
  };
}
