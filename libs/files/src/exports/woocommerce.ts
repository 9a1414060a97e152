import { getOrAdd } from '@bestboard/ranking';
import { asOneStep, splitAtCommas } from '../values/categories.ts';
import { derived, fromText, type KnownExport, lastingSalePrice } from './known-export.ts';

/** WooCommerce's own export. A product is known by its SKU, or by its ID if it has none. */
export const WOOCOMMERCE_PRODUCTS: KnownExport = {
  name: 'WooCommerce products',
  kind: 'products',
  headers: [['Visibility in catalog'], ['Visibility in catalogue'], ['Type', 'SKU', 'Regular price']],
  columns: {
    productId: ['SKU', 'ID'],
    parentId: fromText('Parent', (parent) => parent.replace(/^id:/, '')),
    // An export of orders may have nothing but the name for goods with no SKU.
    variantIds: derived(['SKU', 'Name', 'Type'], ([sku, name, type]) =>
      sku === undefined && name !== undefined && type !== 'variable' ? [name] : undefined,
    ),
    brand: derived(['Brands', 'Brand'], ([list, one]) =>
      typeof list === 'string' ? splitAtCommas(list)[0] : one,
    ),
    price: 'Regular price',
    salePrice: lastingSalePrice('Sale price', 'Date sale price starts', 'Date sale price ends'),
    categories: fromText('Categories', (list) => splitAtCommas(list).map(asOneStep)),
    imageUrl: fromText('Images', (list) => list.split(/,\s+|,(?=http)/)[0]),
    url: 'External URL',
    // 0 is private, -1 a draft and 2 awaits review.
    status: derived('Published', ([cell]) =>
      ['-1', '2'].includes(String(cell).replace("'", '')) ? 'draft' : cell,
    ),
    visible: ['Visibility in catalog', 'Visibility in catalogue'],
    inStock: 'In stock?',
  },
};

/** Every guest is customer 0, and a product with no variations has variation 0. */
const firstId = (cells: unknown[]) =>
  cells.find((cell) => cell !== undefined && !/^0(?:\.0+)?$/.test(String(cell)));

/** WooCommerce exports no orders by itself. This is the plugin Advanced Order Export, with a row for each line. */
export const WOOCOMMERCE_ORDER_LINES: KnownExport = {
  name: 'WooCommerce orders (Advanced Order Export)',
  kind: 'events',
  headers: [
    ['Order Number', 'Order Status', 'Item Cost'],
    ['Order Number', 'Quantity (- Refund)'],
  ],
  type: 'order',
  statusIsOfOrder: true,
  columns: {
    productId: derived(['SKU', 'Variation Id', 'Product Id', 'Item Name', 'Name'], firstId),
    name: ['Item Name', 'Product Name', 'Name'],
    userId: derived('Customer User ID', firstId),
    quantity: ['Quantity (- Refund)', 'Quantity'],
    unitPrice: 'Item Cost',
    // Item Cost is after coupons.
    discount: [],
    orderDiscount: [],
    lineTotal: [],
  },
};

/** `name:Hat|product_id:7|quantity:2|total:18.00` */
function readLine(cell: unknown): Record<string, string> {
  const pairs = String(cell)
    .split('|')
    .map((pair) => [pair.split(':', 1)[0], pair.slice(pair.indexOf(':') + 1)]);
  // The line's own values come before those of its attributes, which may have the same names.
  return Object.fromEntries(pairs.reverse());
}

const LINE_COLUMN = /^lineitem\d+$|^productitem(\d+)(name|id|sku|quantity|total)$/;

/** A line is in one cell, or in several such as `Product Item 1 SKU`. An export may have it both ways. */
function readLines(cells: unknown[], names: readonly string[]): Record<string, unknown>[] {
  const whole: Record<string, unknown>[] = [];
  const byNumber = new Map<string, Record<string, unknown>>();
  for (const [index, cell] of cells.entries()) {
    if (cell === undefined) continue;
    const [, number, key = ''] = LINE_COLUMN.exec(names[index] ?? '') ?? [];
    if (number === undefined) whole.push(readLine(cell));
    else
      getOrAdd(byNumber, number, (): Record<string, unknown> => ({}))[key === 'id' ? 'product_id' : key] =
        cell;
  }
  return whole.length > 0 ? whole : [...byNumber.values()];
}

/** WebToffee's plugin writes a row for each order, with columns for each of its lines. */
export const WOOCOMMERCE_ORDERS: KnownExport = {
  name: 'WooCommerce orders (WebToffee)',
  kind: 'events',
  headers: [
    ['order_date', 'line_item_1'],
    ['order_date', 'Product Item 1 Quantity'],
  ],
  type: 'order',
  statusIsOfOrder: true,
  columns: {
    userId: derived('customer_id', firstId),
    items: derived(LINE_COLUMN, readLines),
    productId: derived(['sku', '_variation_id', 'product_id'], firstId),
    returnedQuantity: 'refunded_qty',
    lineTotal: 'total',
    orderDiscount: [],
  },
};
