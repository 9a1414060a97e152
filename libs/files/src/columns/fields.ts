import { EVENT_FIELD_ALIASES, type EventField } from '@bestboard/ranking';

export type ValueType =
  'id' | 'ids' | 'text' | 'keyword' | 'number' | 'time' | 'flag' | 'categories' | 'items' | 'asWritten';

export interface Field {
  type: ValueType;
  /** Other names that can only mean this field, the more telling first. */
  aliases: readonly string[];
  /** Folded names that may mean it. These are suggested, never assumed. */
  likely?: RegExp;
}

export type Fields = Record<string, Field>;

const field = (type: ValueType, aliases: readonly string[] = [], likely?: RegExp): Field => ({
  type,
  aliases,
  likely,
});

/** A field under the names that the HTTP API knows, then under those that only exports use. */
const eventField = (name: EventField, type: ValueType, aliases: string[] = [], likely?: RegExp) =>
  field(type, [...EVENT_FIELD_ALIASES[name], ...aliases], likely);

const productId = eventField(
  'productId',
  'id',
  ['itemId', 'productCode', 'productNo', 'sku', '상품코드', '상품번호'],
  /^(?:stock|item|product|article|artikel|goods|variant|lineitem)(?:code|id|no|nr|number|nummer|sku)?$|sku|asin|^ean|barcode/,
);
const userId = eventField(
  'userId',
  'id',
  ['customerId', 'memberId', '회원번호', '회원id'],
  /^(?:user|customer|member|client|buyer|visitor|kunden?)(?:id|no|nr|number|nummer|code)?$/,
);
const gender = eventField('gender', 'keyword', ['sex', '성별']);
const name = field(
  'text',
  ['productName', 'itemName', 'productTitle', '상품명'],
  /description|title|itemname/,
);
const brand = field('text', ['brandName', '브랜드'], /vendor|manufacturer|maker/);
const categories = field(
  'categories',
  ['category', 'categories', 'categoryPath', '카테고리'],
  /categor(?!yid)|kategorie/,
);
const LIKELY_PRICE = /price|preis|prix|precio|가격|판매가/;

const events = {
  eventId: eventField('eventId', 'id'),
  type: eventField('type', 'keyword', ['eventName', 'event'], /action|behaviou?r|kind|activity/),
  occurredAt: eventField(
    'occurredAt',
    'time',
    ['eventTimestamp', 'dateTime', 'orderedAt', 'orderTime', 'time', '주문일시'],
    /date|time|datum|fecha|일시|일자|날짜|^ts$|edat$/,
  ),
  /** Joined with the time of day in `occurredAt`, or standing in for it. */
  date: field('asWritten', ['eventDate', 'orderDate', '주문일']),
  productId,
  orderId: eventField(
    'orderId',
    'id',
    ['orderNo', 'orderNumber', '주문번호'],
    /^(?:order|invoice|transaction|receipt|bestell)(?:id|no|nr|number|nummer)?$/,
  ),
  lineId: eventField('lineId', 'id'),
  updatedAt: eventField('updatedAt', 'time'),
  currency: eventField('currency', 'keyword', ['currencyCode', '통화']),
  isBot: eventField('isBot', 'flag'),
  userAgent: eventField('userAgent', 'text'),
  userId,
  sessionId: eventField('sessionId', 'id', [], /session/),
  gender,
  age: eventField('age', 'keyword', ['나이'], /^age/),
  quantity: eventField('quantity', 'number', ['수량'], /quantit|qty|^units|^count$|menge|anzahl|cantidad/),
  unitPrice: eventField('unitPrice', 'number', ['단가'], LIKELY_PRICE),
  items: eventField('items', 'items'),
  returned: field('flag', ['isReturned'], /return|refunded|cancell?ed|반품/),
  name,
  brand,
  category: categories,
} satisfies Record<EventField, Field> & Fields;

const products: Fields = {
  productId: { ...productId, aliases: [...productId.aliases, 'id'] },
  name: { ...name, aliases: [...name.aliases, 'title'] },
  brand,
  price: field('number', ['unitPrice', '판매가'], LIKELY_PRICE),
  imageUrl: field('text', ['image', 'imageLink', 'imageSrc'], /image|photo|picture|thumbnail/),
  url: field('text', ['link', 'productUrl']),
  categories,
  soldOut: field('flag', ['isSoldOut', 'outOfStock', '품절']),
  hidden: field('flag', ['isHidden']),
  variantIds: field('ids', ['variants'], /variant/),
};

const shoppers: Fields = {
  userId: { ...userId, aliases: [...userId.aliases, 'id'] },
  gender,
  birthYear: field('number', ['yearOfBirth', '출생연도'], /birth.*year|^yob$|^born$/),
};

export type FileKind = 'events' | 'products' | 'shoppers';

export const FIELDS_BY_KIND: Record<FileKind, Fields> = { events, products, shoppers };
