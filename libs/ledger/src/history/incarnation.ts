import { sql } from 'kysely';
import type { Connection } from '../database/connection.ts';
import type { Db } from '../database/tables.ts';

/**
 * Commits can be lost only if the server starts again, another takes its place, or the tables are filled from a
 * dump. Each of those changes this value, so what a process remembers is right for as long as it stays the same.
 */
const INCARNATION =
  "(select concat_ws(' ', extract(epoch from pg_postmaster_start_time()), tableoid, xmin) from home)";
const UNDEFINED_TABLE = '42P01';

export class HistoryBreakError extends Error {
  override name = 'HistoryBreakError';

  constructor() {
    super('PostgreSQL has been restarted, replaced or restored');
  }
}

export interface Incarnation {
  id: string;
  boardSpace: string;
  /** Changes when the tables are made anew. */
  tableId: number;
  indexCount: number;
}

/** Gives nothing while the shop's tables are missing or empty. */
export async function readIncarnation(db: Db): Promise<Incarnation | undefined> {
  const { rows: tables } = await sql`select where to_regclass('home') is not null`.execute(db);
  if (tables.length === 0) return undefined;
  const { rows } = await sql<Incarnation>`
    select ${sql.raw(INCARNATION)} as id, board_space as "boardSpace", tableoid::bigint as "tableId",
      (select count(*) from pg_indexes where schemaname = current_schema()) as "indexCount"
    from home
  `.execute(db);
  return rows[0];
}

/** Starts a transaction, or throws if the database is no longer the one that `known` was read from. */
export async function beginIn(known: Incarnation, connection: Connection, mode?: string): Promise<void> {
  const found = await connection.begin({ mode, asking: INCARNATION }).catch((error) => {
    if (error.code !== UNDEFINED_TABLE) throw error;
  });
  if (found !== known.id) throw new HistoryBreakError();
}
