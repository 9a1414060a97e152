import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../../database/tables.ts';
import type { Ledger } from '../../ledger.ts';
import { readHead } from '../../log/read.ts';
import { type Write, writeIn } from '../../log/write.ts';
import { foldLogIn } from '../../totals/fold.ts';

/** Gives a query's rows to `work` in batches, each as a write whose changes go straight into the totals. */
export async function writeBatches<Row>(
  ledger: Ledger,
  trx: Db,
  query: RawBuilder<Row>,
  batchSize: number,
  work: (write: Write, rows: Row[]) => Promise<unknown>,
): Promise<void> {
  // A writer turns these off, and whole tables are read here.
  await sql`set local enable_seqscan = on; set local enable_hashjoin = on; set local enable_mergejoin = on`.execute(
    trx,
  );
  await sql`declare set_aside no scroll cursor for ${query}`.execute(trx);
  for (;;) {
    const { rows } = await sql<Row>`fetch ${sql.lit(batchSize)} from set_aside`.execute(trx);
    if (rows.length === 0) break;
    await writeIn(ledger, trx, (write) => work(write, rows));
    await foldLogIn(ledger, trx, (await readHead(trx)).seq);
    await sql`delete from log`.execute(trx);
  }
  await sql`close set_aside`.execute(trx);
}
