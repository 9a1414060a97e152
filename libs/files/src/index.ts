export type { FileKind } from './columns/fields.ts';
export { readAsFirstRelease } from './first-release.ts';
export { describePlace } from './formats/rows.ts';
export { type FileRecord, itemsOf } from './meaning/file-record.ts';
export * from './read-files.ts';
export { DATE_ORDERS } from './values/dates.ts';
export { DECIMAL_MARKS } from './values/numbers.ts';
export type { ReadValues } from './values/value-reader.ts';
