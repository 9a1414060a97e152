import { PRODUCT_FIELDS, SHOPPER_FIELDS } from './columns/catalogue-fields.ts';
import { EVENT_FIELDS } from './columns/event-fields.ts';
import type { FileKind } from './columns/fields.ts';
import type { Vocabulary } from './columns/layout.ts';
import { ORDER_TOPICS } from './meaning/order-topics.ts';
import { PRODUCT_TOPICS } from './meaning/products.ts';

export const VOCABULARIES: Record<FileKind, Vocabulary> = {
  events: { kind: 'events', fields: EVENT_FIELDS, topics: ORDER_TOPICS, recognisesExports: true },
  products: { kind: 'products', fields: PRODUCT_FIELDS, topics: PRODUCT_TOPICS, recognisesExports: true },
  shoppers: { kind: 'shoppers', fields: SHOPPER_FIELDS, topics: [], recognisesExports: false },
};
