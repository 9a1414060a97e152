import { inChunks } from '@bestboard/ranking';
import { CompiledQuery } from 'kysely';
import type { Db } from './tables.ts';

/** PostgreSQL stores one chunk while this process spells out the next. */
const ROWS_PER_CHUNK = 200;

const SPECIAL = /[\\\t\n\r]/g;
const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** In the text format of COPY, as are the two below. */
export const COPY_NULL = '\\N';
export const copyText = (text: string) => text.replace(SPECIAL, (special) => ESCAPES[special] ?? special);
export const copyJson = (json: string) => json.replaceAll('\\', '\\\\');

/** Takes the place of a query's parameters, since Kysely knows no COPY. */
export class CopyInput {
  constructor(readonly chunks: Iterable<string>) {}
}

/** Inserts rows. `lineOf` gives a row's columns in the table's order, with tabs between them and a line end. */
export async function copyInto<Row>(
  trx: Db,
  table: string,
  rows: readonly Row[],
  lineOf: (row: Row) => string,
) {
  if (rows.length === 0) return;
  function* chunks() {
    for (const chunk of inChunks(rows, ROWS_PER_CHUNK)) yield chunk.map(lineOf).join('');
  }
  await trx.executeQuery(CompiledQuery.raw(table, [new CopyInput(chunks())]));
}
