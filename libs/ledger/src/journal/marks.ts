import { inChunks, markOf, NO_IMPORT, NOBODY, shopperOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import { type Columns, given } from '../database/bulk.ts';
import { ROWS_PER_STATEMENT } from '../database/statements.ts';
import type { Write } from '../log/write.ts';
import { type NumberedFact, productNumberOf } from './columns.ts';
import { hashSubject } from './mark-filter.ts';

function subjectOf({ products }: Write) {
  return {
    day: ['integer', (visit) => visit.day],
    shopper: ['bigint', shopperOf],
    product: ['integer', (visit) => productNumberOf(visit, products)],
  } satisfies Columns<NumberedFact>;
}

function markColumns(write: Write): Columns<NumberedFact> {
  return { ...subjectOf(write), mark: ['smallint', (visit) => markOf(visit, write.ledger.calendar)] };
}

const hashOf = (visit: NumberedFact, { products }: Write) =>
  hashSubject(shopperOf(visit), visit.day, productNumberOf(visit, products));

const haveOneSubject = (a: NumberedFact, b: NumberedFact) =>
  shopperOf(a) === shopperOf(b) && a.day === b.day && a.productId === b.productId;

/**
 * For each visit, its shopper's marks on its product and day, if it has a shopper. Visits that have all three in
 * common share one list. A shopper whom `isNew` knows to be new has none, which spares the lookup.
 */
export async function loadMarks(
  write: Write,
  visits: readonly NumberedFact[],
  isNew: (shopper: number) => boolean,
): Promise<(number[] | undefined)[]> {
  const lists: (number[] | undefined)[] = [];
  const firstPlaces = new Map<number, number>();
  const asked: NumberedFact[] = [];
  const answers: number[][] = [];
  const listOf = (visit: NumberedFact, shopper: number) => {
    const hash = hashOf(visit, write);
    let slot = hash;
    for (let place = firstPlaces.get(slot); place !== undefined; place = firstPlaces.get(++slot))
      if (haveOneSubject(visit, visits[place] as NumberedFact)) return lists[place];
    firstPlaces.set(slot, lists.length);
    const list: number[] = [];
    if (!isNew(shopper) && write.ledger.markFilter.mayHave(write.head, shopper, visit.day, hash))
      answers[asked.push(visit) - 1] = list;
    return list;
  };
  for (const visit of visits)
    lists.push(shopperOf(visit) === NOBODY ? undefined : listOf(visit, shopperOf(visit)));
  if (asked.length === 0) return lists;
  const rows = await write.statements.ask(sql<{ place: number; mark: number }>`
    select place, mark from ${given(asked, { ...subjectOf(write), place: ['integer', (_, index) => index] })}
    join visit_marks using (day, shopper, product)
  `);
  for (const { place, mark } of rows) answers[place]?.push(mark);
  return lists;
}

/** `mayExist`: a visit that has left the journal may hold one of the marks. */
export function addMarks(write: Write, visits: readonly NumberedFact[], mayExist = false): void {
  const { ledger, head, statements } = write;
  const today = ledger.calendar.dayOf(ledger.clock());
  for (const part of inChunks(visits, ROWS_PER_STATEMENT)) {
    statements.send(sql`
      insert into visit_marks (day, shopper, product, mark, received_day)
      select * from ${given(part, {
        ...markColumns(write),
        received_day: ['integer', ({ importId }) => (importId === NO_IMPORT ? today : null)],
      })}
      ${mayExist ? sql`on conflict do nothing` : sql``}
    `);
  }
  for (const visit of visits) ledger.markFilter.add(head, visit.day, hashOf(visit, write));
}

export function removeMarks(write: Write, visits: readonly NumberedFact[]): void {
  if (visits.length === 0) return;
  write.statements.send(sql`
    delete from visit_marks as stored using ${given(visits, markColumns(write))}
    where (stored.day, stored.shopper, stored.product, stored.mark) = (given.day, given.shopper, given.product, given.mark)
  `);
}
