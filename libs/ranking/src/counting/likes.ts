import type { Changes, Placement } from './changes.ts';

/** A known shopper's like or unlike. */
export interface Vote extends Placement {
  liked: boolean;
}

/** The latest vote stands. Ties go to the unlike, then by cell, so that arrival order never matters. */
export function outranks(vote: Vote, other: Vote): boolean {
  return (
    (vote.occurredAtMs - other.occurredAtMs ||
      Number(other.liked) - Number(vote.liked) ||
      vote.cell - other.cell) > 0
  );
}

/** Adds (`sign` 1) or takes back (-1) what one shopper's votes on one product amount to. */
export function countVotes(votes: readonly Vote[], sign: 1 | -1, changes: Changes): void {
  if (votes.length === 0) return;
  const standing = votes.reduce((best, vote) => (outranks(vote, best) ? vote : best));
  if (standing.liked) changes.add('likes', standing, sign);
}
