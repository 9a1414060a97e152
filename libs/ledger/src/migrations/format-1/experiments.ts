import { groupBy, NO_IMPORT, STATE } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../../database/tables.ts';
import { writeExposures } from '../../experiments/exposures.ts';
import { appendToJournal } from '../../journal/append.ts';
import type { NewFact } from '../../journal/columns.ts';
import type { Ledger } from '../../ledger.ts';
import { StandIns } from '../../shoppers/stand-ins.ts';
import { writeBatches } from './batches.ts';

interface Entry {
  userId: string | null;
  sessionId: string | null;
  atMs: number;
}

const ENTRIES_PER_BATCH = 10_000;
const entries = sql`unnest(user_ids) as "userId", unnest(session_ids) as "sessionId", unnest(times_ms) as "atMs"`;

const withIds = <Row extends Entry>(rows: Row[]) =>
  rows.map((row) => ({ ...row, userId: row.userId ?? undefined, sessionId: row.sessionId ?? undefined }));

export async function carryExperiments(ledger: Ledger, trx: Db): Promise<void> {
  const exposures = sql<Entry & { experimentId: number; variant: number }>`
    select experiment_id as "experimentId", ${entries}, unnest(variants) as variant from format1_exposures`;
  await writeBatches(ledger, trx, exposures, ENTRIES_PER_BATCH, async (write, rows) => {
    for (const [experimentId, own] of groupBy(withIds(rows), (row) => row.experimentId))
      await writeExposures(write, experimentId, own);
  });

  // Views, and other events that tie a session to a user. Their products were not kept, so no board counts them.
  const activity = sql<Entry & { importId: number | null; views: number }>`
    select import_id as "importId", ${entries}, unnest(views) as views from format1_activity`;
  await writeBatches(ledger, trx, activity, ENTRIES_PER_BATCH, async (write, rows) => {
    const known = withIds(rows).filter(({ userId, sessionId }) => userId ?? sessionId);
    const standIns = await StandIns.load(write, known);
    const facts = known.map(
      (entry): NewFact => ({
        ...standIns.actorOf(entry, entry.atMs, entry.importId !== null),
        type: entry.views ? 'view' : 'cart',
        sku: '',
        productId: '',
        occurredAtMs: entry.atMs,
        day: ledger.calendar.dayOf(entry.atMs),
        cell: 0,
        importId: entry.importId ?? NO_IMPORT,
        route: undefined,
        state: STATE.admitted,
      }),
    );
    standIns.save();
    appendToJournal(write, facts);
  });
}
