import { InputError, quote } from '@bestboard/ranking';
import yauzl from 'yauzl';
import { maxUnpackedBytes } from '../../limits.ts';
import type { Batches, TableRow } from '../rows.ts';
import { Archive } from './archive.ts';
import { sheetHandlers } from './sheet.ts';
import { readWorkbook } from './workbook.ts';

export interface XlsxOptions {
  sheet: string | undefined;
  sizeBytes: number;
  onProgress(bytesRead: number): void;
  onNote(note: string): void;
}

/** Streams one sheet of the workbook at a path or in memory. */
export async function* readXlsx(source: string | Buffer, options: XlsxOptions): Batches<TableRow> {
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await (typeof source === 'string'
      ? yauzl.openPromise(source, { autoClose: false })
      : yauzl.fromBufferPromise(source));
    const archive = await Archive.of(zip);
    const workbook = await readWorkbook(archive, options.sheet);
    if (options.sheet === undefined && workbook.otherSheets.length > 0) {
      const others = workbook.otherSheets.slice(0, 20).map(quote).join(', ');
      options.onNote(
        `Only the sheet ${quote(workbook.sheet.name)} is read. --sheet chooses another: ${others}`,
      );
    }

    const rows: TableRow[] = [];
    const handlers = sheetHandlers(workbook, (row) => rows.push(row));
    for await (const share of archive.scan(
      workbook.sheet.part,
      maxUnpackedBytes(options.sizeBytes),
      handlers,
    )) {
      options.onProgress(Math.round(share * options.sizeBytes));
      yield rows.splice(0);
    }
  } catch (error) {
    // The zip and XML readers both throw plain errors.
    if (error instanceof InputError || !(error instanceof Error)) throw error;
    throw new InputError(`the workbook is damaged or cut short (${error.message})`);
  } finally {
    zip?.close();
  }
}
