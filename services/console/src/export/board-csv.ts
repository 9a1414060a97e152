import type { AdminEntry, BoardEntry } from '@bestboard/api';
import Papa from 'papaparse';

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';

/** Text that a spreadsheet would run or rewrite. Such a cell gets a leading apostrophe. */
const NOT_KEPT_AS_TEXT = new RegExp(
  [
    String.raw`^[\t\r\n]|^\s*[=+\-@＝＋－＠]`,
    // 007, 1E5, 3/4, 50% or a barcode. A plain number of up to 11 digits is shown as it was written.
    String.raw`^(?![1-9]\d{0,10}$)(?=\D*\d)[\d\s.,:/%()e+\-\p{Sc}년월일]+(?:[ap]m)?$`,
    String.raw`^(?=\D*\d)[\d\s./-]*${MONTH}[\d\s.,/-]*$`,
    '^(?:true|false)$',
  ].join('|'),
  'iu',
);

function rowOf(entry: BoardEntry | AdminEntry, currency: string) {
  const { rank, previousRank, productId, product } = entry;
  return {
    rank,
    previousRank,
    productId,
    name: product?.name,
    brand: product?.brand,
    price: product?.price,
    currency,
    categories: product?.categories.join(' | '),
    pinned: entry.pinned ? 'yes' : 'no',
    ...('score' in entry && { score: entry.score, ...entry.signals }),
  };
}

/** The byte order mark tells Excel that the file is UTF-8. */
export function boardCsv(entries: (BoardEntry | AdminEntry)[], currency: string): string {
  const rows = entries.map((entry) => rowOf(entry, currency));
  return `${Papa.BYTE_ORDER_MARK}${Papa.unparse(rows, { escapeFormulae: NOT_KEPT_AS_TEXT })}\r\n`;
}
