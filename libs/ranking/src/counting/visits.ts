import { getOrAdd } from '../collections.ts';
import { type Calendar, DAY_MS, SLOT_MS } from '../time/calendar.ts';
import type { Counter } from './changes.ts';
import { type Fact, NOBODY, shopperOf } from './fact.ts';
import type { Rules } from './rules.ts';

/** How a fact is counted at present, as bits. Stored: only add. All but the first are for views and carts. */
export const STATE = {
  admitted: 1,
  /** It adds to `views` or `carts`. */
  counted: 2,
  /** It adds to `viewers`. */
  viewer: 4,
  /** It is its shopper's first of the product in its hour, and holds the mark that says so. */
  marked: 8,
  /** The first of its hour, or of its day, is no longer in the journal. So it stays a repeat, whatever is excluded. */
  afterLostHour: 16,
  afterLostDay: 32,
} as const;

const AFTER_LOST = STATE.afterLostHour | STATE.afterLostDay;

export interface JournalFact extends Fact {
  /** Its local day, as `Calendar.dayOf` numbers it. */
  day: number;
  state: number;
}

/** A visit is a view or a cart of a product. */
export const isVisit = ({ type, sku }: Pick<Fact, 'type' | 'sku'>) =>
  (type === 'view' || type === 'cart') && sku !== '';

const FIRST_CART_MARK = 1024;

/** Names a visit's type and clock hour within its day. Hours start on a slot, up to a day either side of UTC's. */
export function markOf({ type, occurredAtMs, day }: JournalFact, calendar: Calendar): number {
  const slot = (calendar.startOf('hour', occurredAtMs) - (day - 1) * DAY_MS) / SLOT_MS;
  return type === 'cart' ? FIRST_CART_MARK + slot : slot;
}

/**
 * The state of an admitted visit, given the marks that its shopper has on the product that day.
 * It adds its own to them. With no shopper there are no marks, and every visit counts.
 */
export function judgeVisit(
  visit: JournalFact,
  marks: number[] | undefined,
  calendar: Calendar,
  countsRepeats: boolean,
): number {
  const lost = visit.state & AFTER_LOST;
  const viewer = visit.type === 'view' && !(lost & STATE.afterLostDay) ? STATE.viewer : 0;
  if (!marks) return STATE.admitted | STATE.counted | viewer;
  const mark = markOf(visit, calendar);
  if (marks.includes(mark) || lost & STATE.afterLostHour)
    return STATE.admitted | lost | (countsRepeats ? STATE.counted : 0);
  const isFirstOfDay = marks.every((each) => each >= FIRST_CART_MARK);
  marks.push(mark);
  return STATE.admitted | lost | STATE.counted | STATE.marked | (isFirstOfDay ? viewer : 0);
}

/** Adds (`sign` 1) or takes back (-1) what a fact's state says that it counts for. */
export function countVisit(visit: JournalFact, sign: 1 | -1, counter: Counter): void {
  if (visit.state & STATE.counted) counter.add(visit.type === 'view' ? 'views' : 'carts', visit, sign);
  if (visit.state & STATE.viewer) counter.add('viewers', visit, sign);
}

/** A repeat whose first is not among the facts follows one that has expired. Gives that as bits of its state. */
function createLossFinder(facts: readonly JournalFact[], calendar: Calendar): (visit: JournalFact) => number {
  const hourOf = (visit: JournalFact) => `${markOf(visit, calendar)} ${visit.productId}`;
  const markedHours = new Set(facts.filter(({ state }) => state & STATE.marked).map(hourOf));
  const viewed = new Set(facts.filter(({ state }) => state & STATE.viewer).map((fact) => fact.productId));
  return (visit) =>
    visit.state & STATE.admitted
      ? (markedHours.has(hourOf(visit)) ? 0 : STATE.afterLostHour) |
        (visit.type === 'view' && !viewed.has(visit.productId) ? STATE.afterLostDay : 0)
      : 0;
}

/**
 * Facts as they should stand now, after any move of their product. They are one shopper's of one day, in their order
 * of arrival, and hold all of that shopper's visits to their products.
 */
export function rejudge<Kind extends JournalFact>(
  facts: readonly Kind[],
  productOf: (fact: Fact) => string,
  rules: Rules,
  calendar: Calendar,
  countsRepeats: boolean,
): Kind[] {
  const isKnown = facts.some((fact) => shopperOf(fact) !== NOBODY);
  const lossOf = isKnown ? createLossFinder(facts.filter(isVisit), calendar) : () => 0;
  const marks = new Map<string, number[]>();
  return facts.map((stored) => {
    const state = isVisit(stored) ? (stored.state & AFTER_LOST) | lossOf(stored) : 0;
    const fact = { ...stored, productId: productOf(stored), state };
    if (!rules.admits(fact)) return fact;
    const own = isKnown ? getOrAdd(marks, fact.productId, () => []) : undefined;
    fact.state = isVisit(fact) ? judgeVisit(fact, own, calendar, countsRepeats) : STATE.admitted;
    return fact;
  });
}
