import {
  type BoardRecord,
  isAboveFloor,
  type LaneView,
  type SetRecord,
  type TallyRecord,
} from '@bestboard/boards';
import type { CatalogueMirror, Ledger } from '@bestboard/ledger';
import { getOrAdd, isListed, type Listing, type ProductFilter } from '@bestboard/ranking';
import { scoreFunction } from '../boards/source.ts';
import type { Subject } from './compare.ts';
import type { Expectation } from './expectation.ts';

const guards = (sets: readonly SetRecord[]) =>
  sets.map((set) => ({ name: set.name, json: JSON.stringify(set) }));

export function setSubjects(expectation: Expectation, sets: readonly SetRecord[]): Subject[] {
  return sets.flatMap((set) =>
    set.columns.map(({ key }) => ({ key, sets: guards([set]), expected: () => expectation.sumsOf(key) })),
  );
}

/** Keeps a tally's products grouped by listing, so that a category's board need not go through all of them. */
function indexByListing(catalogue: CatalogueMirror, productsNow: () => readonly string[]) {
  const newIndex = () => ({
    seq: catalogue.seq,
    products: productsNow(),
    count: 0,
    groups: new Map<Listing, string[]>(),
  });
  let index = newIndex();
  return (filter: ProductFilter): string[][] => {
    if (index.seq !== catalogue.seq || index.products !== productsNow()) index = newIndex();
    for (const productId of index.products.slice(index.count)) {
      getOrAdd(index.groups, catalogue.listingOf(productId), () => []).push(productId);
    }
    index.count = index.products.length;
    return [...index.groups].filter(([listing]) => isListed(listing, filter)).map(([, products]) => products);
  };
}

/** `expectation` is of the boards' tally, then of their baseline if they are trends. */
export function boardSubjects(
  { ledger, catalogue }: { ledger: Ledger; catalogue: CatalogueMirror },
  view: LaneView,
  expectation: Expectation,
  boards: readonly [string, BoardRecord][],
): Subject[] {
  const [key = '', baselineKey] = (expectation.sets as TallyRecord[]).map((tally) => tally.columns[0].key);
  const listedProducts = indexByListing(catalogue, () => expectation.productsOf(key));
  return boards.map(([name, { spec }]) => ({
    key: view.keys.prefix + name,
    boardName: name,
    sets: guards(expectation.sets),
    expected({ board }) {
      if (!board) return undefined;
      const scoreOf = scoreFunction(spec, ledger);
      const sums = expectation.sumsOf(key);
      const before = baselineKey === undefined ? undefined : expectation.sumsOf(baselineKey);
      const entries = new Map<string, number>();
      for (const products of listedProducts(spec)) {
        for (const productId of products) {
          const score = scoreOf(sums.get(productId) ?? 0, before?.get(productId) ?? 0);
          if (isAboveFloor(productId, score, board.floor)) entries.set(productId, score);
        }
      }
      return entries;
    },
  }));
}
