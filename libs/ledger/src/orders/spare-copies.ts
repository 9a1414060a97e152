import type { OrderStatement, Sale } from '@bestboard/ranking';
import { MAX_COPIES } from '../counting/claims.ts';

const termsOf = ({ sku, lineId, quantity, amount, updatedAtMs, user, session }: OrderStatement) =>
  [sku, lineId, quantity, amount, updatedAtMs, user, session].join('\n');

/**
 * A nightly export repeats every line. A few copies since the last change are kept, each to count if those before
 * it go. Drops the event with this number if it is a further one.
 */
export function dropSpareCopy(sale: Sale, arrival: number): void {
  if (sale.statements.length <= MAX_COPIES) return;
  const { verdicts } = sale.settled();
  const known = new Set<string>();
  const copyCounts = new Map<string, number>();
  const spare = sale.statements.filter((each) => {
    if (each.type !== 'order') return false;
    const terms = termsOf(each);
    // One that is excluded has no verdict, and may be a change once it is given back.
    if (!known.has(terms) || verdicts.get(each) === 'news') copyCounts.clear();
    known.add(terms);
    if (!verdicts.has(each)) return false;
    const count = (copyCounts.get(terms) ?? 0) + 1;
    copyCounts.set(terms, count);
    return each.arrival === arrival && count > MAX_COPIES;
  });
  if (spare.length === sale.statements.filter((each) => each.arrival === arrival).length)
    sale.remove((each) => each.arrival === arrival);
}
