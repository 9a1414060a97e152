import type { Ledger } from '../ledger.ts';

/** Asks the rankers to make everything in Redis again. Returns the generation that they will then report. */
export async function requestRebuild({ db }: Ledger): Promise<number> {
  const shop = await db
    .updateTable('shop')
    .set((row) => ({ generation: row('generation', '+', 1) }))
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
