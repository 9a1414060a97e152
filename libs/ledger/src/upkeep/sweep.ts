import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database/tables.ts';

const PAGES_PER_DELETE = 1000;

/** Deletes by walking a dedupe table's pages, with no lock held: another index would cost every event more. */
export async function sweep(
  db: Db,
  table: 'event_ids' | 'view_marks',
  condition: RawBuilder<unknown>,
  signal?: AbortSignal,
): Promise<void> {
  const { rows } = await sql<{ pages: number }>`
    select pg_relation_size(${table}::regclass) / current_setting('block_size')::integer as pages
  `.execute(db);
  for (let page = 0; page < (rows[0]?.pages ?? 0); page += PAGES_PER_DELETE) {
    signal?.throwIfAborted();
    await sql`
      delete from ${sql.table(table)}
      where ctid >= ${`(${page},0)`}::tid and ctid < ${`(${page + PAGES_PER_DELETE},0)`}::tid and ${condition}
    `.execute(db);
  }
}
