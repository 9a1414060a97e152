import { groupBy, sumOf } from '../../collections.ts';
import { NO_IMPORT } from '../fact.ts';
import {
  detailOf,
  earliestOf,
  type OrderStatement,
  overlaps,
  type Statement,
  toThousandths,
} from './statement.ts';

/** One size or `lineId` of a product in an order, as the newest statement has it. */
export interface Entry {
  said: OrderStatement;
  amount: number;
  updatedAtMs: number | undefined;
  /** Gives its time, facets and shopper, which no edit changes. */
  first: OrderStatement;
}

/**
 * `conflict`: a flat event with no `lineId` differs from the stored line, and may be an edit or a further size.
 * `unpriced`: neither the event, the catalogue nor a stored entry gives a price. Neither of the two counts.
 */
export type Verdict = 'news' | 'duplicate' | 'conflict' | 'unpriced';

const keyOf = ({ sku, lineId = '' }: OrderStatement) => `${sku}\n${lineId}`;
const isBefore = (a: number | undefined, b: number | undefined) =>
  a !== undefined && b !== undefined && a < b;

/** Whether `said` describes an entry's goods again under another name, as a file may what came live. */
function describesAgain(said: OrderStatement, { said: stored }: Entry): boolean {
  if (!overlaps(said, stored)) return false;
  // The rows of one import add up.
  if (said.importId !== NO_IMPORT && said.importId === stored.importId) return false;
  if (
    said.event &&
    said.event === stored.event &&
    said.quantity === stored.quantity &&
    said.amount === stored.amount
  )
    return true;
  // A sender of flat events adds a lineId to tell a further entry from the one that it has sent.
  return !(
    said.route === stored.route &&
    (said.isFlat || stored.isFlat) &&
    detailOf(said) > detailOf(stored)
  );
}

const quantityIn = (entries: readonly Entry[]) => sumOf(entries, (entry) => entry.said.quantity);
const finestOf = (statements: readonly OrderStatement[]) =>
  statements.reduce((finest, each) => Math.max(finest, detailOf(each)), 0);

/** Values a statement. One with no price takes the average of the entries that it describes. */
function createValuer(stored: readonly Entry[]): (said: OrderStatement) => number {
  const [storedQuantity, storedAmount] = [quantityIn(stored), sumOf(stored, (entry) => entry.amount)];
  return ({ isUnpriced, amount, quantity }) =>
    isUnpriced && storedQuantity > 0 ? (storedAmount * quantity) / storedQuantity : amount;
}

function repeats(said: readonly OrderStatement[], stored: readonly Entry[]): boolean {
  if (stored.length === 0 || sumOf(said, (each) => each.quantity) !== quantityIn(stored)) return false;
  const paid = said.length + stored.length === 2 ? said[0]?.paid : undefined;
  return (
    toThousandths(sumOf(said, createValuer(stored))) ===
      toThousandths(sumOf(stored, (entry) => entry.amount)) ||
    (paid !== undefined && paid === stored[0]?.said.paid)
  );
}

/** Lets statements of one event take the place of the entries that they describe. */
function restate(entries: Map<string, Entry>, said: OrderStatement[], replaced: Entry[]): Verdict {
  const lead = said[0] as OrderStatement;
  if (quantityIn(replaced) === 0 && said.some((each) => each.needsStoredPrice)) return 'unpriced';
  const isStale = replaced.some((entry) => isBefore(lead.updatedAtMs, entry.updatedAtMs));
  const isSame = !isStale && repeats(said, replaced);
  if (replaced.length > 0 && !isStale && !isSame && lead.isFlat && lead.lineId === undefined)
    return 'conflict';

  // The order itself has come after its edit.
  for (const entry of replaced) if (isBefore(lead.updatedAtMs, entry.first.updatedAtMs)) entry.first = lead;
  if (isStale) return 'duplicate';
  if (isSame && finestOf(said) <= finestOf(replaced.map((entry) => entry.said))) {
    for (const entry of replaced) entry.updatedAtMs = lead.updatedAtMs ?? entry.updatedAtMs;
    return 'duplicate';
  }
  const amountOf = createValuer(replaced);
  const first = replaced.length > 0 ? firstOf(replaced) : undefined;
  // A repeat with no updatedAt only names the goods more closely, and must not let an older edit through.
  const updatedAtMs = isSame ? latestUpdateOf(replaced) : undefined;
  for (const entry of replaced) entries.delete(keyOf(entry.said));
  for (const each of said) {
    const terms = { said: each, amount: amountOf(each), first: first ?? each };
    entries.set(keyOf(each), { ...terms, updatedAtMs: each.updatedAtMs ?? updatedAtMs });
  }
  return isSame ? 'duplicate' : 'news';
}

