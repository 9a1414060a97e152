import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';

/** Asks the rankers to make everything in Redis again. Returns the generation that they will then report. */
export async function requestRebuild({ db }: Ledger): Promise<number> {
  const shop = await db
    .updateTable('shop')
    // A count would repeat itself after a restore, and ask for what Redis has already.
    .set({ generation: sql`greatest(generation + 1, extract(epoch from now()) * 1000)` })
    .returning('generation')
    .executeTakeFirstOrThrow();
  return shop.generation;
}

export async function noteBoardsMade({ db }: Ledger): Promise<void> {
  await db.updateTable('shop').set({ has_boards: true }).where('has_boards', '=', false).execute();
}

export async function wereBoardsMade({ db }: Ledger): Promise<boolean> {
  return (await db.selectFrom('shop').select('has_boards').executeTakeFirstOrThrow()).has_boards;
}
