import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database/tables.ts';

const PAGES_PER_DELETE = 1000;

/** Deletes by walking a table's pages, since another index would cost every event more. */
export async function sweep(
  db: Db,
  table: string,
  condition: RawBuilder<unknown>,
  signal?: AbortSignal,
  run = (remove: RawBuilder<unknown>): Promise<unknown> => remove.execute(db),
): Promise<void> {
  const { rows } = await sql<{ pages: number }>`
    select pg_relation_size(${table}::regclass) / current_setting('block_size')::integer as pages
  `.execute(db);
  for (let page = 0; page < (rows[0]?.pages ?? 0); page += PAGES_PER_DELETE) {
    signal?.throwIfAborted();
    await run(sql`
      delete from ${sql.table(table)}
      where ctid >= ${`(${page},0)`}::tid and ctid < ${`(${page + PAGES_PER_DELETE},0)`}::tid and ${condition}
    `);
  }
}
