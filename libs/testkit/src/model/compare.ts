import type { ModelEntry } from './model.ts';

const SCORE_TOLERANCE = 1e-12;

const describe = (entry: ModelEntry | undefined) =>
  entry
    ? `#${entry.rank} ${entry.productId}, previously ${entry.previousRank}` +
      `${entry.pinned ? ', pinned' : ''}${entry.filled ? ', filled' : ''}`
    : 'nothing';

/** The first place where a served list is not the model's. The order must be exact, and scores to 12 digits. */
export function firstDifference(served: ModelEntry[], expected: ModelEntry[]): string | undefined {
  for (let index = 0; index < Math.max(served.length, expected.length); index++) {
    const [got, wanted] = [served[index], expected[index]];
    const hasScore =
      wanted?.score === undefined || Math.abs(Number(got?.score) / wanted.score - 1) <= SCORE_TOLERANCE;
    if (describe(got) !== describe(wanted) || !hasScore)
      return `served ${describe(got)} (${got?.score}), but the model has ${describe(wanted)} (${wanted?.score})`;
  }
  return undefined;
}
