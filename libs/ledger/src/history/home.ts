import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';

/** Differs in whatever `pg_dump` has been through. A replica or a copy of the files has the same. */
const PLACE = sql<string>`concat_ws(' ',
  case when has_function_privilege('pg_control_system()', 'execute') then (select system_identifier from pg_control_system()) end,
  (select oid from pg_database where datname = current_database()), home.tableoid)`;

/** Gives the shop's Redis keys a new name, unless another process has just done so. */
export async function leaveBoardSpace(db: Db, boardSpace: string): Promise<void> {
  await sql`
    update home set board_space = ${randomBytes(6).toString('hex')}, place = ${PLACE} where board_space = ${boardSpace}
  `.execute(db);
}

/** A copy of a database must keep out of the original's Redis keys. */
export async function settleIn(db: Db): Promise<void> {
  const away = await db
    .selectFrom('home')
    .select('board_space')
    .where('place', '<>', PLACE)
    .executeTakeFirst();
  if (away) await leaveBoardSpace(db, away.board_space);
}
