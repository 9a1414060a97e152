import { randomBytes } from 'node:crypto';
import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@bestboard/ranking';
import type { Settings } from './settings.ts';

export interface Keys {
  ingest: string;
  admin: string;
}

function keyIn(file: string): string {
  // Written aside and linked into place, so that processes starting together end up with one whole key.
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  writeFileSync(draft, `${randomBytes(24).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
  const key = readFileSync(file, 'utf8').trim();
  if (key === '') throw new InputError(`${file} is empty; delete it to get a new key`);
  return key;
}

/** The keys from the environment, or else those kept in the folder, which are made on first use. */
export function loadKeys(settings: Settings, folder: string): Keys {
  return {
    ingest: settings.BESTBOARD_INGEST_KEY ?? keyIn(join(folder, 'ingest-key')),
    admin: settings.BESTBOARD_ADMIN_KEY ?? keyIn(join(folder, 'admin-key')),
  };
}
