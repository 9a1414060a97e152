/** A rise is listed from two standard deviations, which chance alone reaches about one time in forty. */
export const TREND_THRESHOLD = 2;

/**
 * How surely a count has risen: z = (now − before) / √(now + before). If the rate had not changed, each
 * event would fall in either window like a coin toss, and z is that binomial test's statistic.
 * Gives 0 for a product that is not listed.
 */
export function trendScore(now: number, before: number): number {
  const baseline = Math.max(before, 0);
  if (now <= baseline) return 0;
  // Rounded, so that equal rises tie however the division came out.
  const z = Math.round(((now - baseline) / Math.sqrt(now + baseline)) * 1e9) / 1e9;
  return z >= TREND_THRESHOLD ? z : 0;
}
