import type { KnownExport } from './known-export.ts';

/** Seller Central's All Orders report, and its Order Report for orders that the seller ships. */
export const AMAZON_ORDERS: KnownExport = {
  name: 'Amazon order report',
  kind: 'events',
  headers: [
    ['amazon-order-id', 'purchase-date'],
    ['order-id', 'order-item-id', 'purchase-date', 'quantity-purchased'],
  ],
  type: 'order',
  statusIsOfOrder: true,
  statuses: { pendingavailability: 'sold', invoiceunconfirmed: 'sold', unfulfillable: 'failed' },
  columns: {
    orderId: ['amazon-order-id', 'order-id'],
    occurredAt: 'purchase-date',
    updatedAt: 'last-updated-date',
    productId: ['sku', 'asin'],
    quantity: ['quantity', 'quantity-purchased', 'quantity-shipped'],
    // It is for all the line's units, before promotions.
    lineTotal: 'item-price',
    discount: 'item-promotion-discount',
  },
};
