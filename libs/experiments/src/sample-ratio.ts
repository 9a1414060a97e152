/// <reference path="./jstat.d.ts" />
import jStat from 'jstat';
import { sumOf } from './totals.ts';

const MISMATCH_BELOW_P = 0.001;
const MIN_EXPECTED_SHOPPERS = 5;

export interface SampleRatio {
  /** Null while there are too few shoppers for the test. */
  pValue: number | null;
  mismatch: boolean;
}

/** Pearson's chi-squared test of the shoppers in each variant against the shares that the flag promises. */
export function checkSampleRatio(groups: { shoppers: number; share: number }[]): SampleRatio {
  const total = sumOf(groups, ({ shoppers }) => shoppers);
  if (groups.some(({ share }) => share * total < MIN_EXPECTED_SHOPPERS))
    return { pValue: null, mismatch: false };
  const statistic = sumOf(groups, ({ shoppers, share }) => (shoppers - share * total) ** 2 / (share * total));
  const pValue = Math.max(0, 1 - jStat.chisquare.cdf(statistic, groups.length - 1));
  return { pValue, mismatch: pValue < MISMATCH_BELOW_P };
}
