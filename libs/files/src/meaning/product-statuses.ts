import { isNo, isYes } from '../values/cells.ts';
import { possibleNumbers } from '../values/numbers.ts';
import { foldWord, type GivenWords, givenTable, wordLookup, wordTable } from './words.ts';

export const PRODUCT_STATUSES = ['listed', 'hidden', 'inStock', 'soldOut'] as const;
export type ProductStatus = (typeof PRODUCT_STATUSES)[number];

const USUAL = wordTable<ProductStatus>({
  listed: `active enabled published publish live online public listed visible catalog catalogue catalog,search
    진열 진열함 전시 전시중 노출`,
  hidden: `inactive disabled unpublished draft pending private offline unlisted hidden archived deleted trash
    discontinued search notvisible notvisibleindividually
    미진열 진열안함 전시중지 전시대기 숨김 비노출 판매대기 판매중지 판매종료 판매금지 승인대기 단종`,
  inStock: `instock available availablefororder preorder backorder onbackorder lowstock limitedstock limitedavailability
    buildtoorder 판매 판매중 판매함 재고있음`,
  soldOut: 'outofstock soldout unavailable notavailable 품절 일시품절 판매안함 재고없음',
});

/** What a cell says, in a column about stock or in one about whether the product is shown. */
export function productStatusLookup(statusNames?: GivenWords) {
  const given = givenTable('--status-name', statusNames, PRODUCT_STATUSES);
  const named = wordLookup((word) => {
    const folded = foldWord(word);
    return given.get(folded) ?? USUAL.get(folded.replace(/^https?:\/\/schema\.org\//, ''));
  });
  return (cell: unknown, isAboutStock: boolean): ProductStatus | undefined => {
    const [yes, no] = isAboutStock ? (['inStock', 'soldOut'] as const) : (['listed', 'hidden'] as const);
    // Folding would take the sign from a stock that is oversold.
    const [count] = isAboutStock ? possibleNumbers(cell) : [];
    if (count !== undefined) return count > 0 ? yes : no;
    return named(cell) ?? (isYes(cell) ? yes : isNo(cell) && cell !== '-' ? no : undefined);
  };
}

export const usualProductStatus = productStatusLookup();
