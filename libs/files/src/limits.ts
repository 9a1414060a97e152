const MEBIBYTE = 1024 * 1024;

/** One row of a table or one JSON record. */
export const MAX_ROW_BYTES = MEBIBYTE;
export const MAX_COLUMNS = 1000;
export const MAX_JSON_DEPTH = 32;
export const MAX_XML_DEPTH = 64;
export const MAX_MERGED_RANGES = 5_000_000;
/** A file's first records, which tell what kind of export it is and what its columns hold. */
export const SAMPLE_RECORDS = 200;
/** Titles and notes may precede the header, which must be among this many first rows that hold anything. */
export const HEADER_SEARCH_ROWS = 30;
/** What cannot be streamed: a workbook's shared texts and styles, or a gzipped workbook. */
export const MAX_BUFFERED_BYTES = 128 * MEBIBYTE;

/** Real exports shrink 5 to 30 times, so this stops only what was built to exhaust a reader. */
export function maxUnpackedBytes(packedBytes: number): number {
  return Math.max(256 * MEBIBYTE, 200 * packedBytes);
}

export function inMebibytes(bytes: number): string {
  return `${Math.round(bytes / MEBIBYTE)} MiB`;
}
