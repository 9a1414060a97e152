import type { Columns } from './matcher.ts';

export const DISCOUNT_FIELDS = [
  'discount',
  'discountPercent',
  'discountRate',
  'couponDiscount',
  'orderDiscount',
];

/** Leaves unread the sums of money whose names are known, but whose meaning the other columns put in doubt. */
export function dropDoubtfulMoney(columns: Columns): void {
  const total = columns.get('lineTotal');
  const price = columns.get('unitPrice');
  // Beside a price and no quantity, `Sales` may be the units sold.
  const mayBeUnits = total?.foundBy === 'name' && price && !columns.has('quantity');
  if (total?.foundBy !== 'flag' && (price?.foundBy === 'flag' || mayBeUnits)) columns.delete('lineTotal');
  // A known export takes for the line's what `--map` may say is the order's.
  const orderDiscount = columns.get('orderDiscount');
  if (orderDiscount?.foundBy === 'flag' && columns.get('discount')?.indexes[0] === orderDiscount.indexes[0])
    columns.delete('discount');
  if (!columns.has('lineTotal') && !columns.has('salePrice')) return;
  // A total or a sale price may be before the discount or after it.
  for (const field of DISCOUNT_FIELDS) if (columns.get(field)?.foundBy === 'name') columns.delete(field);
}
