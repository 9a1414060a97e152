import type { Move, ProductUpdate } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../counting/lookups.ts';
import { announceRules } from '../exclusions/rules.ts';
import type { Ledger } from '../ledger.ts';
import type { Write } from '../log/write.ts';
import { forgetCurrencyOf } from '../orders/currency.ts';
import { queueRecount } from '../recount/queue.ts';
import { writeAndRecount } from '../recount/runner.ts';
import { type Edit, PRODUCTS, SHOPPERS, undoEdits } from './edits.ts';
import { setImportState, startUndo } from './history.ts';

const ROWS_PER_STEP = 5000;

/** Takes back a bounded part of an import, and tells how many rows that was: 0 once none is left. */
type Step = (current: Write, importId: number) => Promise<number>;

/** Variants that the import gave to a product take their history away again. */
async function unmergeVariants(current: Write, edits: readonly Edit<ProductUpdate>[]): Promise<void> {
  const given = edits.flatMap(({ id: from, before, after }) => {
    const earlier = new Set(before?.variantIds);
    return (after.variantIds ?? []).flatMap((sku) => (earlier.has(sku) ? [] : { from, sku }));
  });
  const owners = await readVariantOwners(
    current.trx,
    given.map(({ sku }) => sku),
  );
  const moves = given
    .map(({ from, sku }): Move => ({ from, sku, to: owners.get(sku) ?? sku }))
    .filter(({ from, sku = '', to }) => from !== to && current.products.known.numbers.has(sku));
  if (moves.length > 0) await queueRecount(current, { moves });
}

const undoProducts: Step = async (current, importId) => {
  const edits = await undoEdits(current, PRODUCTS, importId, ROWS_PER_STEP);
  await unmergeVariants(current, edits);
  return edits.length;
};

const undoShoppers: Step = async (current, importId) =>
  (await undoEdits(current, SHOPPERS, importId, ROWS_PER_STEP)).length;

/** Once the import's facts count for nothing, this frees their room. No writer is held up. */
async function deleteFacts({ db }: Ledger, importId: number): Promise<void> {
  for (const table of ['journal', 'votes', 'event_ids', 'early_view_marks'] as const)
    await sql`delete from ${sql.table(table)} where import_id = ${importId}`.execute(db);
}

/** Leaves the boards as if the import had never run. It works in short transactions, so live events go on. */
export async function undoImport(ledger: Ledger, importId: number, signal?: AbortSignal): Promise<void> {
  const runStep = async (step: Step) => {
    const count = await writeAndRecount(ledger, (current) => step(current, importId), signal);
    signal?.throwIfAborted();
    return count;
  };
  await runStep(async (current) => {
    const { kind } = await startUndo(current, importId);
    announceRules(current);
    forgetCurrencyOf(current, importId);
    if (kind === 'events') await queueRecount(current, { importId });
    return 0;
  });
  await deleteFacts(ledger, importId);
  for (const step of [undoProducts, undoShoppers]) while ((await runStep(step)) > 0);
  await setImportState(ledger, importId, 'undone');
}

/** For an import that took no row. Its refused cancels were kept in case their orders came, and they go too. */
export async function discardImport(ledger: Ledger, importId: number): Promise<void> {
  await undoImport(ledger, importId);
  await ledger.db.deleteFrom('imports').where('import_id', '=', importId).execute();
}
