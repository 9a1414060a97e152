import type { Counter } from './changes.ts';
import { type Fact, NOBODY, shopperOf } from './fact.ts';
import type { Rules } from './rules.ts';

/** A like or an unlike. */
export type Vote = Fact;

const isLike = ({ type }: Vote) => type === 'like';

/** The latest vote stands. Ties go to the unlike, then by cell, so that arrival order never matters. */
function outranks(vote: Vote, other: Vote): boolean {
  return (
    (vote.occurredAtMs - other.occurredAtMs ||
      Number(isLike(other)) - Number(isLike(vote)) ||
      vote.cell - other.cell) > 0
  );
}

/** Of one shopper's votes on one product, the one that stands. With no shopper, each does. */
export function standingVotes<Kind extends Vote>(votes: readonly Kind[], rules: Rules): Kind[] {
  const admitted = votes.filter((vote) => rules.admits(vote));
  if (admitted.every((vote) => shopperOf(vote) === NOBODY)) return admitted;
  return [admitted.reduce((best, vote) => (outranks(vote, best) ? vote : best))];
}

/** Adds (`sign` 1) or takes back (-1) a standing vote. A known shopper's unlike only outranks their like. */
export function countVote(vote: Vote, sign: 1 | -1, counter: Counter): void {
  if (isLike(vote)) counter.add('likes', vote, sign);
  else if (shopperOf(vote) === NOBODY) counter.add('likes', vote, -sign);
}
