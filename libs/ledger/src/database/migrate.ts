import { InputError } from '@bestboard/ranking';
import { sql } from 'kysely';
import { MIGRATIONS } from '../migrations/index.ts';
import type { Db } from './tables.ts';

/** Brings the schema up to date in one transaction. Several processes may call it at once. */
export async function migrate(db: Db, schema: string, afterwards: (trx: Db) => Promise<void>): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await sql`select pg_advisory_xact_lock(hashtextextended(${`migrate ${schema}`}, 0))`.execute(trx);
    // "create schema if not exists" asks for a right that the owner of an existing schema may lack.
    const existing = await sql`select from pg_namespace where nspname = ${schema}`.execute(trx);
    if (existing.rows.length === 0) await sql`create schema ${sql.id(schema)}`.execute(trx);
    // And "create table if not exists" fails on a read-only server, which can still serve boards.
    const missing = await sql`select where to_regclass('migrations') is null`.execute(trx);
    if (missing.rows.length > 0) await sql`create table migrations (number integer primary key)`.execute(trx);

    const { rows } = await sql<{ applied: number }>`select count(*) as applied from migrations`.execute(trx);
    const applied = rows[0]?.applied ?? 0;
    if (applied > MIGRATIONS.length) {
      throw new InputError(
        `the database is at schema version ${applied}, and this bestboard knows only up to ${MIGRATIONS.length}; upgrade bestboard`,
      );
    }
    for (const [index, statements] of MIGRATIONS.slice(applied).entries()) {
      await sql.raw(statements).execute(trx);
      await sql`insert into migrations values (${applied + index + 1})`.execute(trx);
    }
    await afterwards(trx);
  });
}
