import type { ShopEvent } from '@bestboard/ranking';
import { sql } from 'kysely';
import { plainKeyOf } from '../counting/event-keys.ts';
import { anyOf } from '../database/bulk.ts';
import type { FileReading } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';

export type { FileReading };

const standingImports = ({ db }: Ledger) =>
  db.selectFrom('imports').where('kind', '=', 'events').where('state', 'in', ['done', 'unfinished']);

/** How the imports that have not been undone read a file with this content. */
export async function readingsOf(
  ledger: Ledger,
  content: string,
): Promise<(FileReading & { importId: number })[]> {
  const imports = await standingImports(ledger)
    .select(['import_id', 'readings'])
    .where(sql<boolean>`readings @> ${JSON.stringify([{ content }])}::jsonb`)
    .orderBy('import_id')
    .execute();
  return imports.flatMap(({ import_id: importId, readings }) =>
    (readings ?? []).flatMap((reading) => (reading.content === content ? { ...reading, importId } : [])),
  );
}

/** The imports of events that format 1 stored and that have not been undone. */
export async function firstReleaseImports(ledger: Ledger): Promise<number[]> {
  const imports = await standingImports(ledger).select('import_id').where('readings', 'is', null).execute();
  return imports.map((row) => row.import_id);
}

/** For each event, which of those imports stored it, if one did. */
export async function storedBy(
  { db }: Ledger,
  importIds: readonly number[],
  events: readonly ShopEvent[],
): Promise<(number | undefined)[]> {
  const keys = events.map(plainKeyOf);
  const { rows } = await sql<{ key: string; import_id: number }>`
    select encode(uuid_send(key), 'hex') as key, import_id from event_ids
    where key = ${anyOf(keys, 'uuid')} and import_id = any(${importIds}::integer[])
  `.execute(db);
  const importsByKey = new Map(rows.map((row) => [row.key, row.import_id]));
  return keys.map((key) => importsByKey.get(key));
}
