import { sql } from 'kysely';
import { Statements } from './statements.ts';
import type { Db } from './tables.ts';

/**
 * For a transaction that takes a lock. A frozen process must not hold it for good, and what is acknowledged must
 * be on disk. Writers look rows up by key, which is right however stale a fast-growing table's statistics are.
 */
export async function setUpWriter(trx: Db): Promise<Statements> {
  const statements = await Statements.of(trx);
  statements.send(sql`
    select set_config('idle_in_transaction_session_timeout', '30s', true),
      set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true),
      set_config('enable_seqscan', 'off', true),
      set_config('enable_hashjoin', 'off', true),
      set_config('enable_mergejoin', 'off', true)
  `);
  return statements;
}
