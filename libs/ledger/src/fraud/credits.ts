import {
  type Actor,
  type Counter,
  countBuyer,
  countSale,
  countVisit,
  countVote,
  DAY_MS,
  type Exact,
  NOBODY,
  type OrderLine,
  PIPELINE_SIGNALS,
  type Placement,
  type Signal,
  shopperOf,
} from '@bestboard/ranking';
import { type RawBuilder, sql } from 'kysely';
import { type StoredVote, VOTE_FIELDS } from '../counting/votes.ts';
import { given } from '../database/bulk.ts';
import { FACT_COLUMNS } from '../journal/columns.ts';
import { LINE_COLUMNS, type LineColumns, lineOf } from '../orders/order-rows.ts';
import type { Inquiry } from './inquiry.ts';

/** Told of what one fact adds to a signal, in its stored units, and how many times the window counts that. */
export type Credit = (signal: Signal, fact: Placement & Actor, amount: Exact, factor: number) => void;

const ROWS_PER_FETCH = 2000;

/** For `lateral`, which makes each product one scan of an index. */
export const givenProducts = (productIds: readonly string[]) => given(productIds, { id: ['id', (id) => id] });

export async function* stream<Row>(inquiry: Inquiry, query: RawBuilder<Row>): AsyncGenerator<Row> {
  let count = 0;
  for await (const row of inquiry.db
    .selectFrom(sql<Row>`(${query})`.as('rows'))
    .selectAll()
    .stream(ROWS_PER_FETCH)) {
    yield row as Row;
    if (++count % ROWS_PER_FETCH === 0) await inquiry.pause();
  }
}

/** Hands over each run of rows that have one key. */
async function forEachRun(
  rows: AsyncIterable<LineColumns>,
  keyOf: (row: LineColumns) => string,
  visit: (lines: OrderLine[]) => void,
): Promise<void> {
  let [run, runKey]: [OrderLine[], string] = [[], ''];
  for await (const row of rows) {
    const key = keyOf(row);
    if (key !== runKey) visit(run.splice(0));
    runKey = key;
    run.push(lineOf(row));
  }
  visit(run);
}

async function countVisits(inquiry: Inquiry, productIds: readonly string[], counter: Counter) {
  const known = await inquiry.ledger.productNumbers.read(inquiry.db);
  const wanted = known.numbersOf(productIds);
  if (wanted.size === 0) return;
  await inquiry.forEachRow(inquiry.days, FACT_COLUMNS, (row) => {
    const products = row.countedProducts();
    for (let at = 0; at < products.length; at++)
      if (wanted.has(products[at] as number)) countVisit(row.fact(at, known), 1, counter);
  });
}

async function countVotes(inquiry: Inquiry, productIds: readonly string[], counter: Counter) {
  const { fromMs, toMs } = inquiry.span;
  const votes = sql<StoredVote>`
    select found.* from ${givenProducts(productIds)}, lateral (
      select ${VOTE_FIELDS} from votes
      where product_id = given.id and occurred_at_ms >= ${fromMs} and occurred_at_ms < ${toMs} and standing offset 0
    ) as found`;
  for await (const vote of stream(inquiry, votes)) countVote(vote, 1, counter);
}

/** A sale counts at its earliest line, so a line in the window needs the sale's others, whenever they were. */
function countSales(inquiry: Inquiry, productIds: readonly string[], counter: Counter) {
  const { fromMs, toMs } = inquiry.span;
  const lines = sql<LineColumns>`
    select lines.* from ${givenProducts(productIds)}, lateral (
      select distinct order_id as sold_in from order_lines
      where product_id = given.id and occurred_at_ms >= ${fromMs} and occurred_at_ms < ${toMs} and quantity_left is not null
    ) as sales, lateral (
      select ${LINE_COLUMNS} from order_lines where order_id = sold_in and quantity_left is not null offset 0
    ) as lines
    where lines.product_id = given.id order by given.id, sold_in, sku`;
  return forEachRun(
    stream(inquiry, lines),
    (row) => `${row.order_id}\n${row.product_id}`,
    (sale) => countSale(sale, 1, counter),
  );
}

/** A buyer counts at their earliest line of the day, so whole days are read. */
function countBuyers(inquiry: Inquiry, productIds: readonly string[], counter: Counter) {
  const { calendar } = inquiry.ledger;
  const [fromMs, toMs] = [inquiry.days.firstDay, inquiry.days.lastDay + 1].map((day) =>
    calendar.fromWall(day * DAY_MS),
  );
  const lines = sql<LineColumns>`
    select found.* from ${givenProducts(productIds)}, lateral (
      select holder, ${LINE_COLUMNS} from order_lines
      where product_id = given.id and holder > ${NOBODY} and occurred_at_ms >= ${fromMs} and occurred_at_ms < ${toMs}
        and quantity_left > 0 offset 0
    ) as found order by given.id, holder, occurred_at_ms`;
  return forEachRun(
    stream(inquiry, lines),
    (row) => `${shopperOf(lineOf(row))} ${calendar.dayOf(row.occurred_at_ms)} ${row.product_id}`,
    (purchase) => countBuyer(purchase, 1, counter),
  );
}

/**
 * Goes through the stored facts behind these products' signals, by the very rules that counted them.
 * What is excluded counts for nothing, and so does not come. Other signals may come along with those asked for.
 */
export async function readCredits(
  inquiry: Inquiry,
  productIds: readonly string[],
  signals: readonly Signal[],
  credit: Credit,
): Promise<void> {
  const counter: Counter = {
    add(signal, placement, amount) {
      const factor = inquiry.factorOf(placement.occurredAtMs, placement.cell);
      // The rules place each signal at the fact that gave it.
      if (factor > 0) credit(signal, placement as Placement & Actor, amount, factor);
    },
  };
  const wants = (...some: readonly Signal[]) => some.some((signal) => signals.includes(signal));
  if (wants('views', 'viewers', 'carts')) await countVisits(inquiry, productIds, counter);
  if (wants('likes')) await countVotes(inquiry, productIds, counter);
  if (wants(...PIPELINE_SIGNALS.SALES)) await countSales(inquiry, productIds, counter);
  if (wants('buyers')) await countBuyers(inquiry, productIds, counter);
}
