import { asOneStep } from '../values/categories.ts';
import { derived, fromText, type KnownExport, lastingSalePrice } from './known-export.ts';

export const MAGENTO_PRODUCTS: KnownExport = {
  name: 'Magento products',
  kind: 'products',
  headers: [
    ['sku', 'attribute_set_code'],
    ['sku', 'product_online'],
    ['sku', 'product_type', 'categories', 'visibility'],
  ],
  columns: {
    // A store view's row repeats a product in another language.
    isTranslation: derived('store_view_code', ([code]) => code !== undefined),
    salePrice: lastingSalePrice('special_price', 'special_price_from_date', 'special_price_to_date'),
    // A comma with a space after it is a part of a name.
    categories: fromText('categories', (list) => list.replaceAll('\\/', asOneStep('/')).split(/,(?! )|\|/)),
    // `sku=TEE-S,size=S|sku=TEE-M,size=M`
    variantIds: fromText('configurable_variations', (list) =>
      list.split('|').flatMap((variation) => /(?:^|,)sku=([^,]+)/.exec(variation)?.[1] ?? []),
    ),
    // Exports give a path inside the media folder.
    imageUrl: fromText('base_image', (path) => {
      if (path === 'no_selection') return undefined;
      return path.startsWith('/') ? `/media/catalog/product${path}` : path;
    }),
    status: derived('product_online', ([cell]) => (String(cell) === '2' ? 'disabled' : cell)),
    inStock: 'is_in_stock',
  },
};

/** The admin's order export has no products, so shops export the table `sales_order_item`, joined to its orders. */
export const MAGENTO_ORDERS: KnownExport = {
  name: 'Magento order items',
  kind: 'events',
  headers: [
    ['sku', 'qty_ordered', 'increment_id'],
    ['sku', 'qty_ordered', 'item_id'],
    ['sku', 'qty_ordered', 'row_total'],
  ],
  type: 'order',
  statuses: { closed: 'cancelled', holded: 'sold', fraud: 'failed' },
  columns: {
    orderId: ['increment_id', 'order_id'],
    productId: 'sku',
    lineId: 'item_id',
    category: ['category', 'category_name_1'],
    quantity: 'qty_ordered',
    returnedQuantity: derived(['qty_refunded', 'qty_canceled'], (cells) => {
      const sum = cells.reduce((total: number, cell) => total + Number(cell ?? 0), 0);
      return Number.isNaN(sum) ? cells.join(' + ') : sum;
    }),
    // It is before the discount.
    lineTotal: 'row_total',
    discount: 'discount_amount',
    status: ['status', 'state'],
  },
};
