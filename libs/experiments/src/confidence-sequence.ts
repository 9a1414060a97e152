/** The boundary is at its tightest near this many shoppers, and widens slowly on either side. */
const TUNED_FOR_SHOPPERS = 5000;

/** A mean, and the variance of that mean. */
export interface Estimate {
  mean: number;
  variance: number;
}

export interface Interval {
  estimate: number;
  low: number;
  high: number;
}

/**
 * How many standard errors an interval needs on each side to hold at every look at once, where a single
 * look would need 1.96. It is the Gaussian mixture boundary of Waudby-Smith, Arbour, Sinha, Kennedy and
 * Ramdas, "Time-uniform central limit theory and asymptotic confidence sequences", in units of σ/√n:
 *
 *   √( 2 (nρ² + 1) / (nρ²) × ln(√(nρ² + 1) / α) ),   ρ² = (−2 ln α + ln(−2 ln α + 1)) / n*
 */
export function sequentialMultiplier(shoppers: number, alpha: number): number {
  const rhoSquared = (-2 * Math.log(alpha) + Math.log(-2 * Math.log(alpha) + 1)) / TUNED_FOR_SHOPPERS;
  const information = shoppers * rhoSquared;
  return Math.sqrt(((2 * (information + 1)) / information) * Math.log(Math.sqrt(information + 1) / alpha));
}

export function differenceOf(variant: Estimate, control: Estimate, multiplier: number): Interval {
  const estimate = variant.mean - control.mean;
  const margin = multiplier * Math.sqrt(variant.variance + control.variance);
  return { estimate, low: estimate - margin, high: estimate + margin };
}

/**
 * `variant / control − 1` by Fieller's theorem: the ratios R with (a − Rb)² ≤ z² (var a + R² var b).
 * It excludes zero exactly when the difference does. Null while the control's mean may be zero.
 */
export function liftOf(variant: Estimate, control: Estimate, multiplier: number): Interval | null {
  const clearance = ({ mean, variance }: Estimate) => mean ** 2 - multiplier ** 2 * variance;
  if (clearance(control) <= 0) return null;
  const product = variant.mean * control.mean;
  const spread = Math.sqrt(Math.max(0, product ** 2 - clearance(control) * clearance(variant)));
  return {
    estimate: variant.mean / control.mean - 1,
    low: Math.max(0, (product - spread) / clearance(control)) - 1,
    high: (product + spread) / clearance(control) - 1,
  };
}
