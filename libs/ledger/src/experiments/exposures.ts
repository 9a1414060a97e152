import type { Shopper } from '@bestboard/ranking';
import { sql } from 'kysely';
import { pack } from '../database/packed.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { asSession, asUser, hashedId } from '../shoppers/ids.ts';
import { StandIns } from '../shoppers/stand-ins.ts';

export interface Exposure extends Shopper {
  atMs: number;
  /** The variant's place in the experiment's plan. */
  variant: number;
}

/** Leaves out the ids that were erased while the batch waited in memory. */
async function withoutErased(
  { trx, ledger }: Write,
  batch: readonly Exposure[],
): Promise<readonly Exposure[]> {
  const { rows } = await sql<{ id_hash: string }>`
    select id_hash from erased_shoppers where erased_at_ms >= ${Math.floor(batch[0]?.atMs ?? 0)}
  `.execute(trx);
  if (rows.length === 0) return batch;
  const erased = new Set(rows.map((row) => row.id_hash));
  const isErased = (id: string | undefined, prefixed: typeof asUser) =>
    id !== undefined && erased.has(hashedId(ledger.shopId, prefixed(id)));
  return batch
    .filter(({ userId }) => !isErased(userId, asUser))
    .map((exposure) =>
      isErased(exposure.sessionId, asSession) ? { ...exposure, sessionId: undefined } : exposure,
    );
}

export async function writeExposures(current: Write, experimentId: number, exposures: readonly Exposure[]) {
  if (exposures.length === 0) return;
  const standIns = await StandIns.load(current, exposures);
  const actors = exposures.map((exposure) => standIns.actorOf(exposure, undefined, false));
  standIns.save();
  await current.trx
    .insertInto('experiment_exposures')
    .values({
      experiment_id: experimentId,
      users: pack(actors.map(({ user }) => user)),
      sessions: pack(actors.map(({ session }) => session)),
      times: pack(exposures.map(({ atMs }) => Math.floor(atMs))),
      variants: pack(exposures.map(({ variant }) => variant)),
    })
    .execute();
}

/** Appends a batch, oldest first, whose ids are valid. Writing one twice does no harm. */
export function recordExposures(
  ledger: Ledger,
  experimentId: number,
  batch: readonly Exposure[],
): Promise<void> {
  return write(ledger, async (current) =>
    writeExposures(current, experimentId, await withoutErased(current, batch)),
  );
}
