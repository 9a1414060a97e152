import { type EventReceipt, failure, success, type UpdateReceipt } from '@bestboard/api';

/** 400 only when nothing at all was of use. */
export function replyWith(receipt: EventReceipt | UpdateReceipt, entryCount: number): Response {
  const [first] = receipt.rejected;
  if (!first || receipt.rejected.length < entryCount) return success(receipt);
  return failure(
    'BAD_REQUEST',
    entryCount === 1 ? first.reason : `every entry was rejected; the first because ${first.reason}`,
    receipt,
  );
}
