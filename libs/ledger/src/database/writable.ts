import { sql } from 'kysely';
import type { Db } from './tables.ts';

const TEMP_FILE_LIMIT_EXCEEDED = '53400';

/** Throws the cause unless PostgreSQL commits a change, and finds room on its disk. */
export async function assertWritable(db: Db): Promise<void> {
  await sql`update shop set has_boards = has_boards`.execute(db);
  // A change to one row fits in its page on a full disk too. These numbers spill into a new file of 140 kB.
  await db
    .transaction()
    .execute((trx) =>
      sql`set local work_mem = '64kB'; select count(*) from generate_series(1, 10000)`.execute(trx),
    )
    .catch((error) => {
      if (error.code !== TEMP_FILE_LIMIT_EXCEEDED) throw error;
    });
}
