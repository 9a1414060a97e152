import { joined, type KnownExport } from './known-export.ts';

/** A row for each line, which has a number and a status of its own. Buyers' ids are masked, so they are not read. */
export const NAVER_ORDERS: KnownExport = {
  name: 'Naver Smart Store orders',
  kind: 'events',
  headers: [['상품주문번호']],
  type: 'order',
  hasWholeAmounts: true,
  columns: {
    orderId: ['주문번호', '상품주문번호'],
    lineId: '상품주문번호',
    occurredAt: ['주문일시', '결제일', '결제일시'],
    productId: ['상품번호', '판매자 상품코드', '상품명'],
    lineTotal: ['최종 상품별 총 주문금액', '상품별 총 주문금액', '최초 상품별 총 주문금액'],
    status: [],
    lineStatus: '주문상태',
    paymentStatus: '클레임상태',
    discount: [],
  },
};

export const NAVER_PRODUCTS: KnownExport = {
  name: 'Naver Smart Store products',
  kind: 'products',
  hasWholeAmounts: true,
  headers: [['상품번호(스마트스토어)', '상품명']],
  columns: {
    productId: '상품번호(스마트스토어)',
    salePrice: ['할인가', '할인가(PC)'],
    brand: ['브랜드명', '브랜드'],
    categories: joined(['대분류', '중분류', '소분류', '세분류'], ' > '),
    imageUrl: '대표이미지 URL',
    visible: '전시상태',
  },
};
