import { InputError, quote } from '@bestboard/ranking';

const SPREADSHEET_ERROR = /^#(?:REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|##+)$/;
/** What scripts and failed look-ups leave of a missing id. As ids they would make all guests one shopper. */
const NOT_AVAILABLE = new Set(['#N/A', 'N/A', 'n/a', 'NaN', 'nan', 'None']);
const YES =
  /^(?:true|t|yes|y|1|1\.0|✓|ja|wahr|oui|vrai|si|sí|예|네|returned|refunded|cancell?ed|sold ?out|hidden|반품|취소|품절)$/i;
const NO = /^(?:false|f|no|n|0|0\.0|-|nein|falsch|non|faux|아니오|아니요|not returned)$/i;

export function unreadable(cell: unknown, expected: string): InputError {
  return new InputError(`${cell instanceof Date ? 'a date' : quote(cell)} is not ${expected}`);
}

export function readText(cell: unknown): string | undefined {
  if (typeof cell === 'number') return String(cell);
  if (typeof cell !== 'string' || SPREADSHEET_ERROR.test(cell)) throw unreadable(cell, 'text');
  return cell === '#N/A' ? undefined : cell;
}

/** A word from a small set, such as a type or a gender. Whoever knows the set judges it. */
export function readKeyword(cell: unknown): unknown {
  return typeof cell === 'string' ? cell.normalize('NFKC').replace(/\.$/, '') : cell;
}

export function readIdCell(cell: unknown): string | undefined {
  if (typeof cell === 'number') {
    if (Number.isSafeInteger(cell)) return String(cell);
    throw new InputError(`${cell} is not whole, or too large to be exact as a number. Export ids as text`);
  }
  if (typeof cell !== 'string' || SPREADSHEET_ERROR.test(cell)) throw unreadable(cell, 'an id');
  if (NOT_AVAILABLE.has(cell)) return undefined;
  if (/^\d(?:[.,]\d+)?e\+\d+$/i.test(cell)) {
    throw new InputError(`${quote(cell)} is an id whose digits a spreadsheet has lost. Export ids as text`);
  }
  // Three zeros could be a thousands group.
  return /^(\d+)[.,]00?$/.exec(cell)?.[1] ?? cell;
}

export const isYes = (cell: unknown) => YES.test(String(readKeyword(cell)));
export const isNo = (cell: unknown) => NO.test(String(readKeyword(cell)));

/** Databases write "never" as the first or the last day that they have. */
const NEVER = /^(?:0001|1900|1970)-01-01|^9999-12-31/;
const NOTHING =
  /^(?:[-0:./ ]*|#?n\/?a|na[nt]|none|not applicable|no (?:return|refund|reason)s?|없음|해당 ?없음)$/i;

/** A yes, a time or a reason, as opposed to a no or a placeholder. */
export const isMarked = (cell: unknown) =>
  cell !== undefined && !isNo(cell) && !NOTHING.test(String(cell)) && !NEVER.test(String(cell));

export const readMark = (cell: unknown) => (/^[xo]$/i.test(String(cell)) ? readFlag(cell) : isMarked(cell));

export function readFlag(cell: unknown): boolean {
  if (typeof cell !== 'object') {
    // Korean sheets mark yes with O and no with X, and others mark yes with X.
    if (/^[xo]$/i.test(String(readKeyword(cell))))
      throw new InputError(`${quote(cell)} means yes to some and no to others. Write yes or no`);
    if (isYes(cell)) return true;
    if (isNo(cell)) return false;
  }
  throw unreadable(cell, 'yes or no');
}

/** A list as JSON has it, also inside a cell, or text with separators. */
export function readList(cell: unknown, separator: RegExp | undefined): unknown[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== 'string') return [cell];
  if (/^\[\s*(?:["'\]]|\d+\s*[,\]])/.test(cell)) {
    try {
      return JSON.parse(cell);
    } catch {
      throw unreadable(cell, 'a JSON list');
    }
  }
  return (separator ? cell.split(separator) : [cell]).map((member) => member.trim()).filter(Boolean);
}

export function readIds(cell: unknown): string[] {
  return readList(cell, /[|;,]/).flatMap((member) => readIdCell(member) ?? []);
}
