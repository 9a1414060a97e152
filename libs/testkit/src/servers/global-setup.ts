import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { acquirePostgres, acquireRedis, type HeldServer } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';

/** Starts the PostgreSQL and Redis that all test files share. Workers inherit their URLs. */
export default async function startSharedServers(): Promise<() => Promise<void>> {
  const options = { dataDir: mkdtempSync(join(tmpdir(), 'bestboard-test-')), log: createLogger('info') };
  const starters = { TEST_DATABASE_URL: acquirePostgres, TEST_REDIS_URL: acquireRedis };
  const held: HeldServer[] = [];
  process.env.TEST_SCRATCH_DIR = options.dataDir;
  for (const [variable, acquire] of Object.entries(starters)) {
    if (process.env[variable]) continue;
    const server = await acquire(options);
    held.push(server);
    process.env[variable] = server.url;
  }
  return async () => {
    await Promise.all(held.map((server) => server.release()));
    rmSync(options.dataDir, { recursive: true, force: true });
  };
}
