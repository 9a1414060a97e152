import {
  ApiError,
  DEFAULT_SHOPPERS_LISTED,
  DEFAULT_SUSPECTS_LISTED,
  type ScoreShares,
  type ShoppersQuery,
  type SuspectList,
  type SuspectsQuery,
} from '@bestboard/api';
import type { Flags } from '@bestboard/flags';
import { MINUTE_MS, readId, type Shopper } from '@bestboard/ranking';
import pLimit from 'p-limit';
import type { Sources } from '../../boards/lookup.ts';
import { openBoard } from '../open-board.ts';
import { reportScoreShares } from './score-shares.ts';
import { reportSuspects } from './suspects.ts';

const MAX_WAITING = 20;
const MAX_MINUTES = 5;

/** Who made a score, and which scores look made up. Each reads a whole window's events, so they take turns. */
export function createFraudReports(sources: Sources, flags: Flags, patienceMs?: number) {
  const oneAtATime = pLimit(1);

  /** The work stops once the caller has gone, or has waited too long. */
  async function inTurn<Report>(caller: AbortSignal, make: (signal: AbortSignal) => Promise<Report>) {
    if (oneAtATime.pendingCount >= MAX_WAITING)
      throw new ApiError(
        'UNAVAILABLE',
        `${MAX_WAITING} requests for shoppers or suspects are waiting; try again`,
      );
    const deadline = AbortSignal.timeout(MAX_MINUTES * MINUTE_MS);
    const signal = AbortSignal.any([caller, deadline]);
    try {
      return await oneAtATime(() => {
        signal.throwIfAborted();
        return make(signal);
      });
    } catch (error) {
      if (deadline.aborted)
        throw new ApiError('UNAVAILABLE', `this took over ${MAX_MINUTES} minutes; choose a shorter period`);
      // For a caller who has hung up, the HTTP server's reason is a bare string.
      if (caller.aborted && !(error instanceof Error))
        throw new ApiError('UNAVAILABLE', 'the caller has gone');
      throw error;
    }
  }

  return {
    shoppers: (given: string, input: ShoppersQuery, shopper: Shopper, caller: AbortSignal) =>
      inTurn(caller, async (signal): Promise<ScoreShares> => {
        const productId = readId('productId', given);
        const { lookup, variant } = await openBoard(sources, flags, input, shopper, patienceMs);
        const size = input.size ?? DEFAULT_SHOPPERS_LISTED;
        return { ...(await reportScoreShares(lookup, productId, size, signal)), variant };
      }),

    suspects: (input: SuspectsQuery, shopper: Shopper, caller: AbortSignal) =>
      inTurn(caller, async (signal): Promise<SuspectList> => {
        const { lookup, variant } = await openBoard(sources, flags, input, shopper, patienceMs);
        return { ...(await reportSuspects(lookup, input.size ?? DEFAULT_SUSPECTS_LISTED, signal)), variant };
      }),
  };
}
