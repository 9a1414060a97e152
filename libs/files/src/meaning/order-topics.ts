import { isLikely } from '../columns/advice.ts';
import { isFraction, isNumber, isOrderName, isZero, most } from '../columns/cell-tests.ts';
import { foldColumn } from '../columns/column-names.ts';
import { EVENT_FIELDS } from '../columns/event-fields.ts';
import type { Layout } from '../columns/layout.ts';
import { currencyOf } from '../values/currencies.ts';
import { possibleNumbers } from '../values/numbers.ts';
import { STATUS_TOPICS } from './status-topics.ts';
import type { Judged, Topic } from './suspects.ts';

const { quantity, unitPrice, lineTotal, currency } = EVENT_FIELDS;
const PRICE_FIELDS = ['unitPrice', 'lineTotal'];
const PRICED_EXPORT_FIELDS = [...PRICE_FIELDS, 'items'];
const OF_WHOLE_ORDER = /order|grand|invoice|basket|cart|payment|paid|^총/;
const PAID_PRICE =
  /(?:sales?|selling|sold|discount(?:ed)?|final|paid|actual|special|offer|promo)(?:unit)?price|price(?:paid|afterdiscount)|할인가|실판매가/;
/** Codes of currencies that are likelier to be words. */
const WORD = /^(?:ALL|TOP|CUP|BOB|GEL|MOP)$/;
/** Rounding a unit price moves a line's total by a little. */
const ROUNDING_PER_UNIT = 0.011;

const isCurrencyCode = (cell: unknown) => currencyOf(String(cell))?.code === cell && !WORD.test(String(cell));
const equals = (cell: unknown, amount: number | undefined, { quantity = 1 }: Judged) =>
  amount !== undefined &&
  possibleNumbers(cell).some(
    (number) => Math.abs(number - amount) <= ROUNDING_PER_UNIT * Math.max(quantity, 1),
  );

/** Whether all the rows of each order have the same value in the column, where some order has several rows. */
function repeatsPerOrder(column: string, layout: Layout): boolean {
  const orderIds = layout.cellsOf('orderId');
  const cells = layout.sample.get(column) ?? [];
  const orders = new Set(orderIds).size;
  if (orders === orderIds.length) return false;
  // Or only their first rows have one.
  if (cells.length !== orderIds.length) return cells.length <= orders;
  return new Set(orderIds.map((orderId, row) => `${orderId}\n${cells[row]}`)).size === orders;
}

function isDiscountLeftOut(cell: unknown, line: Judged): boolean {
  if (isZero(cell) || !isNumber(String(cell).replace(/%$/, '')) || line.amount === undefined) return false;
  // A total that differs from the price has had its discount, and so has one beside a mere rate.
  if (line.grossAmount !== undefined)
    return equals(line.grossAmount, line.amount + (line.discount ?? 0), line);
  return !isFraction(cell) && !String(cell).endsWith('%');
}

function fitsAsTotal(field: string, column: string, layout: Layout): boolean {
  if (field !== 'quantity')
    return (field === 'orderTotal') === (layout.used.has('items') || repeatsPerOrder(column, layout));
  const areWhole = most((cell) => /^\d{1,3}$/.test(String(cell)));
  return layout.used.has('unitPrice') && areWhole(layout.sample.get(column) ?? []);
}

/** The first that a column looks like is the one that it is asked about. */
export const ORDER_TOPICS: Topic[] = [
  ...STATUS_TOPICS,
  {
    what: 'a currency',
    fields: { currency: '' },
    needlessWith: ['currency'],
    needlessInExportWith: ['currency'],
    looksLike: (name, cells) => isLikely(currency, name) || most(isCurrencyCode)(cells),
    matters: () => true,
  },
  {
    what: 'the price that was paid',
    fields: { salePrice: 'if it is for one unit', lineTotal: "if it is for all the line's units" },
    needlessWith: ['lineTotal', 'salePrice'],
    needlessInExportWith: PRICED_EXPORT_FIELDS,
    looksLike: (name, _, columns) =>
      columns.has('unitPrice') && PAID_PRICE.test(name) && !/wholesale|resale|ship|tax|vat/.test(name),
    matters: (cell, line) =>
      !line.isWholeOrder &&
      isNumber(cell) &&
      !isZero(cell) &&
      !equals(cell, line.amount, line) &&
      !equals(cell, line.amount && line.amount / (line.quantity ?? 1), line),
  },
  {
    what: 'a coupon',
    fields: {
      couponDiscount: 'if it is an amount off the line',
      orderDiscount: 'if it is off the whole order',
    },
    needlessWith: ['couponDiscount', 'orderDiscount'],
    needlessInExportWith: PRICED_EXPORT_FIELDS,
    looksLike: (name) =>
      /(?:coupon|promo(?:tion)?|voucher|쿠폰)(?:discount|할인)?(?:amount|amt|value|total|discount|금액|할인)(?:cents)?$/.test(
        name,
      ),
    matters: (cell, line) => isDiscountLeftOut(cell, line) && !equals(cell, line.discount, line),
  },
  {
    what: 'a discount',
    fields: {
      discountRate: 'if 0.2 is a fifth off',
      discount: 'if it is an amount off the line',
      discountPercent: 'if 20 is a fifth off',
      orderDiscount: 'if it is off the whole order',
    },
    needlessWith: ['discount', 'discountPercent', 'discountRate', 'orderDiscount'],
    needlessInExportWith: PRICED_EXPORT_FIELDS,
    looksLike: (name) =>
      /discount|rabatt|remise|descuento|할인/.test(name) &&
      !/code|id$|name|type|ship|tax|price|after|코드|배송|할인가/.test(name),
    matters: isDiscountLeftOut,
  },
  {
    what: 'a quantity',
    fields: { quantity: '' },
    needlessWith: ['quantity'],
    looksLike: (name) => isLikely(quantity, name),
    matters: (cell, { isWholeOrder }) =>
      !isWholeOrder && isNumber(cell) && !possibleNumbers(cell).includes(1),
  },
  {
    what: 'a price',
    fields: { unitPrice: 'if it is for one unit', lineTotal: "if it is for all the line's units" },
    needlessWith: PRICE_FIELDS,
    looksLike: (name) => isLikely(unitPrice, name),
    matters: (cell, { isWholeOrder }) => !isWholeOrder && isNumber(cell),
  },
  {
    what: 'a total',
    fields: {
      lineTotal: "if it is the line's total",
      orderTotal: "if it is the order's, to be shared among its lines",
      quantity: 'if it is the number of units',
    },
    needlessWith: ['lineTotal', 'orderTotal'],
    needlessInExportWith: PRICED_EXPORT_FIELDS,
    looksLike: (name) => isLikely(lineTotal, name),
    fits: fitsAsTotal,
    matters(cell, line, column) {
      const { amount } = line;
      if (!isNumber(cell) || isZero(cell)) return false;
      if (amount === undefined) return true;
      if (line.isWholeOrder || equals(cell, amount, line) || equals(cell, line.grossAmount, line))
        return false;
      // Shipping, tax and other lines add to an order's total, so it is news only where it is less than the line.
      return (
        !OF_WHOLE_ORDER.test(foldColumn(column)) || possibleNumbers(cell).every((total) => total < amount)
      );
    },
  },
  {
    what: "the order's number",
    fields: { orderId: '' },
    needlessWith: ['orderId', 'orderName'],
    looksLike: (name, cells) => name === 'name' && most(isOrderName)(cells),
    matters: () => true,
  },
];
