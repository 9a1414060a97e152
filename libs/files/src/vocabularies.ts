import { PRODUCT_FIELDS, SHOPPER_FIELDS } from './columns/catalogue-fields.ts';
import { EVENT_FIELDS } from './columns/event-fields.ts';
import { type FileKind, field } from './columns/fields.ts';
import type { Vocabulary } from './columns/layout.ts';
import { ORDER_TOPICS } from './meaning/order-topics.ts';
import { PRODUCT_TOPICS } from './meaning/products.ts';

export const VOCABULARIES: Record<FileKind, Vocabulary> = {
  events: { kind: 'events', fields: EVENT_FIELDS, topics: ORDER_TOPICS, recognisesExports: true },
  products: { kind: 'products', fields: PRODUCT_FIELDS, topics: PRODUCT_TOPICS, recognisesExports: true },
  shoppers: { kind: 'shoppers', fields: SHOPPER_FIELDS, topics: [], recognisesExports: false },
};

/**
 * The columns that release 0.1 read, and last those of known exports that it advised a `--map` for.
 * What it stored is known by a hash of their values, so this never changes.
 */
export const FIRST_RELEASE_EVENTS: Vocabulary = {
  kind: 'events',
  topics: [],
  recognisesExports: false,
  fields: {
    eventId: field('id'),
    type: field('keyword', 'eventType eventName event'),
    occurredAt: field(
      'time',
      'eventTime timestamp createdAt eventTimestamp dateTime orderedAt orderTime time 주문일시',
    ),
    date: field('asWritten', 'eventDate orderDate 주문일 purchaseDate'),
    productId: field('id', 'itemId productCode productNo sku 상품코드 상품번호 lineitemSku'),
    orderId: field('id', 'orderNo orderNumber 주문번호'),
    userId: field('id', 'customerId memberId 회원번호 회원id'),
    sessionId: field('id', 'userSession'),
    gender: field('keyword', 'sex 성별'),
    age: field('keyword', '나이'),
    quantity: field('number', 'qty 수량 lineitemQuantity'),
    unitPrice: field('number', 'price 단가 lineitemPrice itemPrice'),
    items: field('items'),
    returned: field('flag', 'isReturned'),
  },
};
