import { type FileOptions, itemsOf, type ReadValues, readAsFirstRelease } from '@bestboard/files';
import { firstReleaseImports, type Ledger, type RowOrigin, storedBy } from '@bestboard/ledger';
import { HOUR_MS, InputError, orInputError, type ShopEvent } from '@bestboard/ranking';
import type { EventRowMaker } from './event-rows.ts';
import { numberedId } from './merge-rows.ts';

interface StoredRow {
  record: ReadValues;
  key: string;
  importId: number;
}

const placeOf = ({ file, line, entry }: RowOrigin) => `${file} ${line} ${entry}`;

/** The rows of these files that release 0.1 has stored, by their places. */
async function findStoredRows(
  ledger: Ledger,
  paths: readonly string[],
  options: FileOptions & { signal?: AbortSignal | undefined },
  rowsOf: EventRowMaker,
) {
  const stored = new Map<string, StoredRow>();
  const importIds = await firstReleaseImports(ledger);
  if (importIds.length === 0) return stored;
  const latestMs = (ledger.upgradedAtMs ?? ledger.clock()) + HOUR_MS;
  const counts = new Map<string, number>();

  for await (const { file, records } of readAsFirstRelease(paths, options)) {
    options.signal?.throwIfAborted();
    const found: { place: string; record: ReadValues; key: string; event: ShopEvent }[] = [];
    for (const record of records) {
      if ('problem' in record || record.isIgnored) continue;
      const origin = { file, line: record.line, entry: record.entry };
      const rows = orInputError(() => rowsOf(record, origin));
      const [row] = rows instanceof InputError ? [] : rows;
      // A line that names its order is known by that.
      if (
        rows instanceof InputError ||
        !row ||
        row.group !== undefined ||
        row.payload.event.occurredAtMs > latestMs
      )
        continue;
      const { key, numbered, payload } = row;
      const number = numbered ? (counts.get(`${file} ${key}`) ?? 0) + 1 : 0;
      counts.set(`${file} ${key}`, number);
      const items = rows.flatMap((each) =>
        each.key === key && 'items' in each.payload.event ? each.payload.event.items : [],
      );
      const event = {
        ...payload.event,
        eventId: numberedId(payload.event.eventId, number),
        ...(items.length > 0 && { items }),
      };
      found.push({ place: placeOf(origin), record, key, event });
    }
    const storers = await storedBy(
      ledger,
      importIds,
      found.map(({ event }) => event),
    );
    for (const [index, { place, record, key }] of found.entries()) {
      const importId = storers[index];
      if (importId !== undefined) stored.set(place, { record, key, importId });
    }
  }
  return stored;
}

/**
 * Release 0.1 read fewer columns, and knew a row by the values of those. A row that it stored stays the row that it
 * was, so that it does not count again, and only takes the news that it is no sale.
 */
export async function keepingStoredRows(
  ledger: Ledger,
  paths: readonly string[],
  options: FileOptions,
  rowsOf: EventRowMaker,
  onKept: (importId: number) => void,
): Promise<EventRowMaker> {
  const stored = await findStoredRows(ledger, paths, options, rowsOf);
  if (stored.size === 0) return rowsOf;
  return (record, origin) => {
    const rows = rowsOf(record, origin);
    const earlier = stored.get(placeOf(origin));
    if (!earlier || rows[0]?.key === earlier.key) return rows;
    onKept(earlier.importId);
    const items = itemsOf(record);
    for (const [index, { fields }] of itemsOf(earlier.record).entries()) {
      const now = { ...record.fields, ...items[index]?.fields };
      if (now.returned || now.failed) fields.returned = true;
    }
    return rowsOf(earlier.record, origin).map((row) => ({
      ...row,
      payload: { ...row.payload, isStored: true },
    }));
  };
}
