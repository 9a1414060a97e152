import type { Union } from '@bestboard/boards';
import { groupBy, isExact, sumOf, type Term, type Weights } from '@bestboard/ranking';
import { type Bucket, MAX_UNION_ENTRIES } from './bucket.ts';

export interface UnionPlan {
  sources: Union['sources'];
  entryCount: number;
  /** No sum on the way can be further from zero. */
  bound: number;
}

/** The fewest buckets that make up the terms exactly, or nothing if some are missing. */
function cover(
  buckets: Iterable<Bucket>,
  terms: readonly Term[],
  horizonMs: number,
): { bucket: Bucket; factor: number }[] | undefined {
  const longestFirst = [...buckets].sort((a, b) => b.toMs - a.toMs);
  const byStart = groupBy(longestFirst, (bucket) => bucket.fromMs);
  const parts = [];
  for (const { fromMs, toMs, factor } of terms) {
    for (let atMs = fromMs; atMs < Math.min(toMs, horizonMs); ) {
      const bucket = byStart.get(atMs)?.find((each) => each.toMs <= toMs);
      if (!bucket) return undefined;
      parts.push({ bucket, factor });
      atMs = bucket.toMs;
    }
  }
  return parts;
}

/**
 * How `ZUNIONSTORE` makes each of `weightings` over the terms, if the buckets cover those, and it can do so quickly
 * and exactly. No event lies at or after `horizonMs`.
 */
export function planUnions(
  buckets: Iterable<Bucket>,
  terms: readonly Term[],
  weightings: readonly Weights[],
  horizonMs: number,
): UnionPlan[] | undefined {
  const parts = cover(buckets, terms, horizonMs);
  if (!parts) return undefined;
  const plans = weightings.map((weights): UnionPlan => {
    const used = parts
      .flatMap(({ bucket, factor }) =>
        bucket.columns.map((column) => ({ column, weight: factor * (weights[column.signal] ?? 0) })),
      )
      .filter(({ column, weight }) => weight !== 0 && column.size > 0);
    return {
      sources: used.map(({ column, weight }) => ({ key: column.key, weight })),
      entryCount: sumOf(used, ({ column }) => column.size),
      bound: sumOf(used, ({ column, weight }) => Math.abs(weight) * column.bound),
    };
  });
  const isQuick = sumOf(plans, ({ entryCount }) => entryCount) <= MAX_UNION_ENTRIES;
  return isQuick && plans.every(({ bound }) => isExact(bound)) ? plans : undefined;
}
