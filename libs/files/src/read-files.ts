import { stat } from 'node:fs/promises';
import { InputError } from '@bestboard/ranking';
import { FIELDS_BY_KIND, type FileKind } from './columns/fields.ts';
import { jsonRecords } from './columns/json-records.ts';
import { Layout } from './columns/layout.ts';
import { ColumnMatcher, type Naming } from './columns/matcher.ts';
import type { RawRecord } from './columns/raw-record.ts';
import { tableRecords } from './columns/table-records.ts';
import { openFile } from './formats/open-file.ts';
import { type BadRow, type Batches, describePlace, type Place } from './formats/rows.ts';
import { AmbiguousValue, type ReadValues, type ValueOptions, ValueReader } from './values/value-reader.ts';

export interface FileOptions extends Naming, ValueOptions {
  encoding?: string | undefined;
  sheet?: string | undefined;
}

export interface ReadOptions extends FileOptions {
  kind: FileKind;
  /** A file with no column for one of these fields is refused. */
  required: readonly string[];
  onProgress?(bytesRead: number, totalBytes: number): void;
  /** Told how each file was understood, once it is read. */
  onFile?(report: FileReport): void;
}

export interface FileReport {
  path: string;
  /** Field and column. */
  columns: Record<string, string>;
  unusedColumns: string[];
  /** `--map` flags for unused columns that look like a field. */
  suggestions: string[];
  notes: string[];
}

export type FileRecord = Place & ReadValues;

export interface RecordBatch {
  /** An index into the paths. */
  file: number;
  records: (FileRecord | BadRow)[];
}

interface Source {
  path: string;
  sizeBytes: number;
}

/** Names the file in whatever went wrong with it. */
function inFile(path: string, error: unknown): unknown {
  if (error instanceof InputError) return new InputError(`${path}: ${error.message}`);
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  return new InputError(
    `${path}: ${error.code === 'ENOENT' ? 'no such file' : `it cannot be read (${error.code})`}`,
  );
}

async function findSource(path: string): Promise<Source> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new InputError('it is a folder or a pipe. Name the files themselves');
    return { path, sizeBytes: stats.size };
  } catch (error) {
    throw inFile(path, error);
  }
}

async function* rawRecords(
  { path, sizeBytes }: Source,
  matcher: ColumnMatcher,
  { encoding, sheet, required, onProgress, onFile }: ReadOptions,
): Batches<RawRecord> {
  const layout = new Layout(matcher);
  const notes: string[] = [];
  try {
    const opened = await openFile(path, {
      encoding,
      sheet,
      sizeBytes,
      scoreHeader: (cells) => matcher.scoreHeader(cells),
      onProgress: (bytesRead) => onProgress?.(bytesRead, sizeBytes),
      onNote: (note) => notes.push(note),
    });
    yield* opened.format === 'json'
      ? jsonRecords(opened.batches, matcher, layout, required)
      : tableRecords(opened, matcher, layout, required);
  } catch (error) {
    // Another sheet may be the one that holds the table.
    throw inFile(
      path,
      error instanceof InputError ? new InputError([error.message, ...notes].join('\n')) : error,
    );
  }
  const suggestions = [...layout.suggestions().values()];
  onFile?.({
    path,
    columns: Object.fromEntries(layout.used),
    unusedColumns: layout.unused(),
    suggestions,
    notes,
  });
}

/**
 * Streams the records of some files, with the fields' own names and the values that the HTTP API takes.
 * A file that cannot be understood throws an `InputError`, which may come after some of its records.
 */
export async function* readFiles(
  paths: readonly string[],
  options: ReadOptions,
): AsyncGenerator<RecordBatch> {
  const matcher = new ColumnMatcher(FIELDS_BY_KIND[options.kind], options);
  const reader = new ValueReader(matcher.fields, options);
  const sources = await Promise.all(paths.map(findSource));
  const totalBytes = sources.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);

  // Most files hold nothing ambiguous, so the extra pass for evidence waits until something is.
  let studied = false;
  const studyAll = async () => {
    studied = true;
    for (const [file, source] of sources.entries()) {
      for await (const rows of rawRecords(source, matcher, {
        ...options,
        onProgress: undefined,
        onFile: undefined,
      })) {
        for (const row of rows) if ('values' in row) reader.study(file, row.values);
      }
    }
  };
  const readBatch = async (file: number, rows: (RawRecord | BadRow)[]): Promise<RecordBatch> => {
    const records: RecordBatch['records'] = [];
    for (const row of rows) {
      try {
        records.push(
          'problem' in row ? row : { line: row.line, entry: row.entry, ...reader.read(file, row.values) },
        );
      } catch (error) {
        if (!(error instanceof AmbiguousValue)) throw error;
        if (studied) throw new InputError(`${paths[file]}: ${describePlace(row)}: ${error.message}`);
        await studyAll();
        return readBatch(file, rows);
      }
    }
    return { file, records };
  };

  let doneBytes = 0;
  for (const [file, source] of sources.entries()) {
    const onProgress = (bytesRead: number) => options.onProgress?.(doneBytes + bytesRead, totalBytes);
    for await (const rows of rawRecords(source, matcher, { ...options, onProgress }))
      yield await readBatch(file, rows);
    doneBytes += source.sizeBytes;
  }
}
