export const SIGNALS = [
  'views',
  'viewers',
  'carts',
  'likes',
  'orders',
  'buyers',
  'units',
  'revenue',
  'logRevenue',
] as const;
export type Signal = (typeof SIGNALS)[number];

export const PIPELINES = ['POPULARITY', 'SALES'] as const;
export type Pipeline = (typeof PIPELINES)[number];

/** SALES reads only what orders make, so it never waits behind views. */
export const PIPELINE_SIGNALS: Record<Pipeline, readonly Signal[]> = {
  POPULARITY: SIGNALS,
  SALES: ['orders', 'buyers', 'units', 'revenue', 'logRevenue'],
};

/** Signals are stored as integers so that sums are exact: quantities, money and its logarithm in thousandths. */
export function storedPerUnit(signal: Signal): number {
  return signal === 'units' || signal === 'revenue' || signal === 'logRevenue' ? 1000 : 1;
}
