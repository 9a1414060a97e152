import { InputError } from '@bestboard/ranking';
import { peek } from '../formats/peek.ts';
import type { BadRow, Batches, TableRow } from '../formats/rows.ts';
import { HEADER_SEARCH_ROWS, MAX_COLUMNS } from '../limits.ts';
import type { Fields } from './fields.ts';
import type { Layout } from './layout.ts';
import type { ColumnMatcher, Columns } from './matcher.ts';
import { createValuePicker, type RawRecord } from './raw-record.ts';

const TOTALS = /^(?:(?:grand |sub)?totals?|summe|합계|총계|合計):?$/i;

const isBlank = (cell: unknown) => typeof cell === 'string' && cell.trim() === '';
const namesOf = (row: TableRow) => row.cells.map((cell) => String(cell).trim());

async function* withoutEmptyRows(batches: Batches<TableRow>): AsyncGenerator<(TableRow | BadRow)[]> {
  for await (const rows of batches) {
    const filled = rows.filter((row) => 'problem' in row || !row.cells.every(isBlank));
    if (filled.length > 0) yield filled;
  }
}

function findHeader(rows: (TableRow | BadRow)[], matcher: ColumnMatcher): TableRow {
  const candidates = rows.slice(0, HEADER_SEARCH_ROWS).filter((row) => 'cells' in row);
  const scores = candidates.map((row) => matcher.scoreHeader(namesOf(row)));
  // Among rows with the same known names the first wins, since the others may be data.
  const best = Math.max(...scores);
  const header = candidates[scores.findIndex((score) => score >= (best >= 2 ? Math.floor(best) : best))];
  if (!header) throw new InputError('the file is empty');
  if (header.cells.length > MAX_COLUMNS) throw new InputError(`it has over ${MAX_COLUMNS} columns`);
  return header;
}

/** A row with fewer or more cells than its header has its values under the wrong names, or lacks some. */
function createWidthCheck(names: string[]): (row: TableRow) => string | undefined {
  const namedWidth = names.findLastIndex(Boolean) + 1;
  let firstWidth: number | undefined;
  return ({ cells }) => {
    firstWidth ??= cells.length;
    if (cells.length < namedWidth)
      return `the row is cut short: it has ${cells.length} of ${namedWidth} columns`;
    // Some exports end every row but the header with a separator.
    if (
      cells.length <= names.length ||
      (cells.length === firstWidth && cells.slice(names.length).every(isBlank))
    ) {
      return undefined;
    }
    return `the row has ${cells.length} columns and the header ${names.length}: a separator in a value needs quotes`;
  };
}

function createRowReader(names: string[], columns: Columns, fields: Fields, hasWidth: boolean) {
  const checkWidth = createWidthCheck(names);
  const pickValues = createValuePicker(names, columns);
  const startsWithText = [...columns].some(([field, index]) => index === 0 && fields[field]?.type === 'text');

  return (row: TableRow | BadRow): (RawRecord | BadRow)[] => {
    if ('problem' in row) return [row];
    const { line, cells } = row;
    // Exports that were joined end to end repeat their header.
    if (names.every((name, index) => name === String(cells[index] ?? '').trim())) return [];
    if (!startsWithText && TOTALS.test(String(cells[0]))) return [{ line, problem: 'the row holds totals' }];
    const problem = hasWidth && checkWidth(row);
    return [problem ? { line, problem } : { line, values: pickValues(cells) }];
  };
}

/** The rows below a table's header. A workbook leaves empty cells out, so only text has a width to check. */
export async function* tableRecords(
  table: { format: 'csv' | 'xlsx'; batches: Batches<TableRow> },
  matcher: ColumnMatcher,
  layout: Layout,
  required: readonly string[],
): Batches<RawRecord> {
  const filled = withoutEmptyRows(table.batches);
  try {
    const { head, all } = await peek(filled, (read) => read.flat().length >= HEADER_SEARCH_ROWS);
    const header = findHeader(head.flat(), matcher);
    const names = namesOf(header);
    const columns = matcher.match(names);
    // Only JSON holds a list of items. In a table the name means their count.
    columns.delete('items');
    matcher.checkDistinct(names, columns);
    layout.add(names, columns);
    layout.check(required);

    const readRow = createRowReader(names, columns, matcher.fields, table.format === 'csv');
    for await (const rows of all) yield rows.filter(({ line }) => line > header.line).flatMap(readRow);
  } finally {
    await filled.return(undefined);
  }
}
