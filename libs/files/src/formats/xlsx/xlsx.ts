import { InputError, quote } from '@bestboard/ranking';
import yauzl from 'yauzl';
import { maxUnpackedBytes } from '../../limits.ts';
import type { Batches, TableRow } from '../rows.ts';
import { scanXml } from '../xml-scanner.ts';
import { Archive } from './archive.ts';
import { createMergedCellFiller, findMergedRanges } from './merged-cells.ts';
import { sheetHandlers } from './sheet.ts';
import { readWorkbook } from './workbook.ts';

export interface XlsxOptions {
  sheet: string | undefined;
  sizeBytes: number;
  onProgress(bytesRead: number): void;
  onNote(note: string): void;
  /** Told which sheet is read. */
  onSheet(name: string): void;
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
    options.onSheet(workbook.sheet.name);
    if (options.sheet === undefined && workbook.otherSheets.length > 0) {
      const others = workbook.otherSheets.slice(0, 20).map(quote).join(', ');
      options.onNote(
        `Only the sheet ${quote(workbook.sheet.name)} is read. --sheet chooses another: ${others}`,
      );
    }

    const openSheet = () => archive.open(workbook.sheet.part, maxUnpackedBytes(options.sizeBytes));
    const fillMergedCells = createMergedCellFiller(await findMergedRanges(await openSheet()));
    const rows: TableRow[] = [];
    const handlers = sheetHandlers(workbook, (row) => rows.push(fillMergedCells(row)));
    const sheetBytes = archive.sizeOf(workbook.sheet.part);
    for await (const characters of scanXml(await openSheet(), handlers)) {
      options.onProgress(Math.round((characters / sheetBytes) * options.sizeBytes));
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
