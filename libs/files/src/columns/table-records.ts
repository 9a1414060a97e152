import { peek } from '../formats/peek.ts';
import type { BadRow, Batches, TableRow } from '../formats/rows.ts';
import { HEADER_SEARCH_ROWS, SAMPLE_RECORDS } from '../limits.ts';
import { checkColumns } from './advice.ts';
import { findHeader, namesOf } from './header.ts';
import type { Layout } from './layout.ts';
import type { RawRecord } from './raw-record.ts';

export const TOTALS = /^(?:(?:grand |sub)?totals?|summe|합계|총계|合計):?$/i;

const isBlank = (cell: unknown) => typeof cell === 'string' && cell.trim() === '';

async function* withoutEmptyRows(batches: Batches<TableRow>): AsyncGenerator<(TableRow | BadRow)[]> {
  for await (const rows of batches) {
    const filled = rows.filter((row) => 'problem' in row || !row.cells.every(isBlank));
    if (filled.length > 0) yield filled;
  }
}

/** A row with fewer or more cells than its header has its values under the wrong names, or lacks some. */
function createWidthCheck(names: readonly string[]): (row: TableRow) => string | undefined {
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

function createRowReader(names: readonly string[], layout: Layout, hasWidth: boolean) {
  const checkWidth = createWidthCheck(names);
  const pickValues = layout.tablePicker(names);
  const startsWithText = [...layout.used].some(
    ([field, [column]]) => column === names[0] && layout.matcher.fields[field]?.type === 'text',
  );

  return (row: TableRow | BadRow): (RawRecord | BadRow)[] => {
    if ('problem' in row) return [row];
    const { line, cells } = row;
    if (isHeaderAgain(row, names)) return [];
    if (!startsWithText && TOTALS.test(String(cells[0]))) return [{ line, problem: 'the row holds totals' }];
    const problem = hasWidth && checkWidth(row);
    return [problem ? { line, problem } : { line, values: pickValues(cells) }];
  };
}

/** Exports that were joined end to end repeat their header. */
function isHeaderAgain({ cells }: TableRow, names: readonly string[]): boolean {
  return names.every((name, index) => name === String(cells[index] ?? '').trim());
}

/** The rows below a table's header. A workbook leaves empty cells out, so only text has a width to check. */
export async function* tableRecords(
  table: { format: 'csv' | 'xlsx'; batches: Batches<TableRow> },
  layout: Layout,
  required: readonly string[],
  givenNames: readonly string[] | undefined,
): Batches<RawRecord> {
  const filled = withoutEmptyRows(table.batches);
  try {
    const { head, all } = await peek(filled, (read) => read.flat().length >= SAMPLE_RECORDS);
    const firstRows = head
      .flat()
      .slice(0, SAMPLE_RECORDS)
      .filter((row) => 'cells' in row);
    const header = givenNames
      ? { line: 0, cells: [...givenNames] }
      : findHeader(firstRows.slice(0, HEADER_SEARCH_ROWS), layout.matcher);
    const names = namesOf(header);
    layout.addToSample(names);
    for (const row of firstRows) {
      if (row.line > header.line && !isHeaderAgain(row, names)) layout.addToSample(names, row.cells);
    }
    layout.recognise();
    const readRow = createRowReader(names, layout, table.format === 'csv');
    checkColumns(layout, required);

    for await (const rows of all) yield rows.filter(({ line }) => line > header.line).flatMap(readRow);
  } finally {
    await filled.return(undefined);
  }
}
