import { type Arrival, inTimeOrder, type Part } from './arrival.ts';
import { grouped, rounded, sumOf } from './sums.ts';

type Name = Pick<Part, 'sku' | 'lineId'>;

/** Quantities and amounts are in thousandths. */
export interface Entry extends Name {
  quantity: number;
  amount: number;
  /** The event that gives its time, facets and shopper. */
  first: Arrival;
  /** The event whose word stands. */
  last: Arrival;
  updatedAtMs: number | undefined;
}

/** What one event says of one entry. With no price of its own, its amount is by the catalogue, or NaN. */
interface Statement extends Name {
  quantity: number;
  amount: number;
  hasPrice: boolean;
}

/** `refused` is a flat event that differs from its line. Neither it nor `unpriced` changes anything. */
export type Outcome = 'taken' | 'refused' | 'unpriced';

export const isSameLine = (productId: string, a: string, b: string) =>
  a === b || a === productId || b === productId;

export const maybeSameGoods = (productId: string, a: Name, b: Name) =>
  isSameLine(productId, a.sku, b.sku) && (a.lineId ?? b.lineId) === (b.lineId ?? a.lineId);

/** A `lineId` tells more than a size does. */
export const detailOf = (productId: string, { sku, lineId }: Name) =>
  (lineId ? 2 : 0) + (sku === productId ? 0 : 1);

export const statementsOf = (parts: Part[]): Statement[] =>
  grouped(parts, ({ sku, lineId }) => `${sku}\n${lineId}`).map((same) => ({
    sku: same[0].sku,
    lineId: same[0].lineId,
    quantity: sumOf(same, ({ quantity = 0 }) => quantity),
    amount: sumOf(
      same,
      ({ quantity = 0, price, cataloguePrice }) =>
        quantity && quantity * (price ?? cataloguePrice ?? Number.NaN),
    ),
    hasPrice: same.some(({ price }) => price !== undefined),
  }));

const hasSameName = (a: Name, b: Name) => a.sku === b.sku && a.lineId === b.lineId;
const isBefore = (a = Number.NaN, b = Number.NaN) => a < b;
const totalOf = (all: (Entry | Statement)[], field: 'quantity' | 'amount') =>
  sumOf(all, (each) => each[field]);

/** Statements with no price take that of the entries which they speak of. */
function valued(said: Statement[], stored: Entry[]): Statement[] {
  const price = totalOf(stored, 'amount') / totalOf(stored, 'quantity');
  return said.map((each) =>
    each.hasPrice || !Number.isFinite(price) ? each : { ...each, amount: each.quantity * price },
  );
}

const haveSameTotals = (said: Statement[], stored: Entry[]) =>
  totalOf(said, 'quantity') === totalOf(stored, 'quantity') &&
  rounded(totalOf(valued(said, stored), 'amount')) === rounded(totalOf(stored, 'amount'));

/** The table of lines and edits: what stands in place of the `stored` entries, once an event has spoken of them. */
function compare(
  productId: string,
  event: Arrival,
  said: Statement[],
  stored: Entry[],
): Entry[] | Exclude<Outcome, 'taken'> {
  const { updatedAtMs } = event;
  const priced = valued(said, stored);
  const stated = (first: Arrival, ms: number | undefined) =>
    priced.map(({ sku, lineId, quantity, amount }) => ({
      sku,
      lineId,
      quantity,
      amount,
      first,
      last: event,
      updatedAtMs: ms,
    }));
  if (Number.isNaN(totalOf(priced, 'amount'))) return 'unpriced';
  if (stored.length === 0) return stated(event, updatedAtMs);

  const kept = stored.map((entry) =>
    isBefore(updatedAtMs, entry.first.updatedAtMs) ? { ...entry, first: event } : entry,
  );
  if (stored.some((entry) => isBefore(updatedAtMs, entry.updatedAtMs))) return kept;
  const first = kept.map((entry) => entry.first).sort(inTimeOrder)[0] ?? event;

  if (!haveSameTotals(said, stored))
    return event.isFlat && !said[0]?.lineId ? 'refused' : stated(first, updatedAtMs);

  const finest = (names: Name[]) => Math.max(...names.map((name) => detailOf(productId, name)));
  if (finest(said) <= finest(stored))
    return kept.map((entry) => ({ ...entry, updatedAtMs: updatedAtMs ?? entry.updatedAtMs }));
  return stated(
    first,
    updatedAtMs ?? (Math.max(...stored.map((entry) => entry.updatedAtMs ?? 0)) || undefined),
  );
}

/** The entries that a statement describes under another name. */
function otherNamesOf(
  productId: string,
  event: Arrival,
  said: Statement,
  own: Entry[],
  unlisted: Entry[],
): Entry[] {
  return unlisted.filter((entry) => {
    const { last } = entry;
    const isFiner = detailOf(productId, said) > detailOf(productId, entry);
    if (!maybeSameGoods(productId, said, entry)) return false;
    if (own.length > 0) return !isFiner && last.route !== event.route && !haveSameTotals([said], own);
    const isMended =
      last.eventId === event.eventId && said.quantity === entry.quantity && said.amount === entry.amount;
    const isFurther = isFiner && last.route === event.route && (last.isFlat || event.isFlat);
    return isMended || !isFurther;
  });
}

/** One product's entries in an order, after a further event has spoken of them. */
export function restate(
  productId: string,
  before: Entry[],
  event: Arrival,
  parts: Part[],
): [Entry[], Outcome] {
  const statements = statementsOf(parts);
  const unlisted = before.filter((entry) => !statements.some((said) => hasSameName(said, entry)));
  const spokenOf = statements.map((said) => {
    const own = before.filter((entry) => hasSameName(said, entry));
    return { said, own, others: otherNamesOf(productId, event, said, own, unlisted) };
  });
  let [entries, outcome]: [Entry[], Outcome] = [before, 'taken'];
  // All that it says under other names is compared as one total.
  for (const together of grouped(spokenOf, ({ said, others }) => others.length > 0 || said)) {
    const stored = [...new Set(together.flatMap(({ own, others }) => [...own, ...others]))];
    const after = compare(
      productId,
      event,
      together.map(({ said }) => said),
      stored,
    );
    if (typeof after === 'string') outcome = after;
    else entries = entries.filter((entry) => !stored.includes(entry)).concat(after);
  }
  return [entries, outcome];
}
