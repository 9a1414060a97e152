import type { ReturnedRow } from '@bestboard/ledger';
import type { OrderEvent } from '@bestboard/ranking';
import type { EventRow } from './event-rows.ts';

type Row = ReturnedRow<EventRow>;

const orderOf = ({ payload }: Row) => payload.event as OrderEvent;
const itemOf = (row: Row) => orderOf(row).items[0];

/** Between files, `updatedAt` tells which export is newer, which is settled elsewhere. */
function isLater(row: Row, than: Row): boolean {
  const [a, b] = [orderOf(row), orderOf(than)];
  if (a.occurredAtMs !== b.occurredAtMs) return a.occurredAtMs > b.occurredAtMs;
  return (
    row.origin.file === than.origin.file && (a.updatedAtMs ?? 0) > (b.updatedAtMs ?? Number.POSITIVE_INFINITY)
  );
}

const isOtherState = (a: Row, b: Row) =>
  a.payload.state !== undefined &&
  b.payload.state !== undefined &&
  a.payload.state !== b.payload.state &&
  itemOf(a)?.lineId === itemOf(b)?.lineId;

const replaces = (later: Row, row: Row) =>
  isOtherState(later, row) &&
  later.payload.returned === row.payload.returned &&
  itemOf(later)?.quantity === itemOf(row)?.quantity &&
  itemOf(later)?.unitPrice === itemOf(row)?.unitPrice &&
  isLater(later, row);

const takesBack = (row: Row, sale: Row) =>
  row.payload.returned &&
  !sale.payload.returned &&
  !sale.payload.failed &&
  isOtherState(row, sale) &&
  (isLater(row, sale) || (row.payload.isRefund && row.origin.file === sale.origin.file));

/**
 * Some files have a row for each change of an order's status. Of one line's rows, `current` are those that no later
 * state has replaced, and `stating` those of them that bring units of their own, unlike a refund of another row.
 */
export function statesOf(rows: Row[]): { current: Row[]; stating: Row[] } {
  if (rows.every(({ payload }) => payload.state === rows[0]?.payload.state))
    return { current: rows, stating: rows };
  const current = rows.filter((row) => !rows.some((other) => replaces(other, row)));
  return { current, stating: current.filter((row) => !current.some((sale) => takesBack(row, sale))) };
}
