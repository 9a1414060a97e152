import { InputError } from '@bestboard/ranking';
import { sql } from 'kysely';
import { audit, COMMAND_LINE } from '../audit/trail.ts';
import type { FileReading, Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import type { Staging } from './staging.ts';

export type ImportState = Tables['imports']['state'];

export type ImportCounts = NonNullable<Tables['imports']['counts']>;

export interface PastImport {
  importId: number;
  kind: string;
  files: string[];
  startedAtMs: number;
  state: ImportState;
  /** Null until it finishes. */
  counts: ImportCounts | null;
}

const lockName = (ledger: Ledger, importId: number) => `${ledger.pool.schema} import ${importId}`;

/** Enters an import in the history. It cannot be undone until `staging` is closed. */
export async function startImport(
  ledger: Ledger,
  staging: Staging,
  kind: string,
  files: readonly string[],
  readings: readonly FileReading[],
): Promise<number> {
  return ledger.db.transaction().execute(async (trx) => {
    const { import_id: importId } = await trx
      .insertInto('imports')
      .values({
        kind,
        files: [...files],
        started_at_ms: ledger.clock(),
        state: 'unfinished',
        readings: JSON.stringify(readings),
      })
      .returning('import_id')
      .executeTakeFirstOrThrow();
    await staging.connection.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [
      lockName(ledger, importId),
    ]);
    await audit({ ledger, trx }, COMMAND_LINE, {
      action: 'import.start',
      details: { importId, kind, fileCount: files.length },
    });
    return importId;
  });
}

export async function finishImport(ledger: Ledger, importId: number, counts: ImportCounts): Promise<void> {
  await ledger.db
    .updateTable('imports')
    .set({ state: 'done', counts })
    .where('import_id', '=', importId)
    .execute();
}

/** The newest first. */
export function listImports({ db }: Ledger, limit: number): Promise<PastImport[]> {
  return db
    .selectFrom('imports')
    .select(['import_id as importId', 'kind', 'files', 'started_at_ms as startedAtMs', 'state', 'counts'])
    .orderBy('import_id', 'desc')
    .limit(limit)
    .execute();
}

/** Throws unless the import exists and is at rest. An undo that was interrupted can be started again. */
export async function startUndo({ ledger, trx }: Write, importId: number): Promise<{ kind: string }> {
  const { rows } = await sql<{ kind: string; state: ImportState; idle: boolean }>`
    select kind, state, pg_try_advisory_xact_lock(hashtextextended(${lockName(ledger, importId)}, 0)) as idle
    from imports where import_id = ${importId}::bigint
  `.execute(trx);
  const [found] = rows;
  if (!found) throw new InputError(`there is no import ${importId}; "bestboard import list" shows them`);
  if (found.state === 'undone') throw new InputError(`import ${importId} has been undone already`);
  if (!found.idle) throw new InputError(`import ${importId} is still running; stop it or let it finish`);
  await setImportState({ db: trx }, importId, 'partly undone');
  await audit({ ledger, trx }, COMMAND_LINE, {
    action: 'import.undo',
    details: { importId, kind: found.kind },
  });
  return found;
}

export async function setImportState(
  { db }: Pick<Ledger, 'db'>,
  importId: number,
  state: ImportState,
): Promise<void> {
  await db.updateTable('imports').set({ state }).where('import_id', '=', importId).execute();
}
