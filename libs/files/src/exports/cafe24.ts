import { derived, type KnownExport } from './known-export.ts';

/** Each shop chooses the columns of its download, so most fields have several. */
export const CAFE24_ORDERS: KnownExport = {
  name: 'Cafe24 orders',
  kind: 'events',
  headers: [['품목별 주문번호'], ['주문번호', '주문상품명(옵션포함)']],
  type: 'order',
  hasWholeAmounts: true,
  // It stands on the lines that were cancelled, and 취소안함 on the others.
  statuses: { 부분취소: 'cancelled' },
  columns: {
    // A line's number is its order's with `-01` after it.
    orderId: derived(['주문번호', '품목별 주문번호'], ([order, line]) =>
      order === undefined && typeof line === 'string' ? line.replace(/-\d+$/, '') : order,
    ),
    lineId: '품목별 주문번호',
    occurredAt: ['주문일시', '발주일', '결제일시(입금확인일)', '결제일시'],
    productId: ['상품번호', '상품코드', '자체상품코드', '주문상품명'],
    name: ['주문상품명', '상품명(한국어 쇼핑몰)', '상품명', '주문상품명(옵션포함)'],
    userId: '주문자ID',
    unitPrice: ['옵션+판매가', '판매가'],
    lineTotal: ['품목별 결제금액', '상품구매금액'],
    status: [],
    lineStatus: ['주문상태', '주문상태정보'],
    refundStatus: '취소구분',
    // What was paid for the line has had it taken off.
    discount: derived(['상품별 추가할인금액', '품목별 결제금액'], ([discount, paid]) =>
      paid === undefined ? discount : undefined,
    ),
  },
};

export const CAFE24_PRODUCTS: KnownExport = {
  name: 'Cafe24 products',
  kind: 'products',
  hasWholeAmounts: true,
  headers: [['상품코드', '진열상태', '판매상태']],
  columns: {
    productId: ['상품번호', '상품코드'],
    visible: '진열상태',
    // A product that is shown but not for sale appears as sold out.
    inStock: '판매상태',
    status: [],
    categories: '상품분류 번호',
    // These are codes, and paths on the shop's own server.
    brand: [],
    imageUrl: [],
  },
};
