import { InputError, type ProductUpdate, quote } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../counting/lookups.ts';
import { anyOf } from '../database/bulk.ts';
import { copyText } from '../database/copy.ts';
import type { Write } from '../log/write.ts';
import { queueRecount } from '../recount/queue.ts';

/** For each update, the reason why its `variantIds` cannot be taken, if there is one. */
export async function findVariantConflicts(
  { trx }: Write,
  updates: readonly ProductUpdate[],
): Promise<(InputError | undefined)[]> {
  const listing = updates.filter((update) => update.variantIds?.length);
  if (listing.length === 0) return [];
  const relisted = new Set(updates.filter((update) => update.variantIds).map((update) => update.productId));
  const stored = await readVariantOwners(
    trx,
    listing.map((update) => update.productId),
  );
  const owners = new Map([...stored].filter(([, ownerId]) => !relisted.has(ownerId)));
  const listedIds: string[] = [];
  for (const { variantIds = [] } of listing) for (const variantId of variantIds) listedIds.push(variantId);
  const listed = anyOf(listedIds);
  const takedowns = await trx
    .selectFrom('products')
    .select('product_id')
    .where('product_id', '=', listed)
    .where('taken_down', '=', true)
    .execute();
  const takenDown = new Set(takedowns.map((row) => row.product_id));
  const storedParents = await trx
    .selectFrom('variants')
    .select('product_id')
    .where('product_id', '=', listed)
    .execute();
  const parents = new Set(storedParents.map((row) => row.product_id).filter((id) => !relisted.has(id)));

  return updates.map(({ productId, variantIds }) => {
    if (!variantIds?.length) return undefined;
    if (owners.has(productId)) {
      return new InputError(
        `variantIds: this product is itself a variant of ${quote(owners.get(productId))}`,
      );
    }
    for (const variantId of variantIds) {
      const ownerId = owners.get(variantId) ?? productId;
      if (takenDown.has(variantId))
        return new InputError(
          `variantIds: ${quote(variantId)} was hidden through the admin API, and would be listed under this product`,
        );
      if (parents.has(variantId))
        return new InputError(`variantIds: ${quote(variantId)} has variants of its own`);
      if (ownerId !== productId)
        return new InputError(`variantIds: ${quote(variantId)} is also listed by ${quote(ownerId)}`);
    }
    parents.add(productId);
    for (const variantId of variantIds) owners.set(variantId, productId);
    return undefined;
  });
}

/** Stores each product's variants. A recount moves what was counted under a new one's own id. */
export async function writeVariants(write: Write, variantIdsByProduct: Map<string, string[]>): Promise<void> {
  if (variantIdsByProduct.size === 0) return;
  const { trx, statements } = write;
  const owners = new Map<string, string>();
  for (const [productId, variantIds] of variantIdsByProduct)
    for (const variantId of variantIds) owners.set(variantId, productId);
  const stored = await trx
    .selectFrom('variants')
    .select(['variant_id', 'product_id'])
    .where('product_id', '=', anyOf(variantIdsByProduct.keys()))
    .execute();
  const dropped: string[] = [];
  for (const { variant_id: variantId, product_id: productId } of stored) {
    if (owners.get(variantId) === productId) owners.delete(variantId);
    else dropped.push(variantId);
  }
  if (dropped.length + owners.size === 0) return;

  // Those that are left are new, or come from another product.
  statements.send(sql`delete from variants where variant_id = ${anyOf([...dropped, ...owners.keys()])}`);
  const added = Array.from(owners, ([from, to]) => ({ from, to }));
  statements.copy('variants', added, ({ from, to }) => `${copyText(from)}\t${copyText(to)}\n`);
  const moves = added.filter(({ from }) => write.products.known.numbers.has(from));
  if (moves.length > 0) await queueRecount(write, { moves });
}
