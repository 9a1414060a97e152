import { groupBy, sumOf } from '../../collections.ts';
import { NO_IMPORT } from '../fact.ts';
import { detailOf, type OrderStatement, overlaps, type Statement, toThousandths } from './statement.ts';

/** One size or `lineId` of a product in an order, as the newest statement has it. */
export interface Entry {
  said: OrderStatement;
  amount: number;
  updatedAtMs: number | undefined;
  /** Gives its time, facets and shopper, which no edit changes. */
  first: OrderStatement;
}

/** `conflict`: a flat event with no `lineId` differs from the stored line, and may be an edit or a further size. */
export type Verdict = 'news' | 'duplicate' | 'conflict';

const keyOf = ({ sku, lineId = '' }: OrderStatement) => `${sku}\n${lineId}`;
const isBefore = (a: number | undefined, b: number | undefined) =>
  a !== undefined && b !== undefined && a < b;

/** Whether `said` describes an entry's goods again under another name, as a file may what came live. */
function describesAgain(said: OrderStatement, { said: stored }: Entry): boolean {
  if (!overlaps(said, stored)) return false;
  // An import hands an order over a line at a time, and says nothing twice.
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

/** Lets statements of one event take the place of the entries that they describe. */
function restate(entries: Map<string, Entry>, said: OrderStatement[], replaced: Entry[]): Verdict {
  const lead = said[0] as OrderStatement;
  const [oldest] = replaced;
  if (replaced.some((entry) => isBefore(lead.updatedAtMs, entry.updatedAtMs))) {
    // The order itself has come after its edit.
    for (const entry of replaced) if (isBefore(lead.updatedAtMs, entry.first.updatedAtMs)) entry.first = lead;
    return 'duplicate';
  }
  const storedQuantity = sumOf(replaced, (entry) => entry.said.quantity);
  const storedAmount = sumOf(replaced, (entry) => entry.amount);
  const amountOf = ({ isUnpriced, amount, quantity }: OrderStatement) =>
    isUnpriced && storedQuantity > 0 ? (storedAmount * quantity) / storedQuantity : amount;
  const isSame =
    oldest !== undefined &&
    sumOf(said, (each) => each.quantity) === storedQuantity &&
    (toThousandths(sumOf(said, amountOf)) === toThousandths(storedAmount) ||
      (said.length + replaced.length === 2 && lead.paid !== undefined && lead.paid === oldest.said.paid));
  if (oldest && !isSame && lead.isFlat && lead.lineId === undefined) return 'conflict';

  if (isSame && detailOf(lead) <= detailOf(oldest.said)) {
    for (const entry of replaced) entry.updatedAtMs = lead.updatedAtMs ?? entry.updatedAtMs;
    return 'duplicate';
  }
  for (const entry of replaced) entries.delete(keyOf(entry.said));
  for (const each of said) {
    const first = oldest?.first ?? each;
    entries.set(keyOf(each), { said: each, amount: amountOf(each), updatedAtMs: each.updatedAtMs, first });
  }
  return isSame ? 'duplicate' : 'news';
}

/** The entries that a product's order statements, in their order of arrival, leave standing. */
export function deriveEntries(
  statements: readonly OrderStatement[],
  verdicts: Map<Statement, Verdict>,
): Entry[] {
  const entries = new Map<string, Entry>();
  // Only statements that differ in detail can overlap, and comparing all with all would be quadratic.
  const isMixed = new Set(statements.map(detailOf)).size > 1;
  for (const event of groupBy(statements, (statement) => statement.arrival).values()) {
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
      // An entry that stands beside others is known to be none of them.
      const found = entries.has(keyOf(said)) ? [] : rivalsOf(said);
      if (found.length === 0) apply([said]);
      else renamed.push(said);
      for (const entry of found) rivals.add(entry);
    }
    if (renamed.length > 0) apply(renamed, rivals);
  }
  return [...entries.values()];
}
