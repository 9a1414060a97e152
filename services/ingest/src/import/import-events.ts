import { itemsOf } from '@bestboard/files';
import {
  findCancelsFor,
  type Ledger,
  type Ordering,
  previewEvents,
  type Refund,
  type ReturnedRow,
  recordEvents,
} from '@bestboard/ledger';
import { createEventRowMaker, type EventRow } from './event-rows.ts';
import { FileReadings } from './file-readings.ts';
import { createDetailRowMaker, fillInCatalogue } from './fill-in.ts';
import { keepingStoredRows } from './first-release-rows.ts';
import { type ImportOptions, ImportRun, type ImportSummary } from './import-run.ts';
import { mergeRows, standingRows } from './merge-rows.ts';

export interface EventImportSummary extends ImportSummary {
  productsFilledIn: number;
  /** The order lines that are cancelled, returned or failed. */
  notSold: number;
  /** The imports of release 0.1 that read some of the rows another way. Those rows stay as they were read then. */
  keptAsReadBy: number[];
  /** The times of the earliest and the latest row that could be read. */
  period: { fromMs: number; toMs: number } | null;
}

/** Cancels come last and in time order, so that neither the order of rows nor of files decides what they match. */
const SECTIONS: [section: string, Ordering][] = [
  ['engagement', 'asInFiles'],
  ['order', 'byGroupThenTime'],
  ['cancel', 'byTime'],
];

/** A refund that names no goods takes the order back only if it gives back all that this came to. */
async function withoutMoneyOnly(ledger: Ledger, run: ImportRun, groups: ReturnedRow<EventRow>[][]) {
  const refunds = groups.map(([row]): Refund | undefined => {
    const { event, refunded } = row?.payload ?? {};
    if (!refunded || event?.type !== 'cancel' || event.orderId === undefined) return undefined;
    return { cancel: { ...event, orderId: event.orderId }, amount: refunded };
  });
  const cancels = await findCancelsFor(
    ledger,
    refunds.filter((refund) => refund !== undefined),
  );
  const refundedInFull = new Set(cancels.map(({ orderId }) => orderId));
  return groups.filter((rows, index) => {
    const refund = refunds[index];
    const counts = !refund || refundedInFull.has(refund.cancel.orderId);
    if (!counts) run.summary.ignored += rows.length;
    return counts;
  });
}

async function countGroups(ledger: Ledger, run: ImportRun, groups: ReturnedRow<EventRow>[][]): Promise<void> {
  const { importId } = run.summary;
  const standing = groups.map(standingRows);
  const eventsByGroup = standing.map(mergeRows);
  const events = eventsByGroup.flat();
  const outcomes = await (importId === null
    ? previewEvents(ledger, events)
    : recordEvents(ledger, events, { importId }));

  let next = 0;
  for (const [index, rows] of groups.entries()) {
    const own = outcomes.slice(next, next + (eventsByGroup[index]?.length ?? 0));
    next += own.length;
    // A known order that is newly marked as returned is news too.
    const outcome = own.find((each) => each !== 'duplicate') ?? 'duplicate';
    const counted = standing[index]?.length === rows.length ? undefined : new Set(standing[index]);
    for (const row of rows)
      run.tally(row.origin, outcome === 'accepted' && counted?.has(row) === false ? 'duplicate' : outcome);
  }
}

/** Imports files of events. If one of them cannot be understood, nothing is imported and an `InputError` says why. */
export function importEvents(
  ledger: Ledger,
  paths: readonly string[],
  options: ImportOptions = {},
): Promise<EventImportSummary> {
  return ImportRun.of(ledger, paths, options, async (run) => {
    const keptBy = new Set<number>();
    const eventRowsOf = await keepingStoredRows(
      ledger,
      paths,
      run.fileOptions('events'),
      createEventRowMaker(ledger),
      (importId) => keptBy.add(importId),
    );
    const detailRowsOf = createDetailRowMaker(run);
    const readings = new FileReadings();
    const required = ['occurredAt', 'productId', ...(options.type === undefined ? ['type'] : [])];
    const period = { fromMs: Number.POSITIVE_INFINITY, toMs: Number.NEGATIVE_INFINITY };
    let notSold = 0;

    await run.stage('events', required, (record, origin) => {
      const rows = eventRowsOf(record, origin);
      const timeMs = rows[0]?.timeMs;
      if (timeMs === undefined) {
        run.summary.ignored += 1;
        return [];
      }
      period.fromMs = Math.min(period.fromMs, timeMs);
      period.toMs = Math.max(period.toMs, timeMs);
      for (const row of rows) {
        readings.add(row);
        if (row.payload.returned || row.payload.failed) notSold += 1;
      }
      return [...rows, ...itemsOf(record).flatMap((item) => detailRowsOf(item, origin))];
    });
    await run.start('events', await readings.check(ledger, run.summary.files, options));

    for (const [section, ordering] of SECTIONS) {
      for await (const groups of run.groups<EventRow>(section, ordering))
        await countGroups(
          ledger,
          run,
          section === 'cancel' ? await withoutMoneyOnly(ledger, run, groups) : groups,
        );
    }
    return {
      productsFilledIn: run.hasTakenRows ? await fillInCatalogue(ledger, run) : 0,
      period: period.fromMs <= period.toMs ? period : null,
      notSold,
      keptAsReadBy: [...keptBy],
    };
  });
}
