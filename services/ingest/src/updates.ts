import type { UpdateReceipt } from '@bestboard/api';
import { InputError } from '@bestboard/ranking';

/** Stores the products or shoppers that could be read. `store` gives, at an update's index, why it was refused. */
export async function applyUpdates<Update>(
  entries: readonly (Update | InputError)[],
  store: (updates: Update[]) => Promise<(InputError | undefined)[]>,
): Promise<UpdateReceipt> {
  const updates = entries.filter((entry): entry is Update => !(entry instanceof InputError));
  const refusals = (updates.length > 0 ? await store(updates) : []).values();
  const rejected = entries.flatMap((entry, index) => {
    const error = entry instanceof InputError ? entry : refusals.next().value;
    return error ? [{ index, reason: error.message }] : [];
  });
  return { accepted: entries.length - rejected.length, rejected };
}
