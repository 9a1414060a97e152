import { InputError } from '@bestboard/ranking';
import { suggestions } from './columns/advice.ts';
import type { FileKind } from './columns/fields.ts';
import { scoreHeader } from './columns/header.ts';
import { jsonRecords } from './columns/json-records.ts';
import { Layout, type Vocabulary } from './columns/layout.ts';
import { ColumnMatcher, type Naming } from './columns/matcher.ts';
import type { RawRecord } from './columns/raw-record.ts';
import { tableRecords } from './columns/table-records.ts';
import { openFile } from './formats/open-file.ts';
import { type BadRow, type Batches, describePlace } from './formats/rows.ts';
import { type EventOptions, eventInterpreter } from './meaning/events.ts';
import type { FileRecord, Interpreter } from './meaning/file-record.ts';
import { productInterpreter } from './meaning/products.ts';
import { Questions } from './meaning/questions.ts';
import { findSource, inFile, type Source } from './source.ts';
import { AmbiguousValue, type ValueOptions, ValueReader } from './values/value-reader.ts';
import { VOCABULARIES } from './vocabularies.ts';

export interface FileOptions extends Naming, ValueOptions, EventOptions {
  encoding?: string | undefined;
  sheet?: string | undefined;
  /** The columns' names, for a table with no header row. */
  columns?: readonly string[] | undefined;
}

export interface ReadOptions extends FileOptions {
  kind: FileKind;
  /** By default, that of the kind. */
  vocabulary?: Vocabulary;
  /** A file with no column for one of these fields is refused. */
  required: readonly string[];
  onProgress?(bytesRead: number, totalBytes: number): void;
  /** Told how each file was understood, once it is read. */
  onFile?(report: FileReport): void;
}

export interface FileReport {
  path: string;
  /** The known export that it was recognised as. */
  format: string | null;
  sheet: string | null;
  /** Field and column. `|` parts several. */
  columns: Record<string, string>;
  unusedColumns: string[];
  /** `--map` flags for unused columns that look like a field. */
  suggestions: string[];
  notes: string[];
  /** What its types, and its statuses that cancel, were taken for: `{"type pv": "view"}`. */
  meanings: Record<string, string>;
}

export interface RecordBatch {
  /** An index into the paths. */
  file: number;
  records: (FileRecord | BadRow)[];
}

async function* rawRecords(
  { path, sizeBytes }: Source,
  layout: Layout,
  { encoding, sheet, columns, required, onProgress }: ReadOptions,
): Batches<RawRecord> {
  const opened = await openFile(path, {
    encoding,
    sheet,
    sizeBytes,
    scoreHeader: (cells) => (columns ? cells.length : scoreHeader(cells, layout.matcher)),
    onProgress: (bytesRead) => onProgress?.(bytesRead, sizeBytes),
    onNote: (note) => layout.notes.add(note),
    onSheet: (name) => {
      layout.sheet = name;
    },
  });
  yield* opened.format === 'json'
    ? jsonRecords(opened.batches, layout, required)
    : tableRecords(opened, layout, required, columns);
}

function interpreterFor(layout: Layout, questions: Questions, options: ReadOptions): Interpreter {
  if (options.kind === 'events') return eventInterpreter(layout, questions, options);
  if (options.kind === 'products') return productInterpreter(questions, options.statusNames);
  return { take: (records) => records, end: () => [] };
}

function reportOf(path: string, layout: Layout): FileReport {
  const shown = [...layout.used].filter(([field]) => !layout.matcher.fields[field]?.isInternal);
  return {
    path,
    format: layout.known?.name ?? null,
    columns: Object.fromEntries(shown.map(([field, names]) => [field, names.join('|')])),
    unusedColumns: layout.unused(),
    suggestions: [...suggestions(layout).values()],
    sheet: layout.sheet ?? null,
    notes: [...layout.notes],
    meanings: Object.fromEntries(layout.meanings),
  };
}

/**
 * Streams the records of some files, with the fields' own names and the values that the HTTP API takes.
 * A file that cannot be understood throws an `InputError`, which may come after some of its records.
 */
export async function* readFiles(
  paths: readonly string[],
  options: ReadOptions,
): AsyncGenerator<RecordBatch> {
  const { vocabulary = VOCABULARIES[options.kind] } = options;
  const matcher = new ColumnMatcher(vocabulary.fields, options);
  const reader = new ValueReader(vocabulary.fields, options);
  const sources = await Promise.all(paths.map(findSource));
  const totalBytes = sources.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);

  // Most files hold nothing ambiguous, so the extra pass for evidence waits until something is.
  let studied = false;
  const studyAll = async () => {
    studied = true;
    for (const [file, source] of sources.entries()) {
      try {
        const layout = new Layout(matcher, vocabulary);
        for await (const rows of rawRecords(source, layout, { ...options, onProgress: undefined })) {
          for (const row of rows) if ('values' in row) reader.study(file, row.values);
        }
      } catch (error) {
        throw inFile(source.path, error);
      }
    }
  };
  const readValues = async (file: number, rows: (RawRecord | BadRow)[]): Promise<RecordBatch['records']> => {
    const records: RecordBatch['records'] = [];
    for (const row of rows) {
      try {
        records.push(
          'problem' in row ? row : { line: row.line, entry: row.entry, ...reader.read(file, row.values) },
        );
      } catch (error) {
        if (!(error instanceof AmbiguousValue)) throw error;
        if (studied) throw new InputError(`${describePlace(row)}: ${error.message}`);
        await studyAll();
        return readValues(file, rows);
      }
    }
    return records;
  };

  let doneBytes = 0;
  for (const [file, source] of sources.entries()) {
    const layout = new Layout(matcher, vocabulary);
    const questions = new Questions();
    const interpreter = interpreterFor(layout, questions, options);
    const onProgress = (bytesRead: number) => options.onProgress?.(doneBytes + bytesRead, totalBytes);
    try {
      for await (const rows of rawRecords(source, layout, { ...options, onProgress })) {
        if (layout.known?.hasWholeAmounts) reader.filesOfWholeAmounts.add(file);
        const records = interpreter.take(await readValues(file, rows));
        questions.raise(rows.length);
        yield { file, records };
      }
      const records = interpreter.end();
      questions.raise();
      yield { file, records };
    } catch (error) {
      // Another sheet may be the one that holds the table.
      throw inFile(source.path, error, layout.sheet === undefined ? [] : [...layout.notes]);
    }
    options.onFile?.(reportOf(source.path, layout));
    doneBytes += source.sizeBytes;
  }
}
