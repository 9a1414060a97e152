import { PIPELINE_SIGNALS, SIGNALS, type Signal } from '../signals.ts';
import { DAY_MS } from '../time/calendar.ts';
import type { Backer } from './crowd.ts';

/** An order that is gone within this time was perhaps never meant. Honest returns take longer. */
export const SOON_CANCELLED_MS = 2 * DAY_MS;

const FIRST_OTHER_BIT = 1 << SIGNALS.length;
const bitsOf = (signals: readonly Signal[]) =>
  signals.reduce((bits, signal) => bits | (1 << SIGNALS.indexOf(signal)), 0);

/** What can be said of a shopper with yes or no, as bits. Below these, there is one for each signal that they gave. */
export const TRAIT = {
  alone: FIRST_OTHER_BIT,
  new: 2 * FIRST_OTHER_BIT,
  cancelled: 4 * FIRST_OTHER_BIT,
  /** Any of the bits that say that they liked or bought. */
  keen: 4 * FIRST_OTHER_BIT + bitsOf(['likes', ...PIPELINE_SIGNALS.SALES]),
};

/** A shopper's traits together. The accounts of a ring run one script, so they have few manners between them. */
export function mannerOf(backer: Backer, firstSeenMs: number | null, touchesNothingElse: boolean): number {
  let manner = bitsOf(Object.keys(backer.amounts) as Signal[]);
  if (touchesNothingElse) manner |= TRAIT.alone;
  if (firstSeenMs !== null && backer.arrivedAtMs - firstSeenMs < DAY_MS) manner |= TRAIT.new;
  return backer.soonCancelled > 0 ? manner | TRAIT.cancelled : manner;
}
