import { isDeepStrictEqual } from 'node:util';
import type { InputError, ProductUpdate, ShopperUpdate } from '@bestboard/ranking';
import { sql } from 'kysely';
import { removeProducts, writeProducts } from '../catalogue/products.ts';
import { readVariantOwners } from '../counting/lookups.ts';
import type { Outcome } from '../counting/outcome.ts';
import { anyOf, given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { writeAndRecount } from '../recount/runner.ts';
import { writeShoppers } from '../shoppers/profiles.ts';

/** Products or shoppers: things that an import overwrites, and whose earlier values its undo needs. */
export interface Editable<Update> {
  name: 'product' | 'shopper';
  idOf(update: Update): string;
  /** Each existing one as the update that would set all of its fields. */
  read(trx: Db, ids: string[]): Promise<Update[]>;
  put(current: Write, updates: readonly Update[]): Promise<(InputError | undefined)[]>;
  remove(current: Write, ids: string[]): Promise<unknown>;
}

export const PRODUCTS: Editable<ProductUpdate> = {
  name: 'product',
  idOf: (update) => update.productId,
  async read(trx, ids) {
    const { rows } = await sql<ProductUpdate>`
      select product_id as "productId", name, brand, price, image_url as "imageUrl", url, categories,
        sold_out as "soldOut", hidden,
        array(select variant_id from variants where product_id = products.product_id order by 1) as "variantIds"
      from products where product_id = ${anyOf(ids)} and not removed
    `.execute(trx);
    return rows;
  },
  put: writeProducts,
  remove: removeProducts,
};

export const SHOPPERS: Editable<ShopperUpdate> = {
  name: 'shopper',
  idOf: (update) => update.userId,
  read: (trx, ids) =>
    trx
      .selectFrom('shoppers')
      .select(['user_id as userId', 'gender', 'birth_year as birthYear'])
      .where('user_id', '=', anyOf(ids))
      .execute(),
  put: (current, updates) => writeShoppers(current, updates).then(() => []),
  remove: ({ trx }, ids) => trx.deleteFrom('shoppers').where('user_id', '=', anyOf(ids)).execute(),
};

async function readById<Update>(
  trx: Db,
  editable: Editable<Update>,
  ids: string[],
): Promise<Map<string, Update>> {
  return new Map((await editable.read(trx, ids)).map((found) => [editable.idOf(found), found]));
}

async function putUndoably<Update>(
  current: Write,
  editable: Editable<Update>,
  importId: number,
  updates: readonly Update[],
): Promise<Outcome[]> {
  const ids = updates.map(editable.idOf);
  const before = await readById(current.trx, editable, ids);
  const conflicts = await editable.put(current, updates);
  const after = await readById(current.trx, editable, ids);
  const changed = new Set(ids.filter((id) => !isDeepStrictEqual(before.get(id), after.get(id))));
  await sql`
    insert into imported_edits (import_id, subject, id, before, after)
    select ${importId}::integer, ${editable.name}::text, * from ${given([...changed], {
      id: ['text', (id) => id],
      before: ['json', (id) => JSON.stringify(before.get(id) ?? null)],
      after: ['json', (id) => JSON.stringify(after.get(id))],
    })}
  `.execute(current.trx);
  return ids.map((id, index) => conflicts[index] ?? (changed.has(id) ? 'accepted' : 'duplicate'));
}

/** Applies updates, at most one per id and import. One that changes nothing is a duplicate. */
export function importEdits<Update>(
  ledger: Ledger,
  editable: Editable<Update>,
  importId: number,
  updates: readonly Update[],
): Promise<Outcome[]> {
  return writeAndRecount(ledger, (current) => putUndoably(current, editable, importId, updates));
}

/** The products that the catalogue has neither as products nor as variants. */
export async function lackingProducts(db: Db, products: readonly ProductUpdate[]): Promise<ProductUpdate[]> {
  const ids = products.map(PRODUCTS.idOf);
  const listed = await readById(db, PRODUCTS, ids);
  const variants = await readVariantOwners(db, ids);
  return products.filter(({ productId }) => !listed.has(productId) && !variants.has(productId));
}

/** Lists the products that the catalogue lacks, and tells how many they were. */
export function fillInProducts(
  ledger: Ledger,
  importId: number,
  products: readonly ProductUpdate[],
): Promise<number> {
  return write(ledger, async (current) => {
    const lacking = await lackingProducts(current.trx, products);
    return (await putUndoably(current, PRODUCTS, importId, lacking)).length;
  });
}

export interface Edit<Update> {
  id: string;
  /** Null if the import added it. */
  before: Update | null;
  after: Update;
}

/** Takes back up to `limit` edits, and gives them. Whatever has been changed again since stays as it is. */
export async function undoEdits<Update extends object>(
  current: Write,
  editable: Editable<Update>,
  importId: number,
  limit: number,
): Promise<Edit<Update>[]> {
  const { rows: edits } = await sql<Edit<Update>>`
    delete from imported_edits where ctid = any(array(
      select ctid from imported_edits where import_id = ${importId} and subject = ${editable.name} limit ${limit}
    )) returning id, before, after
  `.execute(current.trx);
  if (edits.length === 0) return edits;
  const standing = await readById(
    current.trx,
    editable,
    edits.map(({ id }) => id),
  );

  const added = edits.filter(
    ({ id, before, after }) => !before && isDeepStrictEqual(standing.get(id), after),
  );
  await editable.remove(
    current,
    added.map(({ id }) => id),
  );
  const restored = edits.flatMap(({ id, before, after }): Update[] => {
    const now = standing.get(id);
    if (!before || !now) return [];
    const fields = Object.keys(now) as (keyof Update)[];
    const untouched = fields.filter((field) => isDeepStrictEqual(now[field], after[field]));
    return [{ ...now, ...Object.fromEntries(untouched.map((field) => [field, before[field]])) }];
  });
  await editable.put(current, restored);
  return edits;
}
