import { sumOf } from '../../collections.ts';
import type { Counter } from '../changes.ts';
import { type Exact, plus, times } from '../exact.ts';
import { NOBODY, shopperOf } from '../fact.ts';
import type { OrderLine } from './settle.ts';
import { earliestOf, toThousandths } from './statement.ts';

const isStanding = (line: OrderLine) => line.quantityLeft > 0;

/**
 * Adds (`sign` 1) or takes back (-1) the signals of one product's lines in one order: its sizes are one order.
 * A known shopper's `buyers` depend on their other orders too, and are left to `countBuyer`.
 */
export function countSale(lines: readonly OrderLine[], sign: 1 | -1, counter: Counter): void {
  const standing = lines.filter(isStanding);
  if (standing.length === 0) return;
  const first = earliestOf(lines);
  const revenue = standing.reduce<Exact>((sum, line) => plus(sum, line.revenueLeft), 0);
  counter.add('orders', first, sign);
  counter.add('units', first, sign * sumOf(standing, (line) => line.quantityLeft));
  counter.add('revenue', first, times(revenue, sign));
  counter.add('logRevenue', first, sign * toThousandths(Math.log1p(Number(revenue) / 1000)));
  countBuyer(
    standing.filter((line) => shopperOf(line) === NOBODY),
    sign,
    counter,
  );
}

/** For the standing lines of one shopper, product and local day. */
export function countBuyer(lines: readonly OrderLine[], sign: 1 | -1, counter: Counter): void {
  if (lines.length > 0) counter.add('buyers', earliestOf(lines), sign);
}
