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

/** WebToffee's plugin writes a row for each order, with a column for each of its lines. */
export const WOOCOMMERCE_ORDERS: KnownExport = {
  name: 'WooCommerce orders (WebToffee)',
  kind: 'events',
  headers: [['order_date', 'line_item_1']],
  type: 'order',
  statusIsOfOrder: true,
  columns: {
    userId: derived('customer_id', firstId),
    items: derived(/^lineitem\d+$/, (cells) => cells.filter(Boolean).map(readLine)),
    productId: derived(['sku', '_variation_id', 'product_id'], firstId),
    lineTotal: 'total',
    orderDiscount: [],
  },
};
