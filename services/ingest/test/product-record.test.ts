import { expect, test } from 'vitest';
import { createProductReader } from '../src/kafka/product-record.ts';

const { readReport } = createProductReader({});

test.each([
  [{ category: 'Home > Mugs/Cups' }, { categories: ['Home/Mugs∕Cups'] }],
  [{ categories: [{ id: 3, name: 'Mugs' }, 'a/b', 7] }, { categories: ['Mugs', 'a/b', '7'] }],
  [{ category: { id: 3 } }, {}],
  [{ category: null }, { categories: [] }],
  [{ inStock: false }, { soldOut: true }],
  [{ availability: 'in stock' }, { soldOut: false }],
  [{ status: 'SOLD_OUT' }, { soldOut: true }],
  [{ visible: false, status: 'ACTIVE' }, { hidden: true }],
  [{ status: 'DELETED' }, { hidden: true }],
  [{ hidden: 'N', deleted_at: '2026-04-01' }, { hidden: true }],
  [{ status: 'ACTIVE', deletedAt: null }, { hidden: false }],
  [{ status: 0, stock: { toString: 1 } }, {}],
  [{ price: '$1,299.00' }, { price: 1299 }],
])("a topic's product with %j is updated by %j", (fields, details) => {
  const { update } = readReport({ id: 'p', name: 'Mug', ...fields }, undefined, undefined);
  expect(update).toEqual({ productId: 'p', name: 'Mug', ...details });
});
