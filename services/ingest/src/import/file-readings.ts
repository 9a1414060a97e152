import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { FileOptions, FileReport } from '@bestboard/files';
import { type FileReading, type Ledger, readingsOf, type StagedRow } from '@bestboard/ledger';
import { getOrAdd, InputError } from '@bestboard/ranking';
import type { EventRow } from './event-rows.ts';

/** These have no part in what a row is known by. */
const OTHER_FIELDS =
  /^(?:name|brand|currency|returned|cancelledAt|cancelMark|paid|updatedAt)$|category|status/i;

async function contentOf({ path, sheet }: FileReport): Promise<string> {
  const content = createHash('sha256').update(JSON.stringify(sheet));
  for await (const chunk of createReadStream(path)) content.update(chunk);
  return content.digest('base64url');
}

/** A second import neither takes a view back nor brings a cancelled order back. */
function checkMeanings({ path, meanings }: FileReport, earlier: FileReading & { importId: number }): void {
  const changed = Object.entries(earlier.meanings ?? {}).find(
    ([word, meaning]) => meanings[word] !== meaning,
  );
  if (!changed) return;
  throw new InputError(
    `${path}: import ${earlier.importId} read this same file with the ${changed[0]} as ${changed[1]}, and that would stand. First run: bestboard import undo ${earlier.importId}`,
  );
}

/** A row with no id is known by its values, so the same file read another way would count all over again. */
export class FileReadings {
  readonly #rowsByFile = new Map<number, FileReading['rowsByType']>();

  add({ origin, group, key, payload: { event } }: StagedRow<EventRow>): void {
    const rowsByType = getOrAdd(this.#rowsByFile, origin.file, (): FileReading['rowsByType'] => ({}));
    rowsByType[event.type] = ((rowsByType[event.type] ?? 0) + crc32(group ?? key)) >>> 0;
  }

  /** Throws if an import that still stands made other rows of one of the files. */
  async check(ledger: Ledger, reports: FileReport[], options: FileOptions): Promise<FileReading[]> {
    const { type, columns, dateOrder, decimalMark, encoding } = options;
    const readings: FileReading[] = [];
    for (const [file, report] of reports.entries()) {
      const content = await contentOf(report);
      const identifying = Object.entries(report.columns).filter(([field]) => !OTHER_FIELDS.test(field));
      const terms = hash(
        'sha256',
        JSON.stringify([identifying, type, columns, dateOrder, decimalMark, encoding]),
        'base64url',
      );
      const rowsByType = this.#rowsByFile.get(file) ?? {};
      // On the same terms, rows differ only where some that were rejected are now understood.
      const earlierReadings = await readingsOf(ledger, content);
      for (const earlier of earlierReadings) checkMeanings(report, earlier);
      const other = earlierReadings.find(
        (earlier) =>
          earlier.terms !== terms &&
          Object.entries(rowsByType).some(([each, rows]) => (earlier.rowsByType[each] ?? rows) !== rows),
      );
      if (other) {
        throw new InputError(
          `${report.path}: import ${other.importId} read this same file another way, so its rows would count twice. First run: bestboard import undo ${other.importId}`,
        );
      }
      readings.push({ content, terms, rowsByType, meanings: report.meanings });
    }
    return readings;
  }
}
