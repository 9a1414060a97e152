import type { Ledger } from '../ledger.ts';

/** A refused event, as the operator sees it. It holds none of the event but what the reason quotes. */
export interface Reject {
  source: string;
  /** Such as `order-events/3@1041` for a topic, partition and offset. */
  place: string;
  reason: string;
}

export const REJECTS_KEPT = 10_000;

export async function recordRejects({ db, clock }: Ledger, rejects: readonly Reject[]): Promise<void> {
  if (rejects.length === 0) return;
  const rows = rejects
    .slice(-REJECTS_KEPT)
    .map(({ source, place, reason }) => ({ source, place, reason, rejected_at_ms: clock() }));
  await db.insertInto('rejects').values(rows).execute();
}

export function listRejects({ db }: Ledger, limit: number): Promise<(Reject & { rejectedAtMs: number })[]> {
  return db
    .selectFrom('rejects')
    .select(['source', 'place', 'reason', 'rejected_at_ms as rejectedAtMs'])
    .orderBy('reject_id', 'desc')
    .limit(limit)
    .execute();
}
