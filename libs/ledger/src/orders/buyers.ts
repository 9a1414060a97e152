import { type Counter, countBuyer, DAY_MS, getOrAdd, NOBODY } from '@bestboard/ranking';
import { sql } from 'kysely';
import { ACCOUNT_COLUMNS, type AccountId } from '../counting/accounts.ts';
import { given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';
import { LINE_COLUMNS, type LineColumns, lineOf, type OrderRow, rowKey } from './order-rows.ts';

/** One known shopper, product and local day, and its standing lines among those that change. */
interface Purchase extends AccountId {
  day: number;
  before: OrderRow[];
  after: OrderRow[];
  others: LineColumns[];
}

/** Counts what it does to known shoppers' `buyers` that the stored rows `before` become `after`. */
export async function countBuyers(
  { statements, ledger: { calendar } }: Write,
  changed: { before: readonly OrderRow[]; after: readonly OrderRow[] },
  counter: Counter,
  isNew: (shopper: number) => boolean,
): Promise<void> {
  const purchases = new Map<string, Purchase>();
  for (const side of ['before', 'after'] as const) {
    for (const row of changed[side]) {
      const { holder, product_id: productId } = row;
      if (holder <= NOBODY || !row.quantity_left) continue;
      const day = calendar.dayOf(row.occurred_at_ms);
      const make = () => ({ holder, productId, day, before: [], after: [], others: [] });
      getOrAdd(purchases, `${holder} ${day} ${productId}`, make)[side].push(row);
    }
  }

  const asked = [...purchases.values()].filter(({ holder }) => !isNew(holder));
  if (asked.length > 0) {
    // Only the earliest of the other lines matters, and at most the changing ones come before it.
    const rows = await statements.ask(sql<LineColumns & { place: number }>`
      select place, found.* from ${given(asked, {
        ...ACCOUNT_COLUMNS,
        place: ['integer', (_, index) => index],
        from_ms: ['bigint', ({ day }) => calendar.fromWall(day * DAY_MS)],
        to_ms: ['bigint', ({ day }) => calendar.fromWall((day + 1) * DAY_MS)],
        most: ['integer', ({ before }) => before.length + 1],
      })}, lateral (
        select ${LINE_COLUMNS} from order_lines
        where product_id = given.product_id and holder = given.holder
          and occurred_at_ms >= from_ms and occurred_at_ms < to_ms and quantity_left > 0
        order by occurred_at_ms, cell limit given.most
      ) as found
    `);
    const changing = new Set(changed.before.map(rowKey));
    for (const row of rows) if (!changing.has(rowKey(row))) asked[row.place]?.others.push(row);
  }
  for (const { before, after, others } of purchases.values()) {
    countBuyer([...others, ...before].map(lineOf), -1, counter);
    countBuyer([...others, ...after].map(lineOf), 1, counter);
  }
}
