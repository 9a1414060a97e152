import { InputError } from '@bestboard/ranking';
import { MAX_COLUMNS, MAX_MERGED_RANGES } from '../../limits.ts';
import type { TableRow } from '../rows.ts';
import { columnOf } from './sheet.ts';

const MERGED_RANGE = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']/g;
const MAX_TAG_CHARACTERS = 200;

/** Cells of one column that are merged over several rows. */
interface Range {
  column: number;
  firstLine: number;
  lastLine: number;
}

/** A sheet lists them after its rows, so they take a pass of their own. Parsing it twice would double the time. */
export async function findMergedRanges(sheet: AsyncIterable<string>): Promise<Range[]> {
  const ranges: Range[] = [];
  let unfinished = '';
  for await (const chunk of sheet) {
    const text = unfinished + chunk;
    const end = Math.max(text.lastIndexOf('>') + 1, text.length - MAX_TAG_CHARACTERS);
    unfinished = text.slice(end);
    if (!text.includes('mergeCell')) continue;
    for (const [, letters = '', first, last] of text.slice(0, end).matchAll(MERGED_RANGE)) {
      const range = { column: columnOf(letters), firstLine: Number(first), lastLine: Number(last) };
      if (range.lastLine > range.firstLine && range.column < MAX_COLUMNS) ranges.push(range);
    }
    if (ranges.length > MAX_MERGED_RANGES) {
      throw new InputError(`the sheet has over ${MAX_MERGED_RANGES} merged ranges`);
    }
  }
  return ranges;
}

/** Gives each row, taken in order, the values of the merged cells that reach into it from above. */
export function createMergedCellFiller(ranges: Range[]): (row: TableRow) => TableRow {
  const waiting = ranges.sort((a, b) => b.firstLine - a.firstLine);
  const openByColumn = new Map<number, { lastLine: number; value: TableRow['cells'][number] }>();

  return (row) => {
    const { line, cells } = row;
    for (let next = waiting.at(-1); next && next.firstLine <= line; next = waiting.at(-1)) {
      const value = next.firstLine === line ? cells[next.column] : undefined;
      if (value !== undefined) openByColumn.set(next.column, { lastLine: next.lastLine, value });
      waiting.pop();
    }
    // A row with nothing of its own is the lower half of a tall one.
    if (cells.length === 0) return row;
    for (const [column, { lastLine, value }] of openByColumn) {
      if (lastLine < line) openByColumn.delete(column);
      else {
        while (cells.length < column) cells.push('');
        cells[column] = value;
      }
    }
    return row;
  };
}
