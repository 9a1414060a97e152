import { sql } from 'kysely';
import type { Db } from '../../database/tables.ts';
import type { Ledger } from '../../ledger.ts';
import { carryExperiments } from './experiments.ts';
import { carryImportedSums, carryVotes } from './facts.ts';
import { carryOrders } from './orders.ts';
import { carryTotals } from './totals.ts';

const SET_ASIDE = [
  'log',
  'totals',
  'votes',
  'order_lines',
  'cancels',
  'imported_changes',
  'exposures',
  'activity',
];

/**
 * Converts what migration 004 set aside, in the transaction of the migrations. It runs after the last of them, and
 * writes through today's code, so it gives today's format whatever has changed since.
 */
export async function carryOverFormat1(trx: Db, openLedger: () => Promise<Ledger>): Promise<void> {
  const { rows } = await sql<{ is_due: boolean; has_shop: boolean }>`
    select to_regclass('format1_totals') is not null as is_due, exists (select from shop) as has_shop
  `.execute(trx);
  if (!rows[0]?.is_due) return;
  if (rows[0].has_shop) {
    const ledger = await openLedger();
    const hasEvents = sql`exists (select from event_ids) or exists (select from format1_totals)`;
    await sql`
      update shop set upgraded_at_ms = ${ledger.clock()}, journal_from_ms = ${ledger.clock()} where ${hasEvents}
    `.execute(trx);
    await carryTotals(ledger, trx);
    await carryOrders(ledger, trx);
    await carryVotes(ledger, trx);
    await carryImportedSums(ledger, trx);
    await carryExperiments(ledger, trx);
    // A gap in the log, and a new generation, have rankers make Redis again from the new totals.
    await sql`
      delete from log; update ledger_head set seq = seq + 1; update totals_head set folded_seq = (select seq from ledger_head);
      update shop set generation = generation + 1
    `.execute(trx);
  }
  await sql`drop table ${sql.join(SET_ASIDE.map((name) => sql.table(`format1_${name}`)))}`.execute(trx);
}
