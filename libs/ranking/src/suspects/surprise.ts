/** So many out of so many. */
export interface Ratio {
  hits: number;
  of: number;
}

/** Honest products differ from each other, so up to this many times the usual odds is no surprise at all. */
export const ODDS_ALLOWED = 2;

/** One shopper or order is never taken for rarer than one in a hundred. */
export const MOST_SURPRISE_EACH = Math.log(100);

/** Wilson's bound at one standard error, so that a shop with few shoppers accuses nobody lightly. */
function upperBound({ hits, of }: Ratio): number {
  return of === 0 ? 1 : (hits + 0.5 + Math.sqrt((hits * (of - hits)) / of + 0.25)) / (of + 1);
}

const weighedLog = (count: number, expected: number) =>
  count === 0 ? 0 : count * Math.log(count / expected);

/**
 * How unlikely so high a ratio is on an honest product, as −ln of Chernoff's bound on the binomial tail:
 * 7 is one chance in a thousand, and 14 one in a million. Any share up to `harmlessShare` gives 0.
 */
export function surpriseOf({ hits, of }: Ratio, usual: Ratio, harmlessShare = 0): number {
  const bound = upperBound(usual);
  const allowed = Math.max(harmlessShare, (ODDS_ALLOWED * bound) / (1 + (ODDS_ALLOWED - 1) * bound));
  if (hits <= allowed * of) return 0;
  return weighedLog(hits, allowed * of) + weighedLog(of - hits, (1 - allowed) * of);
}

/** The same for a count with no upper limit, by the Poisson tail. */
export function surpriseOfCount(count: number, expected: number): number {
  return count <= expected ? 0 : weighedLog(count, expected) - (count - expected);
}
