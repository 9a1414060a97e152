import { cpSync, renameSync, rmSync } from 'node:fs';
import type { ServerControl } from '@bestboard/local-stack';

type Postgres = ServerControl & { dataFolder: string };

/** Copies the server's files to `folder`, as a disk snapshot would have them. It is down meanwhile. */
export async function backUp(postgres: Postgres, folder: string): Promise<void> {
  await postgres.kill();
  cpSync(postgres.dataFolder, folder, { recursive: true, filter: (path) => !path.includes('.s.PGSQL') });
  await postgres.start();
}

/** Has the server go on from a backup, which is used up. That is also what a failover to a lagging replica does. */
export async function restore(postgres: Postgres, folder: string): Promise<void> {
  await postgres.kill();
  rmSync(postgres.dataFolder, { recursive: true });
  renameSync(folder, postgres.dataFolder);
  await postgres.start();
}
