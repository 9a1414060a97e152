import { getOrAdd, type JournalFact, markOf, NO_IMPORT, shopperOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import { type Columns, given } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';

function subjectOf({ products }: Write) {
  return {
    day: ['integer', (visit) => visit.day],
    shopper: ['bigint', shopperOf],
    product: ['integer', ({ productId, day }) => products.numberOf(productId, day)],
  } satisfies Columns<JournalFact>;
}

function markColumns(write: Write): Columns<JournalFact> {
  return { ...subjectOf(write), mark: ['smallint', (visit) => markOf(visit, write.ledger.calendar)] };
}

/**
 * For each visit by a known shopper, that shopper's marks on its product and day. Visits that have all three in
 * common share one list. A shopper whom `isNew` knows to be new has none, which spares the lookup.
 */
export async function loadMarks(
  write: Write,
  visits: readonly JournalFact[],
  isNew: (shopper: number) => boolean,
): Promise<number[][]> {
  const lists = new Map<string, number[]>();
  const asked: JournalFact[] = [];
  const answers: number[][] = [];
  const marks = visits.map((visit) =>
    getOrAdd(lists, `${shopperOf(visit)} ${visit.day} ${visit.productId}`, () => {
      const list: number[] = [];
      if (!isNew(shopperOf(visit))) answers[asked.push(visit) - 1] = list;
      return list;
    }),
  );
  if (asked.length === 0) return marks;
  const { rows } = await sql<{ place: number; mark: number }>`
    select place, mark from ${given(asked, { ...subjectOf(write), place: ['integer', (_, index) => index] })}
    join visit_marks using (day, shopper, product)
  `.execute(write.trx);
  for (const { place, mark } of rows) answers[place]?.push(mark);
  return marks;
}

/** `mayExist`: a visit that has left the journal may hold one of the marks. */
export async function addMarks(
  write: Write,
  visits: readonly JournalFact[],
  mayExist = false,
): Promise<void> {
  if (visits.length === 0) return;
  const today = write.ledger.calendar.dayOf(write.ledger.clock());
  await sql`
    insert into visit_marks (day, shopper, product, mark, received_day)
    select * from ${given(visits, {
      ...markColumns(write),
      received_day: ['integer', ({ importId }) => (importId === NO_IMPORT ? today : null)],
    })}
    ${mayExist ? sql`on conflict do nothing` : sql``}
  `.execute(write.trx);
}

export async function removeMarks(write: Write, visits: readonly JournalFact[]): Promise<void> {
  if (visits.length === 0) return;
  await sql`
    delete from visit_marks as stored using ${given(visits, markColumns(write))}
    where (stored.day, stored.shopper, stored.product, stored.mark) = (given.day, given.shopper, given.product, given.mark)
  `.execute(write.trx);
}
