import type { Columns } from '../database/bulk.ts';

/** One shopper's likes or order lines of one product. Both tables are indexed by it. */
export interface AccountId {
  productId: string;
  holder: number;
}

export const accountKey = ({ productId, holder }: AccountId) => `${holder} ${productId}`;

export function distinctAccounts<Id extends AccountId>(ids: readonly Id[]): Id[] {
  return [...new Map(ids.map((id) => [accountKey(id), id])).values()];
}

export const ACCOUNT_COLUMNS = {
  product_id: ['id', (id) => id.productId],
  holder: ['bigint', (id) => id.holder],
} satisfies Columns<AccountId>;
