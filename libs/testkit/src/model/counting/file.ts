import type { Item, Row } from '../types.ts';
import { type Delivered, facetsOf, realId } from './arrival.ts';
import { grouped } from './sums.ts';

const isReturn = ({ type, quantity = 1 }: Row) => type === 'cancel' || quantity < 0;

/** A row with no id is known by its values, and by how many equal rows precede it. */
function withIds(rows: Delivered[], valuesOf: (row: Delivered) => unknown[]): Delivered[] {
  const counts = new Map<string, number>();
  return rows.map((row) => {
    if (row.eventId !== undefined) return row;
    const values = JSON.stringify(valuesOf(row));
    counts.set(values, (counts.get(values) ?? 0) + 1);
    return { ...row, eventId: `${values} ${counts.get(values)}` };
  });
}

const valuesOf = (row: Delivered) => [
  ...[row.userId, row.sessionId, row.orderId].map(realId),
  ...[row.type, row.occurredAt, row.productId, row.quantity, row.unitPrice],
  ...[row.gender && facetsOf(row).gender, row.age && facetsOf(row).age],
];

const asOne = (rows: [Delivered, ...Delivered[]]): Delivered => ({
  ...rows[0],
  items: rows.filter((row) => row.productId !== undefined) as Item[],
});

/** What a file says, in the order in which it counts: returns come last, by their time. */
export function eventsOfFile(rows: Row[], nowMs: number): Delivered[] {
  const isLine = (row: Row) => row.type === 'order' && !isReturn(row) && realId(row.orderId) !== undefined;
  // An order's rows say how it stands now, whatever ids they have.
  const orders = grouped(rows.filter(isLine), (row) => row.orderId).map((own) => ({
    ...asOne(own),
    eventId: undefined,
  }));
  const marks = rows
    .filter((row) => row.returned)
    .map(
      (row): Delivered => ({
        ...row,
        type: 'cancel',
        eventId: undefined,
        quantity: row.quantity ?? 1,
        markedAtMs: nowMs,
      }),
    );
  const returns = rows.filter(isReturn).map(
    (row): Delivered => ({
      ...row,
      type: 'cancel',
      quantity: row.quantity && Math.abs(row.quantity),
      isCredit: row.type === 'order',
    }),
  );
  return [
    ...withIds(
      rows.filter((row) => !isLine(row) && !isReturn(row)),
      valuesOf,
    ),
    ...orders,
    ...withIds(marks, ({ orderId, productId, quantity }) => [orderId, productId, quantity]),
    ...grouped(withIds(returns, valuesOf), (row) => `${row.eventId} ${row.orderId}`)
      .map(asOne)
      .sort((a, b) => Number(a.occurredAt) - Number(b.occurredAt)),
  ];
}
