/** Sums over a group of shoppers: all that the statistics need. Squares are of each shopper's own total. */
export interface Totals {
  shoppers: number;
  converted: number;
  revenue: number;
  revenueSquares: number;
  views: number;
  viewsSquares: number;
}

export const NO_SHOPPERS: Totals = {
  shoppers: 0,
  converted: 0,
  revenue: 0,
  revenueSquares: 0,
  views: 0,
  viewsSquares: 0,
};

export interface VariantTotals {
  name: string;
  /** The share of shoppers that the flag should deal to it, between 0 and 1. */
  share: number;
  /** Shoppers who saw this variant alone. */
  totals: Totals;
  /** Shoppers who saw this variant first, and later another. */
  mixed: Pick<Totals, 'shoppers' | 'converted'>;
}

export function sumOf<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
}
