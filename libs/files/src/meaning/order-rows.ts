import { MAX_ITEMS_PER_EVENT } from '@bestboard/ranking';
import type { Layout } from '../columns/layout.ts';
import { TOTALS } from '../columns/table-records.ts';
import type { FileRecord } from './file-record.ts';

/** What exports write on an order's first row alone. */
const OF_ORDER = ['orderId', 'updatedAt', 'currency'];
const OF_STATUS = ['status', 'paymentStatus', 'cancelledAt', 'cancelMark', 'paid'];
/** A row that has its own time is an event of its own in these. */
const OF_EVENT = ['occurredAt', 'type', 'userId', 'sessionId', 'gender', 'age', 'orderName'];

const has = ({ fields, faults }: FileRecord, field: string) =>
  field in fields || faults?.[field] !== undefined;
const orderOf = ({ fields }: FileRecord) => fields.orderName ?? fields.orderId;

/** Whether a row is a further line of the order that begins with `first`: it names that order, or neither an order nor a time. */
export function continues(first: FileRecord, row: FileRecord, rowsSoFar: number): boolean {
  const order = orderOf(first);
  if (order === undefined || rowsSoFar >= MAX_ITEMS_PER_EVENT || first.fields.items) return false;
  if (row.fields.type !== undefined && row.fields.type !== first.fields.type) return false;
  return orderOf(row) === undefined
    ? !has(row, 'occurredAt') &&
        !has(row, 'orderId') &&
        has(row, 'productId') &&
        !TOTALS.test(String(row.fields.productId))
    : orderOf(row) === order;
}

function inherit(row: FileRecord, from: FileRecord, field: string): void {
  if (!has(from, field) || has(row, field)) return;
  const fault = from.faults?.[field];
  if (fault) row.faults = { ...row.faults, [field]: fault };
  else row.fields[field] = from.fields[field];
}

/** Whether every order in the sample has a status. If not, a blank one means that all is well with its own row. */
export function everyOrderHasStatus(layout: Layout): boolean {
  return layout.cellsOf('status').length >= new Set(layout.cellsOf('orderId')).size;
}

/** Gives each row of an order what only its first row says. */
export function completeRows(rows: FileRecord[], sharesStatus: boolean): void {
  // Sorting an export may move the row that has the id.
  const first = rows.find((row) => has(row, 'orderId')) ?? (rows[0] as FileRecord);
  for (const row of rows) {
    if (row === first) continue;
    const hasOwnTime = has(row, 'occurredAt');
    const shared = [OF_ORDER, hasOwnTime && !sharesStatus ? [] : OF_STATUS, hasOwnTime ? [] : OF_EVENT];
    for (const fields of shared) for (const field of fields) inherit(row, first, field);
  }
}
