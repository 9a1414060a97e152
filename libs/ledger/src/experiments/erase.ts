import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import type { Exposure } from './exposures.ts';

const TABLES = [sql.table('experiment_exposures'), sql.table('experiment_activity')];

const hashOf = (id: string) => createHash('sha256').update(id).digest('base64');

/** The sessions that were seen together with a user id. */
export async function sessionsInExperiments({ db }: Ledger, userId: string): Promise<string[]> {
  const selects = TABLES.map(
    (table) => sql`
      select session_id from ${table}, unnest(user_ids, session_ids) as entry (user_id, session_id)
      where ${userId} = any(user_ids) and user_id = ${userId} and session_id is not null`,
  );
  const { rows } = await sql<{ session_id: string }>`${sql.join(selects, sql` union `)}`.execute(db);
  return rows.map((row) => row.session_id);
}

/** Blanks the ids where they stand; reports skip an entry with neither. It reads every row, but blocks no ingest. */
export async function eraseFromExperiments({ db, clock }: Ledger, userId: string, sessionIds: string[]) {
  await db.transaction().execute(async (trx) => {
    // Waits for batches that are being written: each is then either found below, or has seen these hashes.
    await sql`lock table experiment_erasures in exclusive mode`.execute(trx);
    await sql`
      insert into experiment_erasures select unnest(${[userId, ...sessionIds].map(hashOf)}::text[]), ${clock()}
      where exists (select from experiments where final_totals is null)
    `.execute(trx);
  });
  for (const table of TABLES) {
    await sql`
      update ${table} set user_ids = array_replace(user_ids, ${userId}, null), session_ids = array(
        select case when id <> all(${sessionIds}::text[]) then id end
        from unnest(session_ids) with ordinality as entry (id, place) order by place
      )
      where ${userId} = any(user_ids) or session_ids && ${sessionIds}::text[]
    `.execute(db);
  }
}

/** Blanks the ids that were erased while the batch waited in memory. Call it in the transaction that writes. */
export async function withoutErased(trx: Db, batch: readonly Exposure[]): Promise<readonly Exposure[]> {
  await sql`lock table experiment_erasures in row share mode`.execute(trx);
  const { rows } = await sql<{ id_hash: string }>`
    select id_hash from experiment_erasures where erased_at_ms >= ${Math.floor(batch[0]?.atMs ?? 0)}
  `.execute(trx);
  if (rows.length === 0) return batch;
  const erased = new Set(rows.map((row) => row.id_hash));
  const isErased = (id: string | undefined) => id !== undefined && erased.has(hashOf(id));
  return batch
    .filter(({ userId }) => !isErased(userId))
    .map((exposure) => (isErased(exposure.sessionId) ? { ...exposure, sessionId: undefined } : exposure));
}
