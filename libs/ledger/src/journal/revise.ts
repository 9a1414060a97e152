import { groupBy } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import { pack } from '../database/packed.ts';
import type { Write } from '../log/write.ts';
import { DERIVED_COLUMNS, type JournalRow, type PlacedFact } from './columns.ts';
import { readJournal } from './read.ts';

/** Stores the product and the state that these facts of one day now have. */
export async function reviseJournal({ trx, products }: Write, day: number, facts: readonly PlacedFact[]) {
  const byRow = groupBy(facts, (fact) => fact.rowId);
  const revised = (row: JournalRow, name: keyof typeof DERIVED_COLUMNS) => {
    const values = row.column(name);
    for (const fact of byRow.get(row.rowId) ?? []) values[fact.index] = DERIVED_COLUMNS[name](fact, products);
    return pack(values);
  };
  let rowCount = 0;
  const where = sql`row_id = ${anyOf(byRow.keys(), 'bigint')}`;
  for await (const rows of readJournal(trx, {
    firstDay: day,
    lastDay: day,
    columns: ['products', 'states'],
    where,
  })) {
    rowCount += rows.length;
    await sql`
      update journal set products = given.products, states = given.states
      from ${given(rows, {
        row_id: ['bigint', (row) => row.rowId],
        products: ['bytea', (row) => revised(row, 'products')],
        states: ['bytea', (row) => revised(row, 'states')],
      })}
      where day = ${day} and journal.row_id = given.row_id
    `.execute(trx);
  }
  if (rowCount < byRow.size) throw new Error('a part of the journal expired while it was counted again');
}
