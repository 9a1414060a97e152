import { isObject } from '@bestboard/ranking';
import { asOneStep } from '../values/categories.ts';
import { isNo } from '../values/cells.ts';
import { derived, fromText, type KnownExport } from './known-export.ts';

/** An apostrophe keeps spreadsheets from reading digits as a number. */
const skuOf = (cell: unknown) => (typeof cell === 'string' ? cell.replace(/^'/, '') : cell);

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
    productId: derived(['Lineitem sku', 'Lineitem name'], ([sku, name]) => skuOf(sku) ?? name),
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
    productId: derived(['Variant SKU', 'SKU'], ([old, sku = old]) => skuOf(sku)),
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

const objectsIn = (cell: unknown) => (Array.isArray(cell) ? cell.filter(isObject) : []);
const fromVariants = (read: (variants: Record<string, unknown>[]) => unknown) =>
  derived('variants', ([cell]) => (objectsIn(cell).length > 0 ? read(objectsIn(cell)) : undefined));

/** The storefront says `available`. The admin's count holds only for stock that is tracked and may not be oversold. */
const isAvailable = (variant: Record<string, unknown>) =>
  variant.available ??
  (!variant.inventory_management ||
    variant.inventory_policy === 'continue' ||
    Number(variant.inventory_quantity) > 0);

/** The `products.json` of the storefront or the admin API. It has the ids that webhooks know products by. */
export const SHOPIFY_PRODUCTS_JSON: KnownExport = {
  name: 'Shopify products.json',
  kind: 'products',
  headers: [['id', 'handle', 'title', 'vendor', 'product_type', 'variants']],
  columns: {
    productId: 'id',
    name: 'title',
    brand: 'vendor',
    categories: fromText('product_type', (type) => [asOneStep(type)]),
    imageUrl: derived(['image.src', 'images'], ([main, all]) => main ?? objectsIn(all)[0]?.src),
    variantIds: fromVariants((variants) => variants.flatMap(({ id, sku }) => [id, sku]).filter(Boolean)),
    price: fromVariants(
      (variants) => variants.map(({ price }) => price).sort((a, b) => Number(a) - Number(b))[0],
    ),
    inStock: fromVariants((variants) => variants.some(isAvailable)),
  },
};
