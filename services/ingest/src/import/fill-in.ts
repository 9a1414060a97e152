import type { ReadValues } from '@bestboard/files';
import {
  fillInProducts,
  type Ledger,
  lackingProducts,
  type RowOrigin,
  type StagedRow,
} from '@bestboard/ledger';
import { InputError, orInputError, type ProductUpdate, readProduct } from '@bestboard/ranking';
import { LRUCache } from 'lru-cache';
import type { ImportRun } from './import-run.ts';

const DETAILS = [
  ['name', 'name'],
  ['brand', 'brand'],
  ['category', 'categories'],
] as const;

/** Stages what event rows say about their products. */
export function createDetailRowMaker(run: ImportRun) {
  // Only the first value counts, so this spares staging one for nearly every row. Forgetting does no harm.
  const staged = new LRUCache<string, true>({ max: 200_000 });

  return ({ fields, faults }: ReadValues, origin: RowOrigin): StagedRow<ProductUpdate>[] => {
    const { productId } = fields;
    if (typeof productId !== 'string') return [];
    return DETAILS.flatMap(([column, field]) => {
      const value = fields[column];
      const fault = faults?.[column];
      if (value === undefined && !fault) return [];
      const key = `${column} ${productId}`;
      if (staged.has(key)) return [];
      const product = fault
        ? new InputError(fault)
        : orInputError(() => readProduct({ productId, [field]: value }));
      if (product instanceof InputError) {
        run.report(origin, `${product.message}; the row counts without it`);
        return [];
      }
      staged.set(key, true);
      return { origin, section: 'details', key: productId, part: column, payload: product };
    });
  };
}

/** Lists the products that the catalogue lacks, each detail from the first row that has it. Tells how many. */
export async function fillInCatalogue(ledger: Ledger, run: ImportRun): Promise<number> {
  const { importId } = run.summary;
  let filledIn = 0;
  for await (const groups of run.groups<ProductUpdate>('details', 'byGroup')) {
    const products = groups.map(
      (rows): ProductUpdate => Object.assign({}, ...rows.map((row) => row.payload).reverse()),
    );
    filledIn +=
      importId === null
        ? (await lackingProducts(ledger.db, products)).length
        : await fillInProducts(ledger, importId, products);
  }
  return filledIn;
}
