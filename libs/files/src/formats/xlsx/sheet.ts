import { InputError } from '@bestboard/ranking';
import { inMebibytes, MAX_COLUMNS, MAX_ROW_BYTES } from '../../limits.ts';
import { dateOfSerial } from '../../values/serial-date.ts';
import type { TableRow } from '../rows.ts';
import type { XmlHandlers } from '../xml-scanner.ts';
import { RichText, type Workbook } from './workbook.ts';

const DAYS_FROM_1900_TO_1904 = 1462;

/** The column of a reference such as `AB12`, from 0. */
export function columnOf(reference: string): number {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A';
  return [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function cellValue(
  text: string,
  { t: type = 'n', s: styleIndex }: Record<string, string>,
  workbook: Workbook,
) {
  if (text === '') return '';
  if (type === 's') return workbook.sharedTexts[Number(text)] ?? '#REF!';
  if (type === 'b') return text === '1';
  if (type !== 'n') return text;

  const number = Number(text);
  if (!Number.isFinite(number)) return '#NUM!';
  const style = workbook.styles[Number(styleIndex ?? 0)] ?? 'plain';
  if (style === 'date') {
    return dateOfSerial(
      workbook.countsDaysFrom1904 && number >= 1 ? number + DAYS_FROM_1900_TO_1904 : number,
    );
  }
  if (style === 'percent') return `${(number * 100).toFixed(4)}%`;
  // A sheet keeps 15 digits and writes zeros for the rest, so a longer id is no longer what was typed.
  if (Math.abs(number) >= 1e15) return number.toExponential();
  return style !== 'plain' && /^\d+$/.test(text) ? text.padStart(style.digits, '0') : number;
}

/** Handlers for a sheet's XML that pass on each of its rows. */
export function sheetHandlers(workbook: Workbook, onRow: (row: TableRow) => void): XmlHandlers {
  const richText = new RichText();
  let row: TableRow = { line: 0, cells: [] };
  let rowCharacters = 0;
  let attributes: Record<string, string> = {};
  let column = -1;
  let stored: string | undefined;
  let hasFormula = false;

  const endCell = () => {
    // A formula that was never calculated must not pass for an empty cell.
    const uncalculated = hasFormula && !stored && attributes.t !== 'str';
    const value = uncalculated ? '#CALC!' : cellValue(stored ?? richText.take(), attributes, workbook);
    if (value === '') return;
    if (column >= MAX_COLUMNS) throw new InputError(`line ${row.line}: it has over ${MAX_COLUMNS} columns`);
    while (row.cells.length < column) row.cells.push('');
    row.cells[column] = value;
  };

  return {
    open(tag, tagAttributes) {
      const reference = tagAttributes.r;
      if (tag === 'row') {
        row = { line: Number(reference) || row.line + 1, cells: [] };
        rowCharacters = 0;
        column = -1;
      } else if (tag === 'c') {
        attributes = tagAttributes;
        column = reference ? columnOf(reference) : column + 1;
        stored = undefined;
        hasFormula = false;
      } else richText.open(tag);
    },
    close(tag, text) {
      if (tag === 'row') onRow(row);
      else if (tag === 'c') endCell();
      else if (tag === 'v') stored = text;
      else if (tag === 'f') hasFormula = true;
      else richText.close(tag, text);

      if (tag === 'v' || tag === 't') rowCharacters += text.length;
      if (rowCharacters > MAX_ROW_BYTES) {
        throw new InputError(`line ${row.line}: the row is over ${inMebibytes(MAX_ROW_BYTES)}`);
      }
    },
  };
}
