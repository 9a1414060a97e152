import { Readable } from 'node:stream';
import {
  describePlace,
  type FileKind,
  type FileOptions,
  type FileRecord,
  type FileReport,
  readFiles,
} from '@bestboard/files';
import {
  discardImport,
  type FileReading,
  finishImport,
  type ImportCounts,
  type Ledger,
  type Ordering,
  type Outcome,
  type ReturnedRow,
  type RowOrigin,
  type StagedRow,
  Staging,
  startImport,
} from '@bestboard/ledger';
import { InputError, orInputError } from '@bestboard/ranking';
import { inGroups } from './groups.ts';

export interface RowProblem {
  path: string;
  /** Such as `line 12`. */
  place: string;
  reason: string;
}

export interface ImportOptions extends FileOptions {
  dryRun?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** Told of each rejected row, and of each value that was left out of a row that counts. */
  onProblem?(problem: RowProblem): void;
  /** Reading is measured in bytes, and counting in rows. */
  onProgress?(stage: 'reading' | 'counting', done: number, total: number): void;
}

export interface ImportSummary extends ImportCounts {
  /** Null for a dry run. */
  importId: number | null;
  files: FileReport[];
}

/** What all kinds of import share: stage every row, then read the rows back in groups and tally the outcomes. */
export class ImportRun {
  readonly summary: ImportSummary = {
    importId: null,
    accepted: 0,
    duplicates: 0,
    ignored: 0,
    rejected: 0,
    files: [],
  };
  #stagedRows = 0;
  #returnedRows = 0;

  private constructor(
    private readonly ledger: Ledger,
    private readonly staging: Staging,
    private readonly paths: readonly string[],
    private readonly options: ImportOptions,
  ) {}

  static async of<Extra>(
    ledger: Ledger,
    paths: readonly string[],
    options: ImportOptions,
    work: (run: ImportRun) => Promise<Extra>,
  ): Promise<ImportSummary & Extra> {
    const staging = await Staging.open(ledger);
    const run = new ImportRun(ledger, staging, paths, options);
    let extra: Extra;
    try {
      extra = await work(run);
      const { importId, files: _, ...counts } = run.summary;
      if (importId !== null) await finishImport(ledger, importId, counts);
    } finally {
      await staging.close();
    }
    if (run.hasTakenRows) return { ...run.summary, ...extra };
    if (run.summary.importId !== null) await discardImport(ledger, run.summary.importId);
    throw run.#nothingTaken();
  }

  get hasTakenRows(): boolean {
    return this.summary.accepted + this.summary.duplicates > 0;
  }

  #nothingTaken(): InputError {
    const { ignored, rejected } = this.summary;
    const fates = [rejected > 0 ? 'rejected' : [], ignored > 0 ? 'ignored' : []].flat();
    const cause = fates.length > 0 ? `every row was ${fates.join(' or ')}` : 'there are no rows';
    return new InputError(`${cause}, so nothing was imported`);
  }

  /** The command's options, with the shop's own names. */
  fileOptions(kind: FileKind): FileOptions {
    const { fieldNames, typeNames: shopTypeNames } = this.ledger.config.events;
    return kind === 'events' ? { ...this.options, fieldNames, shopTypeNames } : this.options;
  }

  /** Reads every file. Throws unless they are all understood. */
  async stage(
    kind: FileKind,
    required: string[],
    rowsOf: (record: FileRecord, origin: RowOrigin) => StagedRow<unknown>[],
  ): Promise<void> {
    const batches = readFiles(this.paths, {
      ...this.fileOptions(kind),
      kind,
      required,
      onProgress: (done, total) => this.options.onProgress?.('reading', done, total),
      onFile: (report) => this.summary.files.push(report),
    });
    await this.staging.load(this.#stagedBatches(batches, rowsOf));
    if (this.#stagedRows === 0) throw this.#nothingTaken();
  }

  /** Enters the import in the history. */
  async start(kind: FileKind, readings: FileReading[] = []): Promise<void> {
    if (this.options.dryRun) return;
    this.summary.importId = await startImport(this.ledger, this.staging, kind, this.paths, readings);
  }

  async *#stagedBatches(
    batches: ReturnType<typeof readFiles>,
    rowsOf: (record: FileRecord, origin: RowOrigin) => StagedRow<unknown>[],
  ) {
    for await (const { file, records } of batches) {
      this.options.signal?.throwIfAborted();
      const rows = records.flatMap((record) => {
        if ('isIgnored' in record) {
          this.summary.ignored += 1;
          return [];
        }
        const origin = { file, line: record.line, entry: record.entry };
        const made =
          'problem' in record ? new InputError(record.problem) : orInputError(() => rowsOf(record, origin));
        if (!(made instanceof InputError)) return made;
        this.tally(origin, made);
        return [];
      });
      this.#stagedRows += rows.length;
      yield rows;
    }
  }

  /** A section's groups of rows, in batches that one transaction can take. */
  async *groups<Payload>(section: string, ordering: Ordering): AsyncGenerator<ReturnedRow<Payload>[][]> {
    const onExcess = (row: ReturnedRow<Payload>, reason: InputError) => this.tally(row.origin, reason);
    // Reading one batch ahead keeps this process busy while PostgreSQL writes the one before.
    const batches: AsyncIterable<ReturnedRow<Payload>[][]> = Readable.from(
      inGroups(this.staging.read<Payload>(section, ordering), onExcess),
      { highWaterMark: 1 },
    );
    for await (const groups of batches) {
      this.options.signal?.throwIfAborted();
      yield groups;
      this.#returnedRows += groups.reduce((count, rows) => count + rows.length, 0);
      this.options.onProgress?.('counting', this.#returnedRows, this.#stagedRows);
    }
  }

  tally(origin: RowOrigin, outcome: Outcome): void {
    if (outcome === 'accepted') this.summary.accepted += 1;
    else if (outcome === 'duplicate') this.summary.duplicates += 1;
    else {
      this.summary.rejected += 1;
      this.report(origin, outcome.message);
    }
  }

  report(origin: RowOrigin, reason: string): void {
    this.options.onProblem?.({ path: this.paths[origin.file] ?? '', place: describePlace(origin), reason });
  }
}
