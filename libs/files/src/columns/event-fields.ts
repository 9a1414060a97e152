import { EVENT_FIELD_ALIASES, type EventField, readAge } from '@bestboard/ranking';
import { usualType } from '../meaning/event-types.ts';
import { usualOrderStatus } from '../meaning/order-statuses.ts';
import {
  agreeWithOrderDate,
  areSurelyPercentages,
  isFraction,
  isOrderName,
  most,
  tellWhatDiscount,
} from './cell-tests.ts';
import { type Field, type FieldHints, type Fields, field, internalField, type ValueType } from './fields.ts';

/** A field under the names that the HTTP API knows, then under those that only exports use. */
const eventField = (name: EventField, type: ValueType, aliases = '', hints: FieldHints = {}): Field =>
  field(type, `${EVENT_FIELD_ALIASES[name].join(' ')} ${aliases}`, hints);

/** Sums of money that are not what the goods sold for. */
const OTHER_MONEY =
  'tax|vat|mwst|ship|freight|deliver|fee|profit|margin|cost|refund|discount|coupon|balance|commission|weight|point|lifetime|ltv|배송|할인|환불|수수료|적립|원가|공급|정산';

/** Only `--map` reads it, since a column of its name may mean something else. */
const askedFor = (type: ValueType, hints: FieldHints = {}) =>
  field(type, '', { ...hints, byNameIf: () => false });
const isMoney = true;

