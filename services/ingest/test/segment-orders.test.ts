import { expect, test } from 'vitest';
import { readOrder } from '../src/adapters/segment/orders.ts';

const products = [
  { product_id: 'tote', sku: 'T-1', price: 30, quantity: 2 },
  { sku: 'cap', price: '40.00' },
];

test.each([
  [{}, 60, 40],
  [{ discount: 10 }, 54, 36],
  [{ discount: 25, subtotal: 90 }, 54, 36],
  [{ discount: 10, subtotal: 100 }, 60, 40],
  [{ revenue: 90 }, 54, 36],
  [{ revenue: 100, subtotal: 90, discount: 10 }, 54, 36],
  [{ revenue: 100, discount: 10 }, 54, 36],
  [{ revenue: '$90.00' }, 54, 36],
  [{ revenue: 'n/a', subtotal: '', discount: 'SAVE' }, 60, 40],
  [{ discount: '10%' }, 54, 36],
  [{ subtotal: 100, discount: 20, revenue: 80 }, 48, 32],
  [{ subtotal: 100, discount: 20, shipping: 5, total: 85 }, 48, 32],
  [{ subtotal: 100, revenue: 80, tax: 20 }, 60, 40],
  [{ discount: 20, shipping: 15, revenue: 95 }, 48, 32],
  [
    { products: [...products, { name: 'Tip', price: '$3', quantity: 'one' }, { price: 'free' }, null] },
    60,
    40,
  ],
  [
    {
      products: [
        { ...products[0], product_id: 'gid://shopify/Product/tote' },
        { sku: 'cap', price: '1,299.00' },
      ],
    },
    60,
    1299,
  ],
  [{ products: [...products, { name: 'Tip', price: 5 }] }, 60, 40],
  [{ products: [...products, { name: 'Tip', price: 5 }], subtotal: 100 }, 60, 40],
  [{ products: [...products, { name: 'Tip', price: 5 }], subtotal: 95, discount: 10 }, 54, 36],
  [{ products: [...products, { name: 'Tip', price: 5 }], subtotal: 90, discount: 10 }, 54, 36],
  [{ products: [...products, { sku: 'SAVE10', price: '-10.00' }] }, 54, 36],
  [{ products: [...products, { sku: 'gone', quantity: 0 }], discount: 10 }, 54, 36],
  [{ products: [...products, { sku: 'gone', price: 9, quantity: 0 }], order_id: 'undefined' }, 60, 40],
])('shares the discount of %j among the lines', (totals, tote, cap) => {
  const { items } = readOrder({ properties: { order_id: 'o1', total: 999, products, ...totals } }, undefined);
  const sold = items.filter(({ quantity }) => quantity > 0);
  expect(sold.map(({ productId, quantity, unitPrice = 0 }) => [productId, quantity * unitPrice])).toEqual([
    ['tote', expect.closeTo(tote)],
    ['cap', expect.closeTo(cap)],
  ]);
});
