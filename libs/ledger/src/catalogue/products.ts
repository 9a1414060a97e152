import { InputError, type ProductUpdate, withAncestors } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import { writeAndRecount } from '../recount/runner.ts';
import {
  blankRow,
  categoriesIn,
  isSameRow,
  type ProductRow,
  readRows,
  replaceRows,
  updatedRow,
} from './product-rows.ts';
import { findVariantConflicts, writeVariants } from './variants.ts';

/** Servers hold every category in memory, and the facet list sends them all. */
const MAX_CATEGORIES = 100_000;

async function storeCategories({ trx, seq }: Write, categories: Set<string>): Promise<void> {
  const refuseIfTooMany = (count: number) => {
    if (count > MAX_CATEGORIES) {
      throw new InputError(
        `a shop may have up to ${MAX_CATEGORIES} categories, ancestors included; none of these products was taken`,
      );
    }
  };
  refuseIfTooMany(categories.size);
  const paths = withAncestors([...categories]);
  const added =
    await sql`insert into categories select unnest(${paths}::text[]), ${seq}::bigint on conflict do nothing`.execute(
      trx,
    );
  if (!added.numAffectedRows) return;
  const { count } = await trx
    .selectFrom('categories')
    .select((row) => row.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  refuseIfTooMany(count);
}

async function storeRows(
  current: Write,
  rows: Iterable<ProductRow>,
  stored: ReadonlyMap<string, ProductRow>,
): Promise<void> {
  // A nightly sync mostly repeats what is stored, and that should cost the servers nothing.
  const changed = [...rows].filter((row) => {
    const before = stored.get(row.product_id);
    return !before || !isSameRow(row, before);
  });
  if (changed.length === 0) return;
  current.changesCatalogue = true;
  replaceRows(current, changed, stored);
  await storeCategories(
    current,
    new Set([...new Set(changed.map((row) => row.paths))].flatMap(categoriesIn)),
  );
}

/** Applies the updates in order. Gives, at an update's index, the reason if it was refused. */
export async function writeProducts(
  current: Write,
  updates: readonly ProductUpdate[],
): Promise<(InputError | undefined)[]> {
  const conflicts = await findVariantConflicts(current, updates);
  const taken = updates.filter((_, index) => !conflicts[index]);
  const stored = await readRows(
    current.trx,
    taken.map((update) => update.productId),
  );
  const rows = new Map<string, ProductRow>();
  const variantIdsByProduct = new Map<string, string[]>();
  for (const update of taken) {
    const { productId, variantIds } = update;
    rows.set(
      productId,
      updatedRow(rows.get(productId) ?? stored.get(productId) ?? blankRow(productId), update),
    );
    if (variantIds) variantIdsByProduct.set(productId, variantIds);
  }
  await storeRows(current, rows.values(), stored);
  await writeVariants(current, variantIdsByProduct);
  return conflicts;
}

/** A longer merge of variants goes on in the ranker. */
const MERGE_PATIENCE_MS = 20_000;

export async function putProducts(
  ledger: Ledger,
  updates: readonly ProductUpdate[],
): Promise<(InputError | undefined)[]> {
  const signal = AbortSignal.timeout(MERGE_PATIENCE_MS);
  return writeAndRecount(ledger, (current) => writeProducts(current, updates), signal);
}

/** The rows stay, blank and marked, so that servers following the catalogue see them go. A takedown stays too. */
export async function removeProducts(current: Write, productIds: readonly string[]): Promise<void> {
  const stored = await readRows(current.trx, productIds);
  await storeRows(
    current,
    productIds.map((productId) => blankRow(productId, stored.get(productId)?.taken_down)),
    stored,
  );
  await writeVariants(current, new Map(productIds.map((productId) => [productId, []])));
}

/** Finds products, hidden ones too, whose id is `text` or whose name or brand holds it. */
export async function searchProducts({ db }: Ledger, text: string, limit: number): Promise<string[]> {
  const { rows } = await sql<{ product_id: string }>`
    select product_id from products
    where (taken_down or not removed) and (product_id = ${text} or strpos(lower(concat_ws(' ', brand, name)), lower(${text})) > 0)
    order by product_id = ${text} desc, product_id limit ${limit}
  `.execute(db);
  return rows.map((row) => row.product_id);
}
