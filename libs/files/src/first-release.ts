import { InputError, orInputError } from '@bestboard/ranking';
import { field } from './columns/fields.ts';
import type { Vocabulary } from './columns/layout.ts';
import { ColumnMatcher } from './columns/matcher.ts';
import { type FileOptions, type RecordBatch, readFiles } from './read-files.ts';

/**
 * The columns that release 0.1 read, and last those of known exports that it advised a `--map` for.
 * What it stored is known by a hash of their values, so this never changes.
 */
const FIRST_RELEASE: Vocabulary = {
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

/** The records that release 0.1 made of files of events, up to where it would have refused one. */
export async function* readAsFirstRelease(
  paths: readonly string[],
  options: FileOptions,
): AsyncGenerator<RecordBatch> {
  const isKnown = (entry: readonly [string, string]) =>
    !(orInputError(() => new ColumnMatcher(FIRST_RELEASE.fields, { map: [entry] })) instanceof InputError);
  const map = options.map?.filter(isKnown);
  try {
    yield* readFiles(paths, {
      ...options,
      map,
      // Known exports needed --type order then.
      type: options.type ?? 'order',
      kind: 'events',
      vocabulary: FIRST_RELEASE,
      required: ['occurredAt'],
      onProgress: undefined,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
