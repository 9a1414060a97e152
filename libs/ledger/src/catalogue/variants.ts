import { InputError, type ProductUpdate, quote } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../counting/lookups.ts';
import { anyOf, given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';
import { queueRecount } from '../recount/queue.ts';

type Owners = Map<string, string>;

const ownersTable = (owners: Owners) =>
  given([...owners], {
    variant_id: ['text', ([variantId]) => variantId],
    owner_id: ['text', ([, ownerId]) => ownerId],
  });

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
  const listed = anyOf(listing.flatMap((update) => update.variantIds ?? []));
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
  const { trx } = write;
  const owners: Owners = new Map(
    [...variantIdsByProduct].flatMap(([productId, ids]) => ids.map((id) => [id, productId] as const)),
  );
  const stored = await readVariantOwners(trx, owners.keys());
  const listed = await trx
    .selectFrom('variants')
    .select('variant_id')
    .where('product_id', '=', anyOf(variantIdsByProduct.keys()))
    .execute();
  const dropped = listed.map((row) => row.variant_id).filter((id) => !owners.has(id));
  if (dropped.length > 0) await trx.deleteFrom('variants').where('variant_id', '=', anyOf(dropped)).execute();

  const changed: Owners = new Map(
    [...owners].filter(([variantId, ownerId]) => stored.get(variantId) !== ownerId),
  );
  if (changed.size === 0) return;
  await sql`
    insert into variants (variant_id, product_id) select * from ${ownersTable(changed)}
    on conflict (variant_id) do update set product_id = excluded.product_id
  `.execute(trx);
  const moves = [...changed].flatMap(([from, to]) =>
    write.products.known.numbers.has(from) ? { from, to } : [],
  );
  if (moves.length > 0) await queueRecount(write, { moves });
}
