import { forEachAmount, type Slice } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../counting/lookups.ts';
import { recountOrders } from '../counting/order-book.ts';
import { VoteBook } from '../counting/vote-book.ts';
import { anyOf, given } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import { type Write, write } from '../log/write.ts';
import { PRODUCTS, SHOPPERS, undoEdits } from './edits.ts';
import { setImportState, startUndo } from './history.ts';

const ROWS_PER_STEP = 5000;

/** Takes back a bounded part of an import, and tells how many rows that was: 0 once none is left. */
type Step = (current: Write, importId: number) => Promise<number>;

const deleteSome = (table: string, importId: number, limit: number) => sql`
  delete from ${sql.table(table)}
  where ctid = any(array(select ctid from ${sql.table(table)} where import_id = ${importId} limit ${limit}))
`;

/** Each row holds one batch of the import. */
const undoRowless: Step = async ({ trx, changes }, importId) => {
  const { rows } = await sql<{
    slices: string;
  }>`${deleteSome('imported_changes', importId, 1)} returning slices`.execute(trx);
  const slices = rows.flatMap((row): Slice[] => JSON.parse(row.slices));
  const productIds = new Set<string>();
  for (const { amounts } of slices) forEachAmount(amounts, (productId) => productIds.add(productId));
  // What was counted under an id that has since become a variant has moved to its product.
  const owners = await readVariantOwners(trx, productIds);
  for (const { signal, startMs: occurredAtMs, cell, amounts } of slices) {
    forEachAmount(amounts, (id, amount) =>
      changes.add(signal, { productId: owners.get(id) ?? id, occurredAtMs, cell }, -amount),
    );
  }
  return rows.length;
};

const undoVotes: Step = async (current, importId) => {
  const pairs = await current.trx
    .selectFrom('votes')
    .select(['shopper', 'product_id as productId'])
    .where('import_id', '=', importId)
    .limit(ROWS_PER_STEP)
    .execute();
  (await VoteBook.load(current, pairs)).retract();
  await sql`
    delete from votes
    using ${given(pairs, { shopper: ['text', (pair) => pair.shopper], product_id: ['text', (pair) => pair.productId] })}
    where (votes.shopper, votes.product_id, votes.import_id) = (given.shopper, given.product_id, ${importId})
  `.execute(current.trx);
  await (await VoteBook.load(current, pairs)).save();
  return pairs.length;
};

const undoSales =
  (table: 'cancels' | 'order_lines'): Step =>
  async (current, importId) => {
    const { trx } = current;
    const rows = await trx
      .selectFrom(table)
      .select('order_id')
      .where('import_id', '=', importId)
      .limit(ROWS_PER_STEP)
      .execute();
    const orderIds = new Set(rows.map((row) => row.order_id));
    await recountOrders(current, orderIds, async () => {
      for (const each of ['cancels', 'order_lines'] as const) {
        await trx
          .deleteFrom(each)
          .where('order_id', '=', anyOf(orderIds))
          .where('import_id', '=', importId)
          .execute();
      }
    });
    return rows.length;
  };

const forgetKeys =
  (table: 'experiment_activity' | 'view_marks' | 'event_ids'): Step =>
  async ({ trx }, importId) =>
    Number((await deleteSome(table, importId, ROWS_PER_STEP).execute(trx)).numAffectedRows);

/** Ids go after what they stand for, so that an undo which is interrupted lets nothing count twice. */
const STEPS: Step[] = [
  undoRowless,
  undoVotes,
  undoSales('order_lines'),
  undoSales('cancels'),
  forgetKeys('experiment_activity'),
  forgetKeys('view_marks'),
  forgetKeys('event_ids'),
  (current, importId) => undoEdits(current, PRODUCTS, importId, ROWS_PER_STEP),
  (current, importId) => undoEdits(current, SHOPPERS, importId, ROWS_PER_STEP),
];

/** Takes back all that an import added, through the log and in short transactions, so live events go on. */
export async function undoImport(ledger: Ledger, importId: number, signal?: AbortSignal): Promise<void> {
  await startUndo(ledger, importId);
  for (const step of STEPS) {
    let undone: number;
    do {
      signal?.throwIfAborted();
      undone = await write(ledger, (current) => step(current, importId));
    } while (undone > 0);
  }
  await setImportState(ledger, importId, 'undone');
}
