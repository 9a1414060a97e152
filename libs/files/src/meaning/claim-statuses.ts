import { isMarked } from '../values/cells.ts';
import { usualOrderStatus } from './order-statuses.ts';
import { foldWord, type WordLookup, wordLookup, wordTable } from './words.ts';

/** How a claim for a refund, a return or a cancel stands. Only a granted one takes the sale back. */
export type ClaimStatus = 'granted' | 'refused' | 'open';

const USUAL = wordTable<ClaimStatus>({
  granted: `approved accepted granted complete completed done finished processed issued paid received success
    successful succeeded full yes y true 완료 승인 처리완료`,
  refused: 'rejected declined denied refused failed expired withdrawn 거부 거절 반려 철회',
  open: `new open pending requested initiated submitted processing inprogress inreview underreview intransit partial
    partiallyrefunded notreturned notrefunded notcancelled notcanceled notrequested kept
    요청 신청 접수 처리중 보류 취소안함`,
});

/** `Refund status`, but not `Order/return status`, which speaks of both. */
export const namesClaim = (foldedName: string) =>
  /^(?:order|item|line)?(?:return|refund|cancel|rma|반품|환불|취소)\p{L}*(?:status|state|상태|현황|구분)$/u.test(
    foldedName,
  );

export function claimStatusLookup(foldedName: string): WordLookup<ClaimStatus> {
  const isOfCancels = /cancel|취소/.test(foldedName);
  return wordLookup((word) => {
    if (!isMarked(word)) return 'open';
    const folded = foldWord(word);
    // Among returns, it may be the order that was cancelled, or the return.
    if (/^(?:cancell?ed|취소)$/.test(folded) && !isOfCancels) return undefined;
    const own =
      USUAL.get(folded) ??
      USUAL.get(folded.replace(/^(?:return|refund|cancel(?:lation)?|반품|환불|취소)/, ''));
    return own ?? (usualOrderStatus(word) === 'cancelled' ? 'granted' : undefined);
  });
}
