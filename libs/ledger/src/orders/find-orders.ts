import { groupBy, OPEN_END_MS, QUANTITY_STEPS, sumOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import { ACCOUNT_COLUMNS, type AccountId, accountKey } from '../counting/accounts.ts';
import { given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';

/** A cancel that may have to be matched by its shopper and product. */
export interface Wanted extends AccountId {
  sku: string;
  occurredAtMs: number;
  units: number;
}

/**
 * The orders that these cancels may take from: enough of each account's newest standing lines, however long it is.
 * `emptiable` is how many lines the rest of the batch could empty first.
 */
export async function findOrdersToMatch(
  trx: Db,
  cancels: readonly Wanted[],
  emptiable: number,
): Promise<string[]> {
  if (cancels.length === 0) return [];
  const searches = [...groupBy(cancels, accountKey).values()].flatMap((rivals) => {
    const wholeLines = emptiable + sumOf(rivals, ({ units }) => Math.ceil(units));
    // Each looks back only as far as the one before it, which covers the rest: no line is read twice.
    return [...groupBy(rivals, (cancel) => cancel.sku).values()].flatMap((alike) =>
      alike
        .sort((a, b) => a.occurredAtMs - b.occurredAtMs)
        .map((cancel, at) => ({
          ...cancel,
          wholeLines,
          afterMs: alike[at - 1]?.occurredAtMs ?? -OPEN_END_MS,
        })),
    );
  });
  const linesWith = (leastLeft: number) => sql`
    from order_lines
    where product_id = given.product_id and holder = given.holder and quantity_left >= ${leastLeft}
      and occurred_at_ms > given.after_ms and occurred_at_ms <= given.until_ms
      and (given.sku in (sku, product_id) or sku = product_id)`;
  const { rows } = await sql<{ order_id: string }>`
    select distinct order_id
    from ${given(searches, {
      ...ACCOUNT_COLUMNS,
      sku: ['id', (search) => search.sku],
      after_ms: ['bigint', (search) => search.afterMs],
      until_ms: ['bigint', (search) => search.occurredAtMs],
      whole_lines: ['bigint', (search) => search.wholeLines],
    })},
    lateral (
      select order_id ${linesWith(1)} and occurred_at_ms >= coalesce(
        (select occurred_at_ms ${linesWith(QUANTITY_STEPS)} order by occurred_at_ms desc offset given.whole_lines - 1 limit 1),
        given.after_ms
      ) offset 0
    ) as newest
  `.execute(trx);
  return rows.map((row) => row.order_id);
}

/** For each account, the `returned_by` bits of its rows that have a return on or after `day`. */
export async function findReturnBits(
  trx: Db,
  accounts: readonly (AccountId & { day: number })[],
): Promise<number[]> {
  if (accounts.length === 0) return [];
  const { rows } = await sql<{ bits: number }>`
    select (
      select coalesce(bit_or(returned_by), 0) from order_lines
      where product_id = given.product_id and holder = given.holder and returned_by <> 0 and returned_day >= given.day
    ) as bits
    from ${given(accounts, { ...ACCOUNT_COLUMNS, day: ['integer', ({ day }) => day], place: ['integer', (_, index) => index] })}
    order by place
  `.execute(trx);
  return rows.map((row) => row.bits);
}
