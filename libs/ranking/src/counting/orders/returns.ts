import { getOrAdd } from '../../collections.ts';
import type { Calendar } from '../../time/calendar.ts';
import type { Verdict } from './entries.ts';
import { type CancelStatement, detailOf, overlaps, type Statement } from './statement.ts';

/** One return, as each route reported it. The first report is the one that names its goods most closely. */
export type Return = [CancelStatement, ...CancelStatement[]];

function isSameDay(a: CancelStatement, b: CancelStatement, calendar: Calendar): boolean {
  if (a.latestMs !== undefined && b.latestMs !== undefined) return false;
  if (a.latestMs !== undefined) return b.occurredAtMs <= a.latestMs;
  if (b.latestMs !== undefined) return a.occurredAtMs <= b.latestMs;
  return calendar.dayOf(a.occurredAtMs) === calendar.dayOf(b.occurredAtMs);
}

/** Whether a cancel is another route's report of this return: the same goods, quantity and local day. */
export function reportsAgain(cancel: CancelStatement, known: Return, calendar: Calendar): boolean {
  return known.every(
    (report) =>
      report.route !== cancel.route &&
      (cancel.partOf ?? cancel.quantity) === (report.partOf ?? report.quantity) &&
      overlaps(cancel, report) &&
      isSameDay(cancel, report, calendar),
  );
}

/** Matches the reports of different routes one for one, in their order of arrival. */
export function deriveReturns(
  cancels: readonly CancelStatement[],
  calendar: Calendar,
  verdicts: Map<Statement, Verdict>,
): Return[] {
  const hasSeveralRoutes = cancels.some(({ route }) => route !== cancels[0]?.route);
  const byQuantity = new Map<number | undefined, Return[]>();
  for (const cancel of cancels) {
    const alike = getOrAdd(byQuantity, cancel.quantity, () => []);
    const known = hasSeveralRoutes ? alike.find((each) => reportsAgain(cancel, each, calendar)) : undefined;
    if (!known) alike.push([cancel]);
    else if (detailOf(cancel) > detailOf(known[0])) known.unshift(cancel);
    else known.push(cancel);
    verdicts.set(cancel, known ? 'duplicate' : 'news');
  }
  return [...byQuantity.values()].flat();
}
