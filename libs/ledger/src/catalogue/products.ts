import { isDeepStrictEqual } from 'node:util';
import { InputError, type ProductUpdate, withAncestors } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import type { Tables } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import { writeAndRecount } from '../recount/runner.ts';
import { findVariantConflicts, writeVariants } from './variants.ts';

export type ProductRow = Tables['products'];

function blankRow(productId: string): ProductRow {
  const details = { name: null, brand: null, price: null, image_url: null, url: null, categories: [] };
  return {
    product_id: productId,
    ...details,
    sold_out: false,
    hidden: false,
    taken_down: false,
    removed: true,
    seq: 0,
  };
}

function updatedRow(row: ProductRow, update: ProductUpdate): ProductRow {
  const {
    name = row.name,
    brand = row.brand,
    price = row.price,
    imageUrl = row.image_url,
    url = row.url,
  } = update;
  const { categories = row.categories, soldOut = row.sold_out, hidden = row.hidden } = update;
  return {
    ...row,
    name,
    brand,
    price,
    image_url: imageUrl,
    url,
    categories,
    sold_out: soldOut,
    hidden,
    removed: false,
  };
}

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

/** A stored row keeps its `taken_down`. */
async function storeRows(current: Write, rows: ProductRow[]): Promise<void> {
  if (rows.length === 0) return;
  const { trx, seq } = current;
  current.changesCatalogue = true;
  await sql`
    insert into products
    select * from json_populate_recordset(null::products, ${JSON.stringify(rows.map((row) => ({ ...row, seq })))})
    on conflict (product_id) do update set
      (name, brand, price, image_url, url, categories, sold_out, hidden, removed, seq) =
      (excluded.name, excluded.brand, excluded.price, excluded.image_url, excluded.url, excluded.categories,
        excluded.sold_out, excluded.hidden, excluded.removed, excluded.seq)
  `.execute(trx);
  await storeCategories(current, new Set(rows.flatMap((row) => row.categories)));
}

/** Applies the updates in order. Gives, at an update's index, the reason if it was refused. */
export async function writeProducts(
  current: Write,
  updates: readonly ProductUpdate[],
): Promise<(InputError | undefined)[]> {
  const conflicts = await findVariantConflicts(current, updates);
  const taken = updates.filter((_, index) => !conflicts[index]);
  const productIds = taken.map((update) => update.productId);
  const storedRows = await current.trx
    .selectFrom('products')
    .selectAll()
    .where('product_id', '=', anyOf(productIds))
    .execute();
  const stored = new Map(storedRows.map((row) => [row.product_id, row]));
  const rows = new Map(stored);
  const variantIdsByProduct = new Map<string, string[]>();
  for (const update of taken) {
    rows.set(update.productId, updatedRow(rows.get(update.productId) ?? blankRow(update.productId), update));
    if (update.variantIds) variantIdsByProduct.set(update.productId, update.variantIds);
  }
  // A nightly sync mostly repeats what is stored, and that should cost the servers nothing.
  await storeRows(
    current,
    [...rows.values()].filter((row) => !isDeepStrictEqual(row, stored.get(row.product_id))),
  );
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

/** The rows stay, blank and marked, so that servers following the catalogue see them go. */
export async function removeProducts(current: Write, productIds: readonly string[]): Promise<void> {
  await storeRows(current, productIds.map(blankRow));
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
