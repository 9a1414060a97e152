import type { Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import { entryArrays } from './entries.ts';
import { withoutErased } from './erase.ts';

export interface Exposure extends Shopper {
  atMs: number;
  /** The variant's place in the experiment's plan. */
  variant: number;
}

/** Appends a batch, oldest first, whose ids are valid. Writing one twice does no harm. */
export function recordExposures({ db }: Ledger, experimentId: number, batch: readonly Exposure[]) {
  return db.transaction().execute(async (trx) => {
    const exposures = await withoutErased(trx, batch);
    if (exposures.length === 0) return;
    const arrays = entryArrays(
      exposures,
      ({ atMs }) => Math.floor(atMs),
      ({ variant }) => variant,
    );
    await sql`insert into experiment_exposures values (${experimentId}, ${arrays})`.execute(trx);
  });
}
