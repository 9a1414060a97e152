import { InputError } from '@bestboard/ranking';
import { CsvError, type Options, Parser } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { HEADER_SEARCH_ROWS, inMebibytes, MAX_COLUMNS, MAX_ROW_BYTES } from '../limits.ts';
import { splitPlainLines } from './plain-lines.ts';
import type { BadRow, Batches, TableRow } from './rows.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_END = /\r\n|\r|\n/;
/** What the parser leaves of `"text" ,` and of `="007"`, which exports write to keep leading zeros. */
const STILL_QUOTED = /^(?:="([^"]*)"|"([^"]*)"\s+)$/;

const DIALECT = {
  record_delimiter: ['\r\n', '\n', '\r'],
  ltrim: true,
  // Inch marks, as in 7" frame, are seldom escaped.
  relax_quotes: true,
  relax_column_count: true,
  max_record_size: MAX_ROW_BYTES,
  ignore_last_delimiters: MAX_COLUMNS + 1,
} satisfies Options;

/** The delimiter under which one of the first rows is the best header, and that header's width. */
function chooseDelimiter(head: string, scoreHeader: (cells: string[]) => number) {
  let best = { delimiter: ',', width: 1, score: 0 };
  for (const delimiter of DELIMITERS.filter((each) => each === ',' || head.includes(each))) {
    const rows = parseText(head, {
      ...DIALECT,
      delimiter,
      to: HEADER_SEARCH_ROWS,
      skip_records_with_empty_values: true,
      skip_records_with_error: true,
    });
    for (const cells of rows) {
      const score = scoreHeader(cells);
      if (score > best.score) best = { delimiter, width: cells.length, score };
    }
  }
  return best;
}

export async function* readCsv(
  text: AsyncIterable<string>,
  head: string,
  scoreHeader: (cells: string[]) => number,
): Batches<TableRow> {
  const { delimiter, width } = chooseDelimiter(head, scoreHeader);
  let rows: (TableRow | BadRow)[] = [];
  let line = 0;
  // The parser's own count, which takes a CRLF inside quotes for two lines.
  let parsedLines = 0;

  let hiddenFrom: number | undefined;

  const take = (cells: string[]) => {
    parsedLines = parser.info.lines;
    const row = { line, cells };
    for (const [index, cell] of cells.entries()) {
      if (cell.includes('\n') || cell.includes('\r')) {
        // The parser keeps the opening quote of a cell that some later row's quote happened to close.
        if (cell.startsWith('"') && cell.includes(delimiter)) hiddenFrom ??= row.line;
        line += cell.split(LINE_END).length - 1;
      } else if (cell.includes('"')) cells[index] = cell.replace(STILL_QUOTED, '$1$2');
    }
    line += 1;
    rows.push(row);
  };
  // Its own hook, `on_record`, describes the parser's whole state for each row, which is slow.
  const parser = new (class extends Parser {
    override push(cells: string[] | null): boolean {
      if (cells === null) return super.push(null);
      take(cells);
      return true;
    }
  })({ ...DIALECT, delimiter });
  const failure = new Promise<Error | undefined>((resolve) => {
    parser.on('error', resolve).on('end', resolve).resume();
  });

  // The parser builds a costly error for each row that is not as wide as the first, which may be a title.
  let blankRow = `${delimiter.repeat(width - 1)}\n`;
  for await (const piece of splitPlainLines(text, delimiter)) {
    if (typeof piece !== 'string') {
      yield piece.map((cells) => ({ line: ++line, cells }));
      continue;
    }
    if (await new Promise((resolve) => parser.write(blankRow + piece, resolve))) break;
    blankRow = '';
    if (hiddenFrom !== undefined) break;
    yield rows;
    rows = [];
  }
  parser.end();

  const error = await failure;
  if (hiddenFrom !== undefined) throw unclosedQuote(hiddenFrom);
  if (error instanceof CsvError && error.code === 'CSV_QUOTE_NOT_CLOSED') {
    if (parser.info.lines > parsedLines + 1) throw unclosedQuote(line);
    rows.push({ line, problem: 'the row is cut short inside quotes' });
  } else if (error instanceof CsvError && error.code === 'CSV_MAX_RECORD_SIZE') {
    throw new InputError(
      `line ${line}: the row is over ${inMebibytes(MAX_ROW_BYTES)}. Is a quote left open?`,
    );
  } else if (error instanceof CsvError)
    throw new InputError(`line ${line}: it is not valid CSV (${error.code})`);
  else if (error) throw error;
  yield rows;
}

function unclosedQuote(line: number): InputError {
  return new InputError(`line ${line}: a quote is opened and not closed, which hides the rows after it`);
}
