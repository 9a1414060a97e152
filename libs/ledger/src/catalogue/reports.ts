import type { InputError, ProductUpdate } from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf } from '../database/bulk.ts';
import type { Ledger } from '../ledger.ts';
import { type Bookmark, writeAt } from '../offsets/bookmark.ts';
import { writeProducts } from './products.ts';

/** A product as a stream of changes tells of it. */
export interface ProductReport {
  update: ProductUpdate;
  /** Deleted, or not for sale. Only a change of this hides or shows the product, so a merchandiser's choice lasts. */
  isDelisted: boolean;
  /** A report that is older than the last one changes nothing. */
  updatedAtMs?: number | undefined;
  /** Its stock of 0 may only mean that nobody counts it, so `soldOut` is believed once it has had some. */
  mayBeUncounted?: boolean | undefined;
}

/** Applies the reports in order. Gives, at a report's index, the reason if it was refused. */
export function reportProducts(
  ledger: Ledger,
  reports: readonly ProductReport[],
  bookmarks: readonly Bookmark[] = [],
): Promise<(InputError | undefined)[]> {
  return writeAt(ledger, bookmarks, async (current) => {
    const productIds = anyOf(reports.map(({ update }) => update.productId));
    const stored = await current.trx
      .selectFrom('product_reports')
      .selectAll()
      .where('product_id', '=', productIds)
      .execute();
    const latest = new Map(stored.map((row) => [row.product_id, row]));
    const fresh = reports.flatMap(({ update, isDelisted, updatedAtMs, mayBeUncounted }, index) => {
      const last = latest.get(update.productId);
      if (updatedAtMs !== undefined && updatedAtMs < (last?.updated_at_ms ?? 0)) return [];
      const row = {
        product_id: update.productId,
        updated_at_ms: updatedAtMs ?? null,
        is_delisted: isDelisted,
        had_stock: Boolean(last?.had_stock) || update.soldOut === false,
      };
      latest.set(update.productId, row);
      const hidden = update.hidden ?? (isDelisted === Boolean(last?.is_delisted) ? undefined : isDelisted);
      const soldOut = mayBeUncounted && !row.had_stock ? undefined : update.soldOut;
      return { index, row, update: { ...update, hidden, soldOut } };
    });
    const refusals = await writeProducts(
      current,
      fresh.map(({ update }) => update),
    );
    const taken = new Map(fresh.filter((_, at) => !refusals[at]).map(({ row }) => [row.product_id, row]));
    await sql`
      insert into product_reports
      select * from json_populate_recordset(null::product_reports, ${JSON.stringify([...taken.values()])})
      on conflict (product_id) do update set (updated_at_ms, is_delisted, had_stock) =
        (excluded.updated_at_ms, excluded.is_delisted, excluded.had_stock)
      where product_reports is distinct from excluded
    `.execute(current.trx);
    const refusalsByIndex = new Map(fresh.map(({ index }, at) => [index, refusals[at]]));
    return reports.map((_, index) => refusalsByIndex.get(index));
  });
}
