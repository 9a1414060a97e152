import { type Ledger, type Ordering, previewEvents, type ReturnedRow, recordEvents } from '@bestboard/ledger';
import { createEventRowMaker, type EventRow, itemsOf } from './event-rows.ts';
import { createDetailRowMaker, fillInCatalogue } from './fill-in.ts';
import { type ImportOptions, ImportRun, type ImportSummary } from './import-run.ts';
import { mergeRows } from './merge-rows.ts';

export interface EventImportOptions extends ImportOptions {
  /** For rows that have none. */
  type?: string | undefined;
}

export interface EventImportSummary extends ImportSummary {
  productsFilledIn: number;
  /** The times of the earliest and the latest row that could be read. */
  period: { fromMs: number; toMs: number } | null;
}

/** Cancels come last and in time order, so that neither the order of rows nor of files decides what they match. */
const SECTIONS: [section: string, Ordering][] = [
  ['engagement', 'asInFiles'],
  ['order', 'byGroupThenTime'],
  ['cancel', 'byTime'],
];

async function countGroups(ledger: Ledger, run: ImportRun, groups: ReturnedRow<EventRow>[][]): Promise<void> {
  const { importId } = run.summary;
  const eventsByGroup = groups.map(mergeRows);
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
    for (const { origin, isCopy } of rows) run.tally(origin, isCopy ? 'duplicate' : outcome);
  }
}

/** Imports files of events. If one of them cannot be understood, nothing is imported and an `InputError` says why. */
export function importEvents(
  ledger: Ledger,
  paths: readonly string[],
  options: EventImportOptions = {},
): Promise<EventImportSummary> {
  return ImportRun.of(ledger, paths, options, async (run) => {
    const eventRowsOf = createEventRowMaker(ledger, options.type);
    const detailRowsOf = createDetailRowMaker(run);
    const required = ['occurredAt', 'productId', ...(options.type === undefined ? ['type'] : [])];
    const period = { fromMs: Number.POSITIVE_INFINITY, toMs: Number.NEGATIVE_INFINITY };

    await run.stage('events', required, (record, origin) => {
      const rows = eventRowsOf(record, origin);
      const timeMs = rows[0]?.timeMs;
      if (timeMs === undefined) {
        run.summary.ignored += 1;
        return [];
      }
      period.fromMs = Math.min(period.fromMs, timeMs);
      period.toMs = Math.max(period.toMs, timeMs);
      return [...rows, ...itemsOf(record).flatMap((item) => detailRowsOf(item, origin))];
    });

    const productsFilledIn = await fillInCatalogue(ledger, run);
    for (const [section, ordering] of SECTIONS) {
      for await (const groups of run.groups<EventRow>(section, ordering))
        await countGroups(ledger, run, groups);
    }
    return { productsFilledIn, period: period.fromMs <= period.toMs ? period : null };
  });
}
