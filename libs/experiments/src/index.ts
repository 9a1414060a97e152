export * from './analyse.ts';
export type { Interval } from './confidence-sequence.ts';
export { NO_SHOPPERS, type Totals, type VariantTotals } from './totals.ts';
export { VERDICTS, type Verdict } from './verdict.ts';
