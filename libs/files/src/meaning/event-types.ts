import { createTypeLookup, EVENT_TYPES, type TypeMeaning } from '@bestboard/ranking';
import { foldWord, type GivenWords, givenTable, type WordLookup, wordLookup, wordTable } from './words.ts';

export interface TypeOptions {
  /** For rows that have none. */
  type?: string | undefined;
  typeNames?: GivenWords | undefined;
  /** The config file's, which `typeNames` stands over. */
  shopTypeNames?: Record<string, TypeMeaning> | undefined;
}

/** What exports and analytics tools call them, beside the names that the HTTP API knows. */
const EXPORT_TYPES = wordTable({
  view: 'pv viewitem productview viewproduct detailview 조회',
  cart: 'addedtocart productadded 장바구니',
  like: 'fav favorite favourite wishlist addtowishlist 찜',
  order: 'buy sale transaction ordercompleted 구매 주문 판매',
  cancel: 'return 취소 반품 환불',
});

export function typeLookup({ typeNames, shopTypeNames = {} }: TypeOptions): WordLookup<TypeMeaning> {
  const given = givenTable<TypeMeaning>('--type-name', typeNames, [...EVENT_TYPES, 'ignore']);
  const apiType = createTypeLookup({ typeNames: shopTypeNames, fieldNames: {} });
  return wordLookup((word) => given.get(foldWord(word)) ?? apiType(word) ?? EXPORT_TYPES.get(foldWord(word)));
}

export const usualType = typeLookup({});