export const EVENT_FIELDS = {
  eventId: eventField('eventId', 'id'),
  type: eventField('type', 'keyword', 'eventName event behaviorType behaviourType', {
    likely: /action|behaviou?r|kind|activity|event/,
    fits: (cells) => cells.some(usualType),
  }),
  occurredAt: eventField('occurredAt', 'time', 'eventTimestamp dateTime orderedAt orderTime time 주문일시', {
    byNameIf: agreeWithOrderDate,
    likeliest: /order|sale|sold|invoice|purchase|transaction|event|bestell|주문/,
    likely: /date|time|datum|fecha|일시|일자|날짜|발주일|결제일|^ts$|edat$|^day$|dat$|^when$|^data$/,
    unlikely:
      /export|import|extract|print|sync|load|ship|deliver|dispatch|fulfil|arriv|due|expir|estimat|updated|modified|cancel|refund|return|birth|signup|regist|join|since|liefer|versand|배송|발송|출고|취소|환불|반품|확정|가입|생년/,
  }),
  /** Joined with the time of day in `occurredAt`, or standing in for it. */
  date: field(
    'asWritten',
    'eventDate orderDate 주문일 주문일자 purchaseDate orderPurchaseTimestamp transactionDate dateCreated',
  ),
  productId: eventField('productId', 'id', 'itemId productCode productNo sku 상품코드 상품번호', {
    likely:
      /^(?:stock|item|product|article|artikel|goods|variant|lineitem|listing)(?:code|id|no|nr|number|nummer|sku)?$|sku|asin|^ean|barcode/,
  }),
  orderId: eventField('orderId', 'id', 'orderNo orderNumber 주문번호', {
    likely: /^(?:order|invoice|transaction|receipt|bestell)(?:id|no|nr|number|nummer)?$/,
  }),
  lineId: eventField('lineId', 'id'),
  updatedAt: eventField('updatedAt', 'optionalTime'),
  isBot: eventField('isBot', 'flag'),
  userAgent: eventField('userAgent', 'text'),
  userId: eventField('userId', 'id', 'customerId memberId 회원번호 회원id', {
    likely: /^(?:user|customer|member|client|buyer|visitor|kunden?)(?:id|no|nr|number|nummer|code)?$/,
  }),
  sessionId: eventField('sessionId', 'id', 'visitorId anonymousId', { likely: /session(?:id|key|token)?$/ }),
  gender: eventField('gender', 'keyword', 'sex 성별'),
  age: eventField('age', 'keyword', '나이', {
    likely: /^(?:customer|user)?age/,
    fits: most((cell) => readAge(cell) !== 'ALL'),
  }),
  quantity: eventField(
    'quantity',
    'number',
    '수량 주문수량 구매수량 quantityOrdered qtyOrdered orderQuantity orderQty itemQuantity quantitySold unitsSold',
    {
      likely:
        /quantit|qty|^units?(?:ordered|purchased)?$|^count$|^pieces$|^pcs$|^(?:n|no|num|number|total)(?:of)?(?:items|units)$|^numofitem$|^items(?:sold)?$|^(?:item|unit|product)s?(?:count|cnt)|^sold$|^qt[eéd]e?$|판매량|주문량|구매량|menge|anzahl|stück|cantidad|aantal|수량|개수|数量/,
      unlikely: /stock|inventory|onhand|available|return|refund|cancel|photo|재고|반품|취소|환불/,
    },
  ),
  unitPrice: eventField('unitPrice', 'number', '단가 판매가 priceEach pricePerUnit', {
    isMoney,
    likeliest: /sale|sell|sold|final|paid|actual|net|판매/,
    lastResort: /list|regular|base|catalog|rrp|mrp/,
    likely: /price|preis|prix|precio|prezzo|preço|prijs|가격|판매가|단가|単価/,
    unlikely: new RegExp(
      `total|gesamt|extended|compare|retail|msrp|original|^(?!.*(?:incl|excl|with)).*(?:${OTHER_MONEY})`,
    ),
  }),
  /** What one unit sold for, where `unitPrice` is its list price. */
  salePrice: askedFor('number', { isMoney }),
  lineTotal: field(
    'number',
    'netSales lineAmount lineSubtotal itemTotal itemSubtotal rowTotal extendedPrice itemRevenue sales salesAmount revenue',
    {
      isMoney,
      likeliest: /line|item|row/,
      lastResort: /order|grand|invoice/,
      likely:
        /total|amount|sales$|revenue|^(?:order|purchase|line)?value$|^gmv$|^paid$|^sum|gesamt|betrag|umsatz|importe|montant|금액|매출|합계|결제액|金額/,
      unlikely: new RegExp(
        `quantit|qty|items|units|orders|^(?!.*(?:incl|excl|with|after)).*(?:${OTHER_MONEY})`,
      ),
    },
  ),
  /** An amount off the line, or a percentage with its sign. */
  discount: field('discount', 'discountAmount lineDiscount itemDiscount 할인금액 할인액', {
    isMoney,
    ownNameIf: tellWhatDiscount,
  }),
  discountPercent: field('discount', 'discountPercentage discountPct discount% discount(%) 할인율(%)', {
    byNameIf: areSurelyPercentages,
  }),
  discountRate: field('discount', '', { ownNameIf: most(isFraction), fits: most(isFraction) }),
  /** An amount off the line, on top of its discount. */
  couponDiscount: askedFor('number', { isMoney }),
  /** All that was taken off the order, its lines' own discounts included. */
  orderDiscount: field('number', 'cartDiscount', { isMoney }),
  orderTotal: askedFor('number', { isMoney }),
  refundAmount: askedFor('number', { isMoney }),
  currency: eventField('currency', 'currency', 'currencyCode orderCurrency orderCurrencyCode 통화', {
    likely:
      /currenc|^(?:curr?|ccy)(?:code|cd|iso)?$|währung|waehrung|devise|moneda|moeda|valuta|통화|화폐|通貨/,
    unlikely: /rate/,
  }),
  items: eventField('items', 'items', 'lineItems orderItems'),
  status: field('keyword', 'orderStatus orderState 주문상태 상태', {
    likely: /status|statut|estado|상태|현황|ステータス/,
    unlikely: /marital|customer|member|user|account|loyalty|employ|tax|stock|http|회원/,
    fits: most(usualOrderStatus),
  }),
  paymentStatus: field('keyword', 'financialStatus 결제상태'),
  lineStatus: field('keyword', 'itemStatus lineItemStatus'),
  refundStatus: field('keyword', 'cancelStatus cancellationStatus 환불상태 취소상태'),
  returnStatus: field('keyword', '반품상태'),
  cancelMark: field('mark', 'isDeleted deletedAt isTest isTestOrder testOrder'),
  paid: askedFor('flag'),
  cancelledAt: field('optionalTime', 'canceledAt cancelDate cancelledDate cancellationDate 취소일 취소일시'),
  returned: field('flag', 'isReturned isCancelled isCanceled isRefunded 취소여부 반품여부', {
    likely: /return|refund|cancel|void|반품|취소|환불/,
    unlikely: /able|policy|returning|window|eligib|deadline|request|가능|요청|신청/,
  }),
  returnedQuantity: field('number', 'refundedQuantity quantityReturned qtyReturned 반품수량 취소수량'),
  productType: field('keyword'),
  parentLineId: field('id', 'parentItemId'),
  // In a list of orders, a bare "Name" may be the order's.
  name: field('text', 'productName itemName productTitle 상품명', {
    ownNameIf: (cells) => !most(isOrderName)(cells),
    likely: /description|title|itemname/,
    unlikely: /payment|ship|method|page|order|job/,
  }),
  brand: field('text', 'brandName 브랜드', { likely: /vendor|manufacturer|maker/ }),
  category: field('categories', 'categories categoryPath 카테고리 productCategory', {
    likely: /categor(?!yid)|kategorie/,
  }),
  subCategory: field('categories'),
  /** Ties an order's rows together where only the first has its id. */
  orderName: internalField('id'),
  /** What the order's lines came to after its discounts. */
  orderSubtotal: internalField('number'),
  isNoProduct: internalField('flag'),
} satisfies Record<EventField, Field> & Fields;
