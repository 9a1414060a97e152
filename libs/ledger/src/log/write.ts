import { Changes, PIPELINE_SIGNALS, type Slice } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';

/** The one transaction that may change what boards show. */
export interface Write {
  trx: Db;
  /** The number that its log entry will have. */
  seq: number;
  changes: Changes;
  /** How many events it accepted. */
  eventCount: number;
  /** Set it to have servers read the products, categories and pins again. */
  changesCatalogue: boolean;
}

/**
 * Readers take the log in ranges of so many changes. A slice costs them as much as this many, and late events or
 * tiny batches make a slice of each change: uncounted, one range could stall a ranker until it lost its lease.
 */
const CHANGES_PER_SLICE = 20;

async function appendEntry({ trx, seq, changes, eventCount, changesCatalogue }: Write): Promise<void> {
  const slices = changes.slices();
  if (slices.length === 0 && !changesCatalogue) return;
  const isSales = (slice: Slice) => PIPELINE_SIGNALS.SALES.includes(slice.signal);
  const engagement = JSON.stringify(slices.filter((slice) => !isSales(slice)));
  const changeCount = slices.reduce(
    (count, slice) => count + CHANGES_PER_SLICE + slice.amounts.length / 2,
    0,
  );
  await sql`
    with entry as (
      insert into log (seq, engagement, sales, change_count, event_count)
      values (${seq}, ${engagement}, ${JSON.stringify(slices.filter(isSales))}, ${changeCount}, ${eventCount})
    )
    update log_head set seq = ${seq}, catalogue_seq = case when ${changesCatalogue} then ${seq} else catalogue_seq end
  `.execute(trx);
}

/**
 * Runs `work` while no other writer does, and commits its rows together with its log entry.
 * One writer at a time means no deadlocks, and an order and its cancel cannot miss each other.
 */
export function write<Result>(ledger: Ledger, work: (write: Write) => Promise<Result>): Promise<Result> {
  return ledger.db
    .transaction()
    .setIsolationLevel('read committed')
    .execute(async (trx) => {
      await setUpWriter(trx);
      const head = await trx.selectFrom('log_head').select('seq').forUpdate().executeTakeFirstOrThrow();
      const current: Write = {
        trx,
        seq: head.seq + 1,
        changes: new Changes(),
        eventCount: 0,
        changesCatalogue: false,
      };
      const result = await work(current);
      await appendEntry(current);
      return result;
    });
}
