import type { ExclusionReply, Taken } from '@bestboard/api';
import type { ExclusionTerms, StoredExclusion, TallySums, UnknownIds } from '@bestboard/ledger';
import { type EventType, quote, SIGNALS } from '@bestboard/ranking';

const UNKNOWN_IDS_NAMED = 3;

const toIso = (ms: number) => new Date(ms).toISOString();
const covers = ({ types }: ExclusionTerms, type: EventType) => !types || types.includes(type);
/** Orders and likes are kept for good. */
const needsJournalBefore = (terms: ExclusionTerms, ms: number) =>
  (covers(terms, 'view') || covers(terms, 'cart')) && (terms.fromMs ?? 0) < ms;

export const takenOf = (changes: TallySums) =>
  Object.fromEntries(
    (['events', ...SIGNALS] as const).map((name) => [name, 0 - (changes[name] ?? 0)]),
  ) as Taken;

export function warningsOn(terms: ExclusionTerms, changes: TallySums, unknown?: UnknownIds): string[] {
  const { journalFromMs = 0, anonymous } = terms;
  const { revivedSales, unnamedSales } = changes;
  return [
    needsJournalBefore(terms, journalFromMs) &&
      `It reaches further back than the journal: views and carts from before ${toIso(journalFromMs)} may still count.`,
    anonymous &&
      covers(terms, 'cancel') &&
      'It also takes out cancels that name no shopper, so their orders count again. To keep those, give types.',
    revivedSales &&
      `More is left than before of ${revivedSales} of the order lines, since it takes out their cancels or edits but not their orders.`,
    unnamedSales &&
      `A file or an edit repeats ${unnamedSales} of the order lines with no shopper, so they still count. Undo that import and map its shoppers, or cancel those orders.`,
    ...Object.entries(unknown ?? {}).map(
      ([kind, ids]) =>
        ids.length > 0 &&
        `No event has named ${ids.length} of the ${kind}, such as ${ids.slice(0, UNKNOWN_IDS_NAMED).map(quote).join(', ')}.`,
    ),
  ].filter((warning) => typeof warning === 'string');
}

/** For an exclusion that is being lifted, when the journal has come to begin at `journalFromMs`. */
export function warningsOnLifting(terms: ExclusionTerms, journalFromMs: number): string[] {
  if (journalFromMs <= (terms.journalFromMs ?? 0) || !needsJournalBefore(terms, journalFromMs)) return [];
  return [
    `Views and carts from before ${toIso(journalFromMs)} have left the journal, and cannot be given back.`,
  ];
}

export function describeExclusion(stored: StoredExclusion, unknown?: UnknownIds): ExclusionReply {
  const { id, createdAtMs, liftedAtMs, terms, taken, laterEvents, progress } = stored;
  const {
    shopperCount = 0,
    anonymous = false,
    productIds = null,
    types = null,
    note = null,
    fromMs,
    toMs,
  } = terms;
  return {
    id,
    state: liftedAtMs !== null ? 'lifting' : progress === null ? 'applied' : 'applying',
    progress: Number((progress ?? 1).toFixed(3)),
    createdAt: toIso(createdAtMs),
    shopperCount,
    anonymous,
    productIds,
    types,
    from: fromMs === undefined ? null : toIso(fromMs),
    to: toMs === undefined ? null : toIso(toMs),
    note,
    taken: takenOf(taken),
    laterEvents,
    warnings: warningsOn(terms, taken, unknown),
  };
}
