import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import { type Column, JournalRow, type StoredRow } from './columns.ts';

/** Local days, both ends included. */
export interface Days {
  firstDay: number;
  lastDay: number;
}

export interface JournalQuery extends Days {
  columns: readonly Column[];
  /** On the first day, leaves out the rows before this one. */
  fromRowId?: number;
  where?: RawBuilder<unknown> | undefined;
}

/** At most 100,000 facts, so that no page holds up the process for long. */
const ROWS_PER_PAGE = 50;

/** The rows of some days in their order of arrival, a page at a time. No snapshot is held between pages. */
export async function* readJournal(db: Db, query: JournalQuery): AsyncGenerator<JournalRow[]> {
  const { firstDay, lastDay, columns, fromRowId = 0, where = sql`true` } = query;
  const readPage = async (day: number, rowId: number) => {
    const { rows } = await sql<StoredRow>`
      select day, row_id, import_id, behind, fact_count, ${sql.join(columns.map((column) => sql.id(column)))}
      from journal where (day, row_id) >= (${day}, ${rowId}) and day <= ${lastDay} and ${where}
      order by day, row_id limit ${ROWS_PER_PAGE}
    `.execute(db);
    return rows.map((row) => new JournalRow(row));
  };
  for (let page = await readPage(firstDay, fromRowId); page.length > 0; ) {
    yield page;
    const last = page[ROWS_PER_PAGE - 1];
    page = last ? await readPage(last.day, last.rowId + 1) : [];
  }
}

/** The days that have such rows, the latest first. */
export async function listJournalDays(
  db: Db,
  { firstDay, lastDay }: Days,
  where: RawBuilder<unknown> = sql`true`,
) {
  const { rows } = await sql<{ day: number }>`
    select distinct day from journal where day between ${firstDay} and ${lastDay} and ${where} order by day desc
  `.execute(db);
  return rows.map((row) => row.day);
}
