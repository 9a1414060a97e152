import type { ReturnedRow } from '@bestboard/ledger';
import { groupBy, type OrderEvent } from '@bestboard/ranking';
import { greatest } from 'd3-array';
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
  isOtherState(row, sale) &&
  (isLater(row, sale) || (row.payload.isRefund && row.origin.file === sale.origin.file));

/**
 * Finds, among the rows of a row's kind, the one that ranks highest and the highest in another state. If any row in
 * a state other than its own outranks it, one of these two does, so it need not be compared with all.
 */
function leadersOf(rows: Row[], kindOf: (row: Row) => string, rankOf: (row: Row) => number) {
  const highest = (among: Row[]) => greatest(among, (row) => rankOf(row));
  const leadersByKind = new Map<string, Row[]>();
  const stated = rows.filter((row) => row.payload.state !== undefined);
  for (const [kind, own] of groupBy(stated, kindOf)) {
    const first = highest(own) as Row;
    const second = highest(own.filter((row) => row.payload.state !== first.payload.state));
    leadersByKind.set(kind, second ? [first, second] : [first]);
  }
  return (row: Row) => leadersByKind.get(kindOf(row)) ?? [];
}

const timeOf = (row: Row) => orderOf(row).occurredAtMs;
const lineOf = (row: Row) => itemOf(row)?.lineId ?? '';
const termsOf = (row: Row) =>
  `${row.payload.returned} ${itemOf(row)?.quantity} ${itemOf(row)?.unitPrice} ${lineOf(row)}`;
const inFile = (kindOf: typeof lineOf) => (row: Row) => `${row.origin.file} ${kindOf(row)}`;
const atMoment = (kindOf: typeof lineOf) => inFile((row) => `${timeOf(row)} ${kindOf(row)}`);

function withoutReplaced(rows: Row[]): Row[] {
  const rivals = [
    leadersOf(rows, termsOf, timeOf),
    leadersOf(rows, atMoment(termsOf), (row) => orderOf(row).updatedAtMs ?? 0),
  ];
  return rows.filter((row) => !rivals.some((of) => of(row).some((other) => replaces(other, row))));
}

function withoutTakingBack(rows: Row[]): Row[] {
  const sales = rows.filter(({ payload }) => !payload.returned && !payload.failed);
  const earliest = [
    leadersOf(sales, lineOf, (sale) => -timeOf(sale)),
    leadersOf(sales, atMoment(lineOf), (sale) => -(orderOf(sale).updatedAtMs ?? Number.POSITIVE_INFINITY)),
    leadersOf(sales, inFile(lineOf), () => 0),
  ];
  return rows.filter((row) => !earliest.some((of) => of(row).some((sale) => takesBack(row, sale))));
}

/**
 * Some files have a row for each change of an order's status. Of one line's rows, `current` are those that no later
 * state has replaced, and `stating` those of them that bring units of their own, unlike a refund of another row.
 */
export function statesOf(rows: Row[]): { current: Row[]; stating: Row[] } {
  if (rows.every(({ payload }) => payload.state === rows[0]?.payload.state))
    return { current: rows, stating: rows };
  const current = withoutReplaced(rows);
  return { current, stating: withoutTakingBack(current) };
}
