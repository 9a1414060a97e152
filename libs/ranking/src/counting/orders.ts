import { groupBy } from '../collections.ts';
import { compareIds } from '../ids.ts';
import type { Changes, Placement } from './changes.ts';

/** `sku` is the id as the event gave it, and `productId` what it counts for: they differ for a variant. */
export interface Named {
  sku: string;
  productId: string;
}

export interface OrderLine extends Placement, Named {
  quantity: number;
  amount: number;
  /** Derived by `settleOrder`. */
  quantityLeft: number;
  revenueLeft: number;
}

/** No `sku` cancels the whole order, and no `quantity` the whole line. */
export interface Cancellation {
  sku: string | null;
  productId: string | null;
  quantity: number | null;
}

/** Rounds to thousandths as a person would on paper: 1.0005 is stored a hair below itself. */
function toThousandths(value: number): number {
  return Math.round(Number((value * 1000).toPrecision(15)));
}

/** Two sizes of a product are different lines, but the product's own id stands for any of them. */
export function namesLine(named: Pick<Cancellation, 'sku' | 'productId'>, line: Named): boolean {
  if (named.sku === line.sku) return true;
  return named.productId === line.productId && (named.sku === line.productId || line.sku === line.productId);
}

/** Works out what is left of each line of one order. The result does not depend on the order of either list. */
export function settleOrder(lines: readonly OrderLine[], cancellations: readonly Cancellation[]): void {
  const wholeOrder = cancellations.some(({ sku }) => sku === null);
  for (const line of lines) line.quantityLeft = wholeOrder ? 0 : line.quantity;

  if (cancellations.length > 0 && !wholeOrder) {
    const bySku = new Map(lines.map((line) => [line.sku, line]));
    const byProduct = groupBy(
      lines.toSorted((a, b) => compareIds(a.sku, b.sku)),
      (line) => line.productId,
    );
    const exactFirst = cancellations.toSorted(
      (a, b) => Number(bySku.has(b.sku ?? '')) - Number(bySku.has(a.sku ?? '')),
    );
    for (const cancellation of exactFirst) {
      const exact = bySku.get(cancellation.sku ?? '');
      const related = byProduct.get(cancellation.productId ?? '') ?? [];
      let wanted = cancellation.quantity ?? Number.POSITIVE_INFINITY;
      for (const line of exact ? [exact] : related.filter((each) => namesLine(cancellation, each))) {
        const taken = Math.min(wanted, line.quantityLeft);
        line.quantityLeft -= taken;
        wanted -= taken;
      }
    }
  }
  for (const line of lines) {
    line.revenueLeft = toThousandths((line.amount * line.quantityLeft) / line.quantity) / 1000;
  }
}

/** Adds (`sign` 1) or takes back (-1) the signals of one settled order. A product's sizes are one order. */
export function countOrder(lines: readonly OrderLine[], sign: 1 | -1, changes: Changes): void {
  for (const sizes of groupBy(lines, (line) => line.productId).values()) {
    const units = sizes.reduce((sum, line) => sum + line.quantityLeft, 0);
    if (units === 0) continue;
    const first = sizes.reduce((a, b) => ((b.occurredAtMs - a.occurredAtMs || b.cell - a.cell) < 0 ? b : a));
    const revenue = sizes.reduce((sum, line) => sum + Math.round(line.revenueLeft * 1000), 0);
    changes.add('orders', first, sign);
    changes.add('units', first, sign * units);
    changes.add('revenue', first, sign * revenue);
    changes.add('logRevenue', first, sign * toThousandths(Math.log1p(revenue / 1000)));
  }
}
