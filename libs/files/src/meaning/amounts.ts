import { DISCOUNT_FIELDS } from '../columns/money-columns.ts';
import type { Percentage, ReadValues } from '../values/value-reader.ts';
import { addFault } from './file-record.ts';
import type { Judged } from './suspects.ts';

/** A unit price cannot be worked out while one of these is unreadable. */
const MONEY_FIELDS = ['salePrice', 'lineTotal', 'orderTotal', 'refundAmount', ...DISCOUNT_FIELDS, 'currency'];
const LINE_DISCOUNTS = DISCOUNT_FIELDS.filter((field) => field.startsWith('discount'));

type Numbers = Record<string, number | undefined>;

export interface PricedLine extends Judged {
  line: ReadValues;
  quantity: number;
  discount: number;
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Some exports write discounts as negative numbers. */
function discountOn(
  amount: number,
  { discount, discountPercent, discountRate }: ReadValues['fields'],
): number {
  const off = (value: unknown, perUnit: number) =>
    Math.abs(
      typeof value === 'object' ? (amount * (value as Percentage).percent) / 100 : Number(value) * perUnit,
    );
  // Beside an amount, a percentage says the same again.
  if (discount !== undefined) return off(discount, 1);
  if (discountPercent !== undefined) return off(discountPercent, amount / 100);
  return discountRate === undefined ? 0 : off(discountRate, amount);
}

function priceLine(line: ReadValues): PricedLine {
  const { quantity = 1, unitPrice, salePrice, lineTotal, couponDiscount = 0 } = line.fields as Numbers;
  const grossAmount = unitPrice === undefined ? undefined : unitPrice * quantity;
  // Shops write 0 for "no sale".
  const stated = lineTotal ?? (salePrice ? salePrice * quantity : grossAmount);
  // A return is valued at its sale's price.
  if (stated === undefined || quantity <= 0)
    return { line, quantity, discount: 0, grossAmount, amount: stated };
  const discount = discountOn(stated, line.fields) + Math.abs(couponDiscount);
  // Exports round the discount, and not always the total.
  if (stated >= 0 && discount > stated + 0.01)
    addFault(line, 'unitPrice', `the discount of ${discount} is more than the line's ${stated}`);
  return {
    line,
    quantity,
    discount,
    grossAmount,
    amount: stated < 0 ? stated : Math.max(stated - discount, 0),
  };
}

const statedIn = (rows: readonly ReadValues[], field: string) =>
  rows.find(({ fields }) => field in fields)?.fields[field] as number | undefined;

/** Shares out an order's total by its lines' amounts, or by their units if some have no price. */
function spreadOrderTotal(lines: PricedLine[], stating: readonly ReadValues[]): void {
  const total = statedIn(stating, 'orderTotal');
  if (total === undefined) return;
  const sold = lines.filter(({ quantity }) => quantity > 0);
  const arePriced = sold.every(({ amount }) => amount !== undefined) && sold.some(({ amount }) => amount);
  const weightOf = ({ amount = 0, quantity }: PricedLine) => (arePriced ? amount : quantity);
  const weight = sum(sold.map(weightOf));
  for (const line of sold) line.amount = (total * weightOf(line)) / weight;
}

/** A refund on a record that has `items` is shared among them by their amounts. */
function spreadRefund(lines: PricedLine[], [order]: readonly ReadValues[]): void {
  if (!order?.fields.refundAmount || !order.fields.items) return;
  const share = Number(order.fields.refundAmount) / sum(lines.map(({ amount = 0 }) => amount));
  for (const { line, amount } of lines) if (amount) line.fields.refundAmount ??= amount * share;
}

/** A refund of all that a line came to takes it back. Less comes off its revenue, unless it was for units that did. */
function takeOffRefund(priced: PricedLine): void {
  const { fields } = priced.line;
  if (!fields.refundAmount || fields.returnedQuantity || priced.amount === undefined || priced.quantity <= 0)
    return;
  const left = priced.amount - Math.abs(Number(fields.refundAmount));
  if (left < 0.01) fields.returned = true;
  else priced.amount = left;
}

/** Shares out, by their amounts, what was taken off the order and not off any one line. */
function spreadOrderDiscount(lines: PricedLine[], stating: readonly ReadValues[]): void {
  const orderDiscount = statedIn(stating, 'orderDiscount');
  if (!orderDiscount) return;
  const sold = lines.filter(({ quantity, amount = 0 }) => quantity > 0 && amount > 0);
  const total = sum(sold.map(({ amount = 0 }) => amount));
  // Free shipping is a discount too, and only the subtotal tells how much was off the goods.
  const offGoods = total - (statedIn(stating, 'orderSubtotal') ?? 0);
  const left = Math.min(Math.abs(orderDiscount) - sum(sold.map(({ discount }) => discount)), offGoods);
  if (left > 0) for (const line of sold) line.amount = (line.amount ?? 0) * (1 - left / total);
}

/** A discount or a total on a record that has `items` is the whole order's. */
export function passSumsToItems(order: ReadValues, items: readonly ReadValues[]): void {
  const { fields, faults } = order;
  const isAmount = typeof fields.discount === 'number';
  const amountOff =
    (isAmount ? Math.abs(Number(fields.discount)) : 0) + Math.abs(Number(fields.couponDiscount ?? 0));
  if (amountOff) fields.orderDiscount ??= amountOff;
  const arePriced = items.some((item) => 'unitPrice' in item.fields || 'lineTotal' in item.fields);
  if (!arePriced && 'lineTotal' in fields) fields.orderTotal ??= fields.lineTotal;
  for (const item of items) {
    for (const field of LINE_DISCOUNTS)
      if (!isAmount && field in fields) item.fields[field] ??= fields[field];
    for (const field of DISCOUNT_FIELDS) if (faults?.[field]) addFault(item, field, faults[field]);
  }
}

/** Gives each line of an order the units that were kept, and what one of them sold for, as `quantity` and `unitPrice`. */
export function priceLines(lines: readonly ReadValues[], order: readonly ReadValues[]): PricedLine[] {
  const priced = lines.map(priceLine);
  spreadOrderDiscount(priced, order);
  spreadOrderTotal(priced, order);
  spreadRefund(priced, order);
  priced.forEach(takeOffRefund);
  for (const { line, quantity, amount, grossAmount } of priced) {
    const { fields, faults } = line;
    // A price that nothing has changed stays as it was written.
    if (amount !== undefined && amount !== grossAmount && quantity > 0)
      fields.unitPrice = Number((amount / quantity).toPrecision(15));
    const returnedQuantity = Math.abs(Number(fields.returnedQuantity ?? 0));
    if (returnedQuantity > 0 && quantity > 0) fields.quantity = Math.max(quantity - returnedQuantity, 0);
    if (!faults) continue;
    const fault = MONEY_FIELDS.map((field) => faults[field]).find(Boolean);
    if (fault) addFault(line, 'unitPrice', fault);
    if (faults.returnedQuantity) addFault(line, 'quantity', faults.returnedQuantity);
  }
  return priced;
}
