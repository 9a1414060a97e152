import {
  differenceOf,
  type Estimate,
  type Interval,
  liftOf,
  sequentialMultiplier,
} from './confidence-sequence.ts';
import type { Totals } from './totals.ts';

/** Below these, a mean is too far from normal for its interval to be trusted. */
export const MIN_SHOPPERS = 100;
export const MIN_EXPECTED_BUYERS = 5;

export interface Comparison {
  /** The variant's value less the control's. Null for the control, and while there is too little data. */
  difference: Interval | null;
  /** The same as a share of the control's value: 0.1 is 10% more. Also null while that value may be zero. */
  lift: Interval | null;
}

export const NO_COMPARISON: Comparison = { difference: null, lift: null };

export type Conversions = Pick<Totals, 'shoppers' | 'converted'>;

const pooledRate = (a: Conversions, b: Conversions) =>
  (a.converted + b.converted) / (a.shoppers + b.shoppers);

function hasEnoughShoppers(a: Conversions, b: Conversions): boolean {
  return Math.min(a.shoppers, b.shoppers) >= MIN_SHOPPERS;
}

function hasEnoughBuyers(a: Conversions, b: Conversions): boolean {
  return (
    hasEnoughShoppers(a, b) && Math.min(a.shoppers, b.shoppers) * pooledRate(a, b) >= MIN_EXPECTED_BUYERS
  );
}

export function compareConversion(variant: Conversions, control: Conversions, alpha: number): Comparison {
  if (!hasEnoughBuyers(variant, control)) return NO_COMPARISON;
  const spread = (rate: number) => rate * (1 - rate);
  // A small group with no buyer yet would look certain, so its spread is never taken below the pooled one.
  const floor = spread(pooledRate(variant, control));
  const estimate = ({ shoppers, converted }: Conversions) => ({
    mean: converted / shoppers,
    variance: Math.max(spread(converted / shoppers), floor) / shoppers,
  });
  return compare(estimate(variant), estimate(control), variant.shoppers + control.shoppers, alpha);
}

export function compareMeans(of: 'revenue' | 'views', variant: Totals, control: Totals, alpha: number) {
  const enough = of === 'revenue' ? hasEnoughBuyers : hasEnoughShoppers;
  if (!enough(variant, control)) return NO_COMPARISON;
  const estimate = (totals: Totals) => {
    const mean = totals[of] / totals.shoppers;
    const deviations = Math.max(0, totals[`${of}Squares`] - totals[of] * mean);
    return { mean, variance: deviations / (totals.shoppers - 1) / totals.shoppers };
  };
  return compare(estimate(variant), estimate(control), variant.shoppers + control.shoppers, alpha);
}

function compare(variant: Estimate, control: Estimate, shoppers: number, alpha: number): Comparison {
  const multiplier = sequentialMultiplier(shoppers, alpha);
  return {
    difference: differenceOf(variant, control, multiplier),
    lift: liftOf(variant, control, multiplier),
  };
}
