import { asOneStep } from '../values/categories.ts';
import { isNo } from '../values/cells.ts';
import { derived, type KnownExport } from './known-export.ts';

/** A row for each line. Only an order's first row has its id, status, currency and sums. */
export const SHOPIFY_ORDERS: KnownExport = {
  name: 'Shopify orders',
  kind: 'events',
  headers: [
    ['Lineitem quantity', 'Lineitem name'],
    ['Lineitem quantity', 'Lineitem sku'],
  ],
  type: 'order',
  statusIsOfOrder: true,
  columns: {
    // Webhooks know an order by its Id. Squarespace's export, which is otherwise the same, has an Order ID.
    orderId: 'Id',
    orderName: ['Name', 'Order ID'],
    occurredAt: 'Created at',
    productId: ['Lineitem sku', 'Lineitem name'],
    name: 'Lineitem name',
    brand: 'Vendor',
    quantity: 'Lineitem quantity',
    unitPrice: 'Lineitem price',
    discount: 'Lineitem discount',
    orderDiscount: 'Discount Amount',
    orderSubtotal: 'Subtotal',
    status: 'Financial Status',
    paymentStatus: [],
    isNoProduct: derived(
      ['Lineitem name', 'Lineitem requires shipping'],
      ([name, ships]) => /^tip$|gift ?card/i.test(String(name)) && isNo(ships),
    ),
  },
};

/** Rows that share a handle are one product: a row for each variant or further image. Headers come in two editions. */
export const SHOPIFY_PRODUCTS: KnownExport = {
  name: 'Shopify products',
  kind: 'products',
  headers: [
    ['Handle', 'Variant SKU'],
    ['Handle', 'Variant Price'],
    ['Handle', 'Title', 'Option1 Value'],
    ['URL handle', 'Title'],
  ],
  columns: {
    parentId: ['Handle', 'URL handle'],
    // An apostrophe keeps spreadsheets from reading digits as a number.
    productId: derived(['Variant SKU', 'SKU'], ([old, sku = old]) =>
      typeof sku === 'string' ? sku.replace(/^'/, '') : sku,
    ),
    // An order names a variant that has no SKU by these, after the product's title.
    nameSuffix: derived(['Option1 Value', 'Option2 Value', 'Option3 Value'], (cells) => {
      const options = cells.filter((cell) => cell !== undefined).join(' / ');
      return options && (options === 'Default Title' ? [] : [options]);
    }),
    name: 'Title',
    brand: 'Vendor',
    categories: derived(['Product Category', 'Type'], ([category, type]) => {
      const path = category === undefined || category === 'Uncategorized' ? type : category;
      return path === undefined ? undefined : [asOneStep(String(path))];
    }),
    price: ['Variant Price', 'Price'],
    imageUrl: ['Image Src', 'Product image URL'],
    status: 'Status',
    visible: ['Published', 'Published on online store'],
    // A variant is sold out only if its stock is tracked, and it may not be ordered all the same.
    inStock: derived(
      [
        ...['Variant Inventory Qty', 'Inventory quantity'],
        ...['Variant Inventory Tracker', 'Inventory tracker'],
        ...['Variant Inventory Policy', 'Continue selling when out of stock'],
      ],
      ([oldCount, count = oldCount, oldTracker, tracker = oldTracker, oldPolicy, policy = oldPolicy]) => {
        if (count === undefined) return undefined;
        return tracker === undefined || /^(?:continue|true)$/i.test(String(policy)) ? true : count;
      },
    ),
  },
};
