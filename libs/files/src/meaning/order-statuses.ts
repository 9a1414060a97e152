import { foldWord, type GivenWords, givenTable, type WordLookup, wordLookup, wordTable } from './words.ts';

/** From best to worst. A failed order may yet be paid, and a cancelled one is over. */
export const ORDER_STATUSES = ['sold', 'failed', 'cancelled'] as const;
export type OrderStatus = (typeof ORDER_STATUSES)[number];

export const SALE_STATUS_FIELDS = ['status', 'paymentStatus', 'lineStatus'];
/** These tell how a refund, a return or a cancel has gone, so their `completed` is no sale. */
export const CLAIM_STATUS_FIELDS = ['refundStatus', 'returnStatus'];
export const STATUS_FIELDS = [...SALE_STATUS_FIELDS, ...CLAIM_STATUS_FIELDS];

/** An order counts once it is placed, as a live one does, and until a return or a cancel has been granted. */
const USUAL = wordTable<OrderStatus>({
  sold: `
    new open created placed ordered received accepted approved confirmed pending pendingpayment paymentpending
    awaitingpayment unpaid paymentreview onhold authorized authorised captured paid partiallypaid cod invoiced
    processing processed inprocess inprogress preparing packed readytoship awaitingshipment awaitingfulfillment
    awaitingpickup unshipped unfulfilled notshipped backordered partial partiallyshipped partiallyfulfilled shipping
    shipped dispatched sent pickedup waitingforpickup intransit outfordelivery fulfilled delivered deliveredtobuyer
    complete completed done finished success successful succeeded sold ok partiallyrefunded notreturned
    returnrequested refundrequested cancelrequested exchange exchanged
    bezahlt offen versendet versandt geliefert abgeschlossen payé livré expédié terminé pagado enviado entregado completado
    주문 주문접수 주문완료 신규주문 입금전 입금대기 결제대기 입금확인 입금완료 결제완료 발주확인 상품준비 상품준비중 배송준비
    배송준비중 배송대기 배송보류 배송지시 발송대기 발송지연 발송완료 출고완료 배송중 배송완료 구매확정 거래완료 완료 정상 취소안함
    취소요청 취소신청 취소접수 취소처리중 취소중 취소철회 취소거부 반품요청 반품신청 반품접수 반품처리중 반품철회 반품거부 반품보류
    환불요청 수거중 수거완료 교환 교환요청 교환신청 교환접수 교환처리중 교환재배송중 교환완료 교환철회 교환거부`,
  failed: `
    failed failure paymentfailed declined denied rejected error expired abandoned incomplete draft checkoutdraft
    autodraft unavailable fehlgeschlagen échoué fallido 실패 결제실패 주문실패`,
  cancelled: `
    cancel cancelled canceled refund refunded fullyrefunded return returned returnedtoseller returningtoseller
    cancelledbycustomer canceledbycustomer cancelledbybuyer cancelledbyseller rto returntoorigin returnedtosender
    rejectedbybuyer void voided reversed chargeback restocked trash deleted
    storniert erstattet retourniert annulé annulée remboursé remboursée cancelado reembolsado devuelto
    고객취소 반품입고 취소 취소완료 주문취소 결제취소 구매취소 판매취소 직권취소 직권취소완료 자동취소 입금전취소 미입금취소 미결제취소 반품 반품완료 환불 환불완료`,
});

export function worstOf(statuses: readonly OrderStatus[]): OrderStatus {
  return ORDER_STATUSES.findLast((status) => statuses.includes(status)) ?? 'sold';
}

export function orderStatusLookup(
  statusNames?: GivenWords,
  exportStatuses: Record<string, OrderStatus> = {},
): WordLookup<OrderStatus> {
  const given = givenTable('--status-name', statusNames, ORDER_STATUSES);
  const table = new Map([...USUAL, ...Object.entries(exportStatuses), ...given]);
  const find = (word: string) =>
    table.get(foldWord(word)) ?? table.get(foldWord(word).replace(/^(?:wc|order)/, ''));
  return wordLookup((word) => {
    // Amazon writes "Shipped - Returned to Seller", and Cafe24 "취소완료 - 환불완료".
    const parts = word
      .split(/ - |[()/]/)
      .filter((part) => part.trim())
      .map(find);
    return (
      find(word) ??
      (parts.length > 0 && parts.every((part) => part !== undefined) ? worstOf(parts) : undefined)
    );
  });
}

export const usualOrderStatus = orderStatusLookup();

const ILL_OMEN =
  /(?:cancel|return|refund)(?!l?able|ing)|void|fail|reject|declin|undeliver|chargeback|fraud|\b(?:rto|lost)\b|storn|annul|취소|반품|환불|실패/i;
const DENIAL = /\b(?:no|not|non)\b|안함|없음/i;

/** Whether a status means no sale, or is not understood and sounds so. */
export function mayBeNoSale(cell: unknown): boolean {
  const status = usualOrderStatus(cell);
  return status ? status !== 'sold' : ILL_OMEN.test(String(cell)) && !DENIAL.test(String(cell));
}
