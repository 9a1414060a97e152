import { InputError, quote } from '@bestboard/ranking';
import { recognise } from '../exports/recognise.ts';
import type { TableRow } from '../formats/rows.ts';
import { MAX_COLUMNS } from '../limits.ts';
import { usualType } from '../meaning/event-types.ts';
import { usualOrderStatus } from '../meaning/order-statuses.ts';
import { isNumber, isTime, most } from './cell-tests.ts';
import { flagText } from './column-names.ts';
import type { ColumnMatcher } from './matcher.ts';
import { filled } from './raw-record.ts';

const MAX_SHOWN_CELLS = 12;
const UNKNOWN_COLUMN = 'FIELD';

export const namesOf = (row: TableRow) => row.cells.map((cell) => String(cell).trim());

/** Known names count most. Words, then width, decide between rows with none, so that an error can list the right one. */
export function scoreHeader(names: readonly string[], matcher: ColumnMatcher): number {
  const words = names.filter((name) => /^\D*\p{L}\D*$/u.test(name.slice(0, 100))).length;
  const looks = words + names.length / (MAX_COLUMNS + 2);
  return matcher.match(names, undefined, recognise(names)).size + looks / (looks + 1);
}

/** A guess at `--columns`. Only their order tells ids apart, and logs mostly have the shopper before the product. */
function guessColumns(rows: TableRow[], { fields }: ColumnMatcher): string[] {
  const ids = ['userId', 'productId'].filter((field) => field in fields);
  const columns = (rows[0]?.cells ?? []).map((_, index) =>
    rows.flatMap(({ cells }) => filled(cells[index]) ?? []),
  );
  const isEventFile = 'occurredAt' in fields;
  // Ids of five digits pass for a spreadsheet's dates, and longer ones for seconds since 1970.
  const time = isEventFile
    ? columns.findLastIndex(most((cell) => isTime(cell) && !/^\d{1,9}$/.test(String(cell))))
    : -1;
  const type = isEventFile ? columns.findIndex(most(usualType)) : -1;
  const status = isEventFile ? columns.findIndex(most(usualOrderStatus)) : -1;
  // With no types it is no log, and nothing tells an id from a quantity or a price.
  const isUnclear = isEventFile && type < 0 && columns.length > ids.length + 1;
  return columns.map((_, index) => {
    if (index === time) return 'occurredAt';
    if (index === type) return 'type';
    if (index === status) return 'status';
    return isUnclear ? UNKNOWN_COLUMN : (ids.shift() ?? '');
  });
}

/** Names are not times, nor numbers other than years, and a `--map` to such a "name" would lose the row that holds it. */
function holdsValues(row: TableRow, matcher: ColumnMatcher): boolean {
  const names = namesOf(row);
  const isValue = (cell: unknown) => (isNumber(cell) && !/^20\d\d$/.test(String(cell))) || isTime(cell);
  const namesAField = [...matcher.match(names, undefined, recognise(names)).values()].some(
    ({ foundBy }) => foundBy !== 'flag',
  );
  return !namesAField && row.cells.some(isValue);
}

export function findHeader(candidates: TableRow[], matcher: ColumnMatcher): TableRow {
  const scores = candidates.map((row) => scoreHeader(namesOf(row), matcher));
  // Among rows with the same known names the first wins, since the others may be data.
  const best = Math.max(...scores);
  const header = candidates[scores.findIndex((score) => score >= (best >= 2 ? Math.floor(best) : best))];
  if (!header) throw new InputError('the file is empty');
  if (header.cells.length > MAX_COLUMNS) throw new InputError(`it has over ${MAX_COLUMNS} columns`);
  if (!holdsValues(header, matcher)) return header;

  const rows = candidates.filter(({ cells }) => cells.length === header.cells.length);
  const first = rows[0] ?? header;
  const shown = first.cells
    .slice(0, MAX_SHOWN_CELLS)
    .map((cell) => quote(cell instanceof Date ? cell.toJSON() : cell));
  const guess = guessColumns(rows, matcher);
  const task = guess.includes(UNKNOWN_COLUMN)
    ? `Put productId, orderId, userId, quantity, unitPrice or another field for each ${UNKNOWN_COLUMN}`
    : 'Check which id is which in this guess';
  throw new InputError(
    `it has no header row: line ${first.line} holds ${shown.join(', ')}. Name its columns in their order, ` +
      `with no name for those to skip. ${task}. Try: ${flagText('--columns', guess.join(','))}`,
  );
}
