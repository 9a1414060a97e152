import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { type Bookmark, writeAt } from '../offsets/bookmark.ts';

/** A refused event, as the operator sees it. It holds none of the event but what the reason quotes. */
export interface Reject {
  source: string;
  /** Such as `order-events/3@1041` for a topic, partition and offset. */
  place: string;
  reason: string;
}

export const REJECTS_KEPT = 10_000;

export async function recordRejects(
  ledger: Ledger,
  rejects: readonly Reject[],
  bookmark?: Bookmark,
): Promise<void> {
  if (rejects.length === 0) return;
  const rows = rejects
    .slice(-REJECTS_KEPT)
    .map(({ source, place, reason }) => ({ source, place, reason, rejected_at_ms: ledger.clock() }));
  const insert = (db: Db) => db.insertInto('rejects').values(rows).execute();
  await (bookmark ? writeAt(ledger, [bookmark], ({ trx }) => insert(trx)) : insert(ledger.db));
}

export function listRejects({ db }: Ledger, limit: number): Promise<(Reject & { rejectedAtMs: number })[]> {
  return db
    .selectFrom('rejects')
    .select(['source', 'place', 'reason', 'rejected_at_ms as rejectedAtMs'])
    .orderBy('reject_id', 'desc')
    .limit(limit)
    .execute();
}
