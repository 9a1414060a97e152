import {
  cellsOf,
  countVotes,
  EVERYONE,
  forEachAmount,
  groupBy,
  HOUR_MS,
  InputError,
  OPEN_END_MS,
  type ProductUpdate,
  quote,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../counting/lookups.ts';
import { recountOrders } from '../counting/order-book.ts';
import { type StoredVote, VoteBook } from '../counting/vote-book.ts';
import { anyOf, given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';
import { type RowRange, visitRowsAndLog } from '../totals/read-signals.ts';

type Owners = Map<string, string>;

const ownersTable = (owners: Owners) =>
  given([...owners], {
    variant_id: ['text', ([variantId]) => variantId],
    owner_id: ['text', ([, ownerId]) => ownerId],
  });

async function moveOrders(write: Write, owners: Owners): Promise<void> {
  const lines = await write.trx
    .selectFrom('order_lines')
    .select('order_id')
    .where('product_id', '=', anyOf(owners.keys()))
    // A cancel that named the variant may now reach a line under the product's own id.
    .union(write.trx.selectFrom('cancels').select('order_id').where('sku', '=', anyOf(owners.keys())))
    .execute();
  if (lines.length === 0) return;
  await recountOrders(write, new Set(lines.map((line) => line.order_id)), () =>
    sql`update order_lines set product_id = owner_id from ${ownersTable(owners)} where product_id = variant_id`.execute(
      write.trx,
    ),
  );
}

/** Moves views, carts and likes slice by slice.  */
async function moveEngagement({ trx, changes }: Write, owners: Owners): Promise<void> {
  await sql`select from totals_head for share`.execute(trx);
  const counted = await trx
    .selectFrom('counted_products')
    .selectAll()
    .where('product_id', '=', anyOf(owners.keys()))
    .execute();
  const firstMs = counted.reduce((earliest, row) => Math.min(earliest, row.first_ms), OPEN_END_MS);
  // Hour rows, which begin up to an hour before their first slot, and slot rows hold everything once.
  const ranges = (['hour', 'slot'] as const).map(
    (grain): RowRange => ({ grain, fromMs: firstMs - HOUR_MS, toMs: OPEN_END_MS }),
  );
  const spans = [{ fromMs: -OPEN_END_MS, toMs: OPEN_END_MS }];
  const query = {
    spans,
    signals: ['views', 'carts', 'likes'] as const,
    cells: cellsOf(EVERYONE),
    productIds: new Set(owners.keys()),
  };

  await visitRowsAndLog(trx, ranges, query, ({ signal, startMs: occurredAtMs, cell, amounts }) =>
    forEachAmount(amounts, (variantId, amount) => {
      changes.add(signal, { productId: variantId, occurredAtMs, cell }, -amount);
      changes.add(signal, { productId: owners.get(variantId) ?? variantId, occurredAtMs, cell }, amount);
    }),
  );
}

/** A shopper who liked two sizes likes the product once. The likes themselves have moved already. */
async function mergeVotes(write: Write, owners: Owners): Promise<void> {
  const { rows } = await sql<StoredVote>`
    delete from votes where product_id = ${anyOf(owners.keys())}
    returning shopper, product_id as "productId", import_id as "importId", occurred_at_ms as "occurredAtMs", cell, liked
  `.execute(write.trx);
  const onOwner = (vote: StoredVote) => ({
    ...vote,
    productId: owners.get(vote.productId) ?? vote.productId,
  });
  const book = (await VoteBook.load(write, rows.map(onOwner))).retract();
  for (const votes of groupBy(rows, (vote) => `${vote.shopper}\n${vote.productId}`).values()) {
    countVotes(votes.map(onOwner), -1, write.changes);
  }
  for (const vote of rows) book.cast(onOwner(vote));
  await book.save();
}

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
  const storedParents = await trx
    .selectFrom('variants')
    .select('product_id')
    .where('product_id', '=', anyOf(listing.flatMap((update) => update.variantIds ?? [])))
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

/** Stores each product's variants. What was counted under a new variant's own id moves to its product. */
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
  await moveOrders(write, changed);
  await moveEngagement(write, changed);
  await mergeVotes(write, changed);
}
