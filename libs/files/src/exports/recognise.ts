import { foldColumn } from '../columns/column-names.ts';
import { AMAZON_ORDERS } from './amazon.ts';
import { CAFE24_ORDERS, CAFE24_PRODUCTS } from './cafe24.ts';
import { GA4_EVENTS, MERCHANT_FEED } from './google.ts';
import type { KnownExport } from './known-export.ts';
import { MAGENTO_ORDERS, MAGENTO_PRODUCTS } from './magento.ts';
import { NAVER_ORDERS, NAVER_PRODUCTS } from './naver.ts';
import { SHOPIFY_ORDERS, SHOPIFY_PRODUCTS, SHOPIFY_PRODUCTS_JSON } from './shopify.ts';
import { WOOCOMMERCE_ORDER_LINES, WOOCOMMERCE_ORDERS, WOOCOMMERCE_PRODUCTS } from './woocommerce.ts';

/** The first that fits stands, so those with the plainest headers come last. */
const KNOWN_EXPORTS = [
  SHOPIFY_ORDERS,
  SHOPIFY_PRODUCTS,
  SHOPIFY_PRODUCTS_JSON,
  AMAZON_ORDERS,
  GA4_EVENTS,
  CAFE24_ORDERS,
  CAFE24_PRODUCTS,
  NAVER_ORDERS,
  NAVER_PRODUCTS,
  WOOCOMMERCE_ORDERS,
  WOOCOMMERCE_ORDER_LINES,
  WOOCOMMERCE_PRODUCTS,
  MAGENTO_ORDERS,
  MAGENTO_PRODUCTS,
  MERCHANT_FEED,
].map((known) => ({ known, headers: known.headers.map((header) => header.map(foldColumn)) }));

/** The export that has columns of these names, if it is a known one. */
export function recognise(names: readonly string[]): KnownExport | undefined {
  const folded = new Set(names.map(foldColumn));
  return KNOWN_EXPORTS.find(({ headers }) =>
    headers.some((header) => header.every((name) => folded.has(name))),
  )?.known;
}
