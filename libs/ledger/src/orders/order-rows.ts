import {
  type Calendar,
  groupBy,
  holderOf,
  isAnonymous,
  isLoose,
  NO_IMPORT,
  NOBODY,
  type OrderLine,
  ROUTES,
  type Sale,
  type Statement,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { anyOf, given, listText } from '../database/bulk.ts';
import { COPY_NULL, copyJson, copyText } from '../database/copy.ts';
import type { Statements } from '../database/statements.ts';
import type { Db, Tables } from '../database/tables.ts';

export type StoredRow = Tables['order_lines'];
/** A derived row's statements become JSON only as it is written. */
export type OrderRow = Omit<StoredRow, 'statements'> & { statements: string | readonly Statement[] };

/** In `returned_by`, beside a bit for each route: the row holds a cancel that names no order. */
export const LOOSE_BIT = 1 << 14;

/** A statement's part of `returned_by`. */
export function returnBitsOf(statement: Statement): number {
  if (statement.type !== 'cancel' || statement.quantity === undefined) return 0;
  return (1 << ROUTES.indexOf(statement.route ?? 'live')) | (isLoose(statement) ? LOOSE_BIT : 0);
}

export const rowKey = (row: Pick<OrderRow, 'order_id' | 'sku'>) => `${row.order_id}\n${row.sku}`;

/** The row holds what all of its statements have in common. */
const encode = (statements: readonly Statement[]) =>
  JSON.stringify(statements.map((each) => ({ ...each, sku: undefined, productId: undefined })));

export function statementsOf({ statements, sku, product_id: productId }: StoredRow): Statement[] {
  return (JSON.parse(statements) as Statement[]).map((statement) =>
    Object.assign(statement, { sku, productId }),
  );
}

export type LineColumns = Pick<
  OrderRow,
  | 'order_id'
  | 'sku'
  | 'product_id'
  | 'user_key'
  | 'session_key'
  | 'occurred_at_ms'
  | 'cell'
  | 'quantity_left'
  | 'revenue_left'
>;

export const LINE_COLUMNS = sql`order_id, sku, product_id, user_key, session_key, occurred_at_ms, cell, quantity_left, revenue_left`;

export function lineOf(row: LineColumns): OrderLine {
  return {
    sku: row.sku,
    productId: row.product_id,
    user: row.user_key,
    session: row.session_key,
    occurredAtMs: row.occurred_at_ms,
    cell: row.cell,
    quantityLeft: row.quantity_left ?? 0,
    revenueLeft: row.revenue_left,
  };
}

const lastDayOf = (returns: readonly Statement[], calendar: Calendar) =>
  returns.reduce<number | null>(
    (day, each) =>
      Math.max(day ?? 0, calendar.dayOf(('latestMs' in each && each.latestMs) || each.occurredAtMs)),
    null,
  );

/** A sale as it is stored: a row for each id that its statements name. */
export function rowsOf(sale: Sale): OrderRow[] {
  const { order } = sale;
  const lines = new Map(sale.settled().lines.map((line) => [line.sku, line]));
  // A return by one id may take from the line of another, so each row tells of them all.
  const returns = sale.statements.filter(returnBitsOf);
  const returnedBy = returns.reduce((bits, each) => bits | returnBitsOf(each), 0);
  const returnedDay = lastDayOf(returns, order.calendar);
  return [...groupBy(sale.statements, (statement) => statement.sku)].map(([sku, statements]) => {
    const line = lines.get(sku);
    // A row of cancels alone lies with the line that they take from, so that a recount takes them in one step.
    const shown = line ?? sale.settled().lines[0] ?? (statements[0] as Statement);
    const actors = new Set<number>();
    const imports = new Set<number>();
    for (const each of statements.concat(order.cancels)) {
      if (isAnonymous(each)) actors.add(NOBODY);
      else actors.add(each.user || each.session).add(each.session || each.user);
      imports.add(each.importId);
      for (const importId of each.behind ?? []) imports.add(importId);
    }
    imports.delete(NO_IMPORT);

    return {
      order_id: order.id,
      sku,
      product_id: sale.productId,
      statements,
      holder: holderOf(order, shown),
      user_key: shown.user,
      session_key: shown.session,
      occurred_at_ms: shown.occurredAtMs,
      cell: shown.cell,
      quantity_left: line?.quantityLeft ?? null,
      revenue_left: line?.revenueLeft ?? 0,
      actors: [...actors],
      imports: imports.size > 0 ? [...imports] : null,
      returned_by: returnedBy,
      returned_day: returnedDay,
    };
  });
}

export async function selectOrderRows(trx: Db, orderIds: readonly string[]): Promise<StoredRow[]> {
  if (orderIds.length === 0) return [];
  const { rows } = await sql<StoredRow>`
    select ${LINE_COLUMNS}, statements::text, holder, actors, imports, returned_by, returned_day
    from order_lines where order_id = ${anyOf(orderIds)}
  `.execute(trx);
  return rows;
}

function copyLineOf(row: OrderRow): string {
  const { statements } = row;
  const json = typeof statements === 'string' ? statements : encode(statements);
  return (
    `${copyText(row.order_id)}\t${copyText(row.sku)}\t${copyText(row.product_id)}\t${copyJson(json)}\t${row.holder}\t` +
    `${row.user_key}\t${row.session_key}\t${row.occurred_at_ms}\t${row.cell}\t${row.quantity_left ?? COPY_NULL}\t` +
    `${row.revenue_left}\t${listText(row.actors)}\t${listText(row.imports) ?? COPY_NULL}\t${row.returned_by}\t${row.returned_day ?? COPY_NULL}\n`
  );
}

export const isSameRow = (a: OrderRow, b: OrderRow) => copyLineOf(a) === copyLineOf(b);

export const insertOrderRows = (statements: Statements, rows: readonly OrderRow[]) =>
  statements.copy('order_lines', rows, copyLineOf);

export function deleteOrderRows(statements: Statements, rows: readonly OrderRow[]): void {
  if (rows.length === 0) return;
  statements.send(sql`
    delete from order_lines using ${given(rows, { order_id: ['id', (row) => row.order_id], sku: ['text', (row) => row.sku] })}
    where (order_lines.order_id, order_lines.sku) = (given.order_id, given.sku)
  `);
}
