import { NOBODY, shopperOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readFirstDay } from '../catalogue/product-numbers.ts';
import type { Column, JournalRow } from '../journal/columns.ts';
import { type Days, listJournalDays, readJournal } from '../journal/read.ts';
import type { Ledger } from '../ledger.ts';
import { JournalDay, type Picker } from './journal-day.ts';
import type { Concern, Phase } from './phase.ts';

/** A day with more concerned facts than this is read several times, each for a part of its shoppers. */
const FACTS_IN_MEMORY = 200_000;
const LAST_DAY = 2 ** 31 - 1;

const ofImport = ({ importId }: Concern) =>
  importId === undefined ? undefined : sql`(import_id = ${importId} or ${importId} = any(behind))`;

async function daysOf(ledger: Ledger, { productIds, fromMs, toMs }: Concern): Promise<Days> {
  const { calendar } = ledger;
  const firstDay = productIds ? ((await readFirstDay(ledger, productIds)) ?? LAST_DAY) : 0;
  return {
    firstDay: Math.max(firstDay, calendar.dayOf(fromMs ?? 0)),
    lastDay: toMs === undefined ? LAST_DAY : calendar.dayOf(toMs),
  };
}

/** Tests a fact by its numbers alone, which is most of a recount's work. It may let too many through. */
function createPicker({ shoppers, anonymous, importId }: Concern, products: Set<number> | undefined): Picker {
  return (row) => {
    if (importId !== undefined)
      return () => row.importId === importId || Boolean(row.behind?.includes(importId));
    const [users, sessions] = [row.column('users'), row.column('sessions')];
    const [skus, counted] = products ? [row.column('skus'), row.column('products')] : [];
    return (index) =>
      (!shoppers || shoppers.has(users[index] as number) || shoppers.has(sessions[index] as number)) &&
      (!anonymous || (users[index] === NOBODY && sessions[index] === NOBODY)) &&
      (!products || products.has(skus?.[index] as number) || products.has(counted?.[index] as number));
  };
}

const shopperAt = (row: JournalRow, index: number) =>
  shopperOf({ user: row.column('users')[index] as number, session: row.column('sessions')[index] as number });

/** The latest day goes first, since that is what most boards show. */
export const recountJournal: Phase = async function* (ledger, concern, resumeAt) {
  const { db } = ledger;
  const products = concern.productIds && (await ledger.productNumbers.read(db)).numbersOf(concern.productIds);
  const columns: Column[] = ['users', 'sessions', ...(products ? (['skus', 'products'] as const) : [])];
  const pick = createPicker(concern, products);
  const where = ofImport(concern);
  const days = await listJournalDays(db, await daysOf(ledger, concern), where);

  for (const [doneCount, day] of days.entries()) {
    if (day > ((resumeAt as number | undefined) ?? LAST_DAY)) continue;
    const shoppers = new Set<number>();
    let pickedCount = 0;
    for await (const rows of readJournal(db, { firstDay: day, lastDay: day, columns, where })) {
      for (const row of rows) {
        const isPicked = pick(row);
        for (let index = 0; index < row.factCount; index++) {
          if (!isPicked(index)) continue;
          pickedCount++;
          shoppers.add(shopperAt(row, index));
        }
      }
    }

    const partCount = Math.ceil(pickedCount / FACTS_IN_MEMORY);
    for (let part = 0; part < partCount; part++) {
      // A known shopper's other facts come along, since any of them may be the first once the picked ones go.
      const pickPart: Picker = (row) => {
        const isPicked = pick(row);
        return (index) => {
          const shopper = shopperAt(row, index);
          return shopper === NOBODY
            ? row.rowId % partCount === part && isPicked(index)
            : shopper % partCount === part && shoppers.has(shopper);
        };
      };
      for await (const [count, share] of new JournalDay(ledger, day, concern, pickPart).steps())
        yield { count, resumeAt: day, share: (doneCount + (part + share) / partCount) / days.length };
    }
    yield { resumeAt: day - 1, share: (doneCount + 1) / days.length };
  }
};
