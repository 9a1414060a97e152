import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { run } from '@bestboard/local-stack';
import { backUp, restore, scratchFolder } from '@bestboard/testkit';
import { postgresOf } from './faults.ts';

/** Copies the server's files, and gives the way to put them back, once. */
export async function snapshotOf(postgres) {
  const backup = join(scratchFolder(), 'backup');
  await backUp(postgres, backup);
  return () => restore(postgres, backup);
}

/** Runs one of PostgreSQL's own programs on a database. */
export async function runTool(client, name, url, ...args) {
  const { rows } = await client.query("select setting from pg_config where name = 'BINDIR'");
  await run(join(rows[0].setting, name), ['--dbname', url, ...args]);
}

/** Loads a `pg_dump` of the shop into a new database, and gives the variables of that copy. */
export async function dumpedCopyOf({ environment }) {
  const { DATABASE_URL: url, BESTBOARD_SCHEMA: schema } = environment;
  const client = await postgresOf(environment);
  const dump = join(scratchFolder(), 'dump');
  const name = `copy_${randomBytes(4).toString('hex')}`;
  const copyUrl = Object.assign(new URL(url), { pathname: name }).href;
  await runTool(client, 'pg_dump', url, '--schema', schema, '--format=custom', '--file', dump);
  await client.query(`create database ${name}`);
  await runTool(client, 'pg_restore', copyUrl, dump);
  return { environment: { ...environment, DATABASE_URL: copyUrl } };
}
