import { isObject } from '@bestboard/ranking';
import { asOneStep } from '../values/categories.ts';
import { derived, joined, type KnownExport, lastingSalePrice } from './known-export.ts';

/** `event_params` is a list of `{key, value: {string_value, int_value, …}}`. */
function parameter(parameters: unknown, key: string): unknown {
  const found = Array.isArray(parameters) ? parameters.find((each) => each?.key === key) : undefined;
  return isObject(found?.value)
    ? (found.value.string_value ?? found.value.int_value ?? found.value.double_value)
    : undefined;
}

const TRANSACTION = ['ecommerce.transaction_id', 'transaction_id', 'event_params'];
const transactionId = ([nested, flat, parameters]: unknown[]) =>
  nested ?? flat ?? parameter(parameters, 'transaction_id');

/** As BigQuery saves it in JSON, or in a table with the items unnested. */
export const GA4_EVENTS: KnownExport = {
  name: 'GA4 BigQuery export',
  kind: 'events',
  headers: [
    ['event_name', 'event_timestamp', 'user_pseudo_id'],
    ['event_name', 'event_timestamp', 'event_params'],
  ],
  otherTypes: 'ignore',
  columns: {
    sessionId: 'user_pseudo_id',
    orderId: derived(TRANSACTION, transactionId),
    // A thank-you page that is loaded again sends its purchase again.
    eventId: derived(['event_name', ...TRANSACTION], ([name, ...cells]) =>
      String(name).toLowerCase() === 'purchase' ? transactionId(cells) : undefined,
    ),
    currency: derived(
      ['currency', 'event_params'],
      ([code, parameters]) => code ?? parameter(parameters, 'currency'),
    ),
    refundAmount: derived(
      ['event_name', 'ecommerce.refund_value', 'refund_value', 'event_params'],
      ([name, nested, flat, parameters]) =>
        name === 'refund' ? (nested ?? flat ?? parameter(parameters, 'value')) : undefined,
    ),
    productId: ['item_id', 'items.item_id', 'item_name', 'items.item_name'],
    name: ['item_name', 'items.item_name'],
    brand: ['item_brand', 'items.item_brand'],
    category: joined(
      ['item_category', 'items.item_category'].flatMap((name) => ['', 2, 3, 4, 5].map((step) => name + step)),
      '/',
    ),
    quantity: ['quantity', 'items.quantity'],
    // It is after the discount.
    unitPrice: ['price', 'items.price'],
    lineTotal: ['item_revenue', 'items.item_revenue'],
  },
};

/** As a table, RSS or Atom. Meta's catalogue feeds have the same attributes. */
export const MERCHANT_FEED: KnownExport = {
  name: 'Google Merchant feed',
  kind: 'products',
  headers: [
    ['id', 'title', 'availability'],
    ['id', 'title', 'image_link'],
    ['id', 'item_group_id'],
  ],
  columns: {
    productId: 'id',
    parentId: 'item_group_id',
    name: ['item_group_title', 'title'],
    // Meta's feeds may repeat it.
    imageUrl: derived('image_link', (cells) => cells.flat()[0]),
    url: derived('link', (cells) => cells.flat()[0]),
    salePrice: lastingSalePrice('sale_price', 'sale_price_effective_date'),
    // The shop's own categories come first. Google's may be a mere number.
    categories: derived(['product_type', 'google_product_category'], ([own, google]) => {
      const paths = own ?? (/^\d*$/.test(String(google ?? '')) ? undefined : google);
      return paths && [paths].flat().flatMap((list) => asOneStep(String(list)).split(/,(?! )/));
    }),
    inStock: 'availability',
  },
};
