import { isLikely } from '../columns/advice.ts';
import { isFraction, isNumber, isOrderName, isTime, isZero, most } from '../columns/cell-tests.ts';
import { foldColumn } from '../columns/column-names.ts';
import { EVENT_FIELDS } from '../columns/event-fields.ts';
import type { Layout } from '../columns/layout.ts';
import { isNo, isYes } from '../values/cells.ts';
import { possibleNumbers } from '../values/numbers.ts';
import { usualOrderStatus } from './order-statuses.ts';
import type { Judged, Topic } from './suspects.ts';

const { status, returned, quantity, unitPrice, lineTotal, currency } = EVENT_FIELDS;
const STATUS_FIELDS = ['status', 'paymentStatus', 'lineStatus'];
const PRICE_FIELDS = ['unitPrice', 'lineTotal'];
const PRICED_EXPORT_FIELDS = [...PRICE_FIELDS, 'items'];
const OF_WHOLE_ORDER = /order|grand|invoice|basket|cart|payment|paid|^총/;
const COMMON_CURRENCY = /^(?:USD|EUR|GBP|JPY|KRW|CNY|INR|CAD|AUD|CHF|BRL)$/;
/** Rounding a unit price moves a line's total by a little. */
const ROUNDING_PER_UNIT = 0.011;

const isNoSale = (cell: unknown) => (usualOrderStatus(cell) ?? 'sold') !== 'sold';
const equals = (cell: unknown, amount: number | undefined, { quantity = 1 }: Judged) =>
  amount !== undefined &&
  possibleNumbers(cell).some(
    (number) => Math.abs(number - amount) <= ROUNDING_PER_UNIT * Math.max(quantity, 1),
  );

/** Whether all the rows of each order have the same value in the column, where some order has several rows. */
function repeatsPerOrder(column: string, { sample, used }: Layout): boolean {
  const orderIds = sample.get(used.get('orderId')?.[0] ?? '') ?? [];
  const cells = sample.get(column) ?? [];
  const orders = new Set(orderIds).size;
  if (orders === orderIds.length) return false;
  // Or only their first rows have one.
  if (cells.length !== orderIds.length) return cells.length <= orders;
  return new Set(orderIds.map((orderId, row) => `${orderId}\n${cells[row]}`)).size === orders;
}

/** The first that a column looks like is the one that it is asked about. */
export const ORDER_TOPICS: Topic[] = [
  {
    what: 'a status',
    fields: { status: '', lineStatus: '', paymentStatus: '' },
    offersOne: true,
    needlessInExportWith: STATUS_FIELDS,
    looksLike: (name, cells) => isLikely(status, name) || name === 'state' || cells.some(isNoSale),
    // `State` is mostly an address's, and beside a status that is read, others tell of shipping and the like.
    matters: (cell, { hasStatus }, column) =>
      isNoSale(cell) || (!hasStatus && !usualOrderStatus(cell) && isLikely(status, foldColumn(column))),
  },
  {
    what: 'the units that came back',
    fields: { returnedQuantity: '' },
    needlessWith: ['returnedQuantity'],
    needlessInExportWith: STATUS_FIELDS,
    looksLike: (name) => isLikely(returned, name) && quantity.likely?.test(name) === true,
    matters: (cell) => isNumber(cell) && !isZero(cell),
  },
  {
    what: 'a mark of cancels or returns',
    fields: { returned: '', cancelledAt: '' },
    needlessInExportWith: STATUS_FIELDS,
    looksLike: (name) => isLikely(returned, name),
    matters: (cell) => isYes(cell) || (isTime(cell) && !isNumber(cell)),
  },
  {
    what: 'a currency',
    fields: { currency: '' },
    needlessWith: ['currency'],
    needlessInExportWith: ['currency'],
    looksLike: (name, cells) =>
      isLikely(currency, name) || most((cell) => COMMON_CURRENCY.test(String(cell)))(cells),
    matters: () => true,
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
    matters(cell, line) {
      if (isZero(cell) || !isNumber(String(cell).replace(/%$/, '')) || line.amount === undefined)
        return false;
      // A total that differs from the price has had its discount, and so has one beside a mere rate.
      if (line.grossAmount !== undefined) return equals(line.grossAmount, line.amount, line);
      return !isFraction(cell) && !String(cell).endsWith('%');
    },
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
    fields: { lineTotal: "if it is the line's total" },
    needlessWith: ['lineTotal'],
    needlessInExportWith: PRICED_EXPORT_FIELDS,
    looksLike: (name) => isLikely(lineTotal, name),
    fits: (column, layout) => !repeatsPerOrder(column, layout),
    matters(cell, line, column) {
      if (line.isWholeOrder || !isNumber(cell) || isNo(cell)) return false;
      if (line.amount === undefined) return true;
      // An order's total, with its shipping and tax, says nothing of a line that has a price.
      return (
        !OF_WHOLE_ORDER.test(foldColumn(column)) &&
        !equals(cell, line.amount, line) &&
        !equals(cell, line.grossAmount, line)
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
