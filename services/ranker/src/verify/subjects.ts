import { type BoardRecord, type BucketRecord, isAboveFloor, type LaneView } from '@bestboard/boards';
import type { Ledger } from '@bestboard/ledger';
import { cellsOf } from '@bestboard/ranking';
import { Scores } from '../boards/scores.ts';
import { columnWindows } from '../buckets/bucket.ts';
import type { Products } from '../sums/products.ts';
import type { Subject } from './compare.ts';
import { Expectation } from './expectation.ts';

interface Sources {
  ledger: Ledger;
  products: Products;
  view: LaneView;
}

export function bucketSubjects(
  { ledger, products, view }: Sources,
  buckets: readonly BucketRecord[],
): Subject[] {
  const columns = [...columnWindows(view, buckets)];
  const windows = columns.map(([, { window }]) => window);
  const expectation = new Expectation(ledger, products, cellsOf(view.id.audience), windows);
  return columns.map(([key, { name, window }]) => ({
    key,
    expectation,
    sample: (productIds) => view.sample('buckets', name, key, productIds),
    expected() {
      const entries = new Map<string, number>();
      window.sums.scan((product, sum) => entries.set(products.ids[product] as string, sum));
      return entries;
    },
  }));
}

/** The boards must share their scores and their anchor. */
export function boardSubjects(
  { ledger, products, view }: Sources,
  boards: readonly [string, BoardRecord][],
): Subject<BoardRecord>[] {
  const [, first] = boards[0] as [string, BoardRecord];
  const scores = new Scores(first.spec, ledger.calendar, first.anchorMs);
  const expectation = new Expectation(ledger, products, cellsOf(view.id.audience), scores.windows);
  return boards.map(([name]) => {
    const key = view.keys.prefix + name;
    return {
      key,
      expectation,
      sample: (productIds) => view.sample('boards', name, key, productIds),
      expected({ spec, floor, anchorMs }) {
        if (anchorMs !== scores.anchorMs) return undefined;
        const listersOf = products.listersAmong([spec], (filter) => filter);
        const entries = new Map<string, number>();
        scores.scan(floor?.[1] ?? Number.MIN_VALUE, (product, score) => {
          const productId = products.ids[product] as string;
          if (listersOf(products.listingOf(product)).length > 0 && isAboveFloor(productId, score, floor))
            entries.set(productId, score);
        });
        return entries;
      },
    };
  });
}