const latestUpdateOf = (entries: readonly Entry[]) =>
  entries.reduce((latest, { updatedAtMs = 0 }) => Math.max(latest, updatedAtMs), 0) || undefined;

/** The statement that gives these entries their time, facets and shopper. */
export const firstOf = (entries: readonly Pick<Entry, 'first'>[]) =>
  earliestOf(entries.map((entry) => entry.first).sort((a, b) => a.arrival - b.arrival));

/** An import hands an order over a line at a time. Its lines are one event, until it gives one of them again. */
function inEvents(statements: readonly OrderStatement[]): Iterable<OrderStatement[]> {
  const timesGiven = new Map<string, number>();
  return groupBy(statements, (said) => {
    if (said.importId === NO_IMPORT) return said.arrival;
    const key = `${said.importId} ${keyOf(said)}`;
    timesGiven.set(key, (timesGiven.get(key) ?? 0) + 1);
    return `${said.importId} ${timesGiven.get(key)}`;
  }).values();
}

/** An entry that stands beside others is none of them. But another route may give the sum of it and the finer ones. */
function rivalsBeside(own: Entry, said: OrderStatement, rivals: Entry[]): Entry[] {
  const summed = rivals.filter(
    (rival) => rival.said.route !== said.route && detailOf(rival.said) > detailOf(said),
  );
  return summed.length > 0 && !repeats([said], [own]) ? summed : [];
}

/** The entries that a product's order statements, in their order of arrival, leave standing. */
export function deriveEntries(
  statements: readonly OrderStatement[],
  verdicts: Map<Statement, Verdict>,
): Entry[] {
  const entries = new Map<string, Entry>();
  // Only statements that differ in detail can overlap, and comparing all with all would be quadratic.
  const isMixed = new Set(statements.map(detailOf)).size > 1;
  for (const event of inEvents(statements)) {
    const keys = new Set(event.map(keyOf));
    const others = isMixed ? [...entries].flatMap(([key, entry]) => (keys.has(key) ? [] : entry)) : [];
    const othersByDetail = groupBy(others, (entry) => detailOf(entry.said));
    const rivalsOf = (said: OrderStatement) =>
      [...othersByDetail].flatMap(([detail, alike]) =>
        detail === detailOf(said) ? [] : alike.filter((entry) => describesAgain(said, entry)),
      );
    const apply = (said: OrderStatement[], rivals: Iterable<Entry> = []) => {
      const own = said.flatMap((each) => entries.get(keyOf(each)) ?? []);
      const verdict = restate(entries, said, [...own, ...rivals]);
      for (const each of said) verdicts.set(each, verdict);
    };

    const renamed: OrderStatement[] = [];
    const rivals = new Set<Entry>();
    for (const said of event) {
      const own = entries.get(keyOf(said));
      const found = own ? rivalsBeside(own, said, rivalsOf(said)) : rivalsOf(said);
      if (found.length === 0) apply([said]);
      else renamed.push(said);
      for (const entry of found) rivals.add(entry);
    }
    if (renamed.length > 0) apply(renamed, rivals);
  }
  return [...entries.values()];
}
