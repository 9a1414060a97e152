import { FORGOTTEN, forEachAmount, NOBODY, Rules, type Slice, STATE, type Vote } from '@bestboard/ranking';
import { sql } from 'kysely';
import { readVariantOwners } from '../../counting/lookups.ts';
import { castVotes } from '../../counting/votes.ts';
import type { Db } from '../../database/tables.ts';
import { appendToJournal } from '../../journal/append.ts';
import type { NewFact } from '../../journal/columns.ts';
import type { Ledger } from '../../ledger.ts';
import type { Write } from '../../log/write.ts';
import { asUser } from '../../shoppers/ids.ts';
import { StandIns } from '../../shoppers/stand-ins.ts';
import { writeBatches } from './batches.ts';

/** They are in the totals already, even those of an import whose undo was interrupted. */
async function storeVotes(write: Write, votes: readonly Vote[]): Promise<void> {
  const save = await castVotes(write, votes, new Rules([], new Set()), { add() {} }, () => false);
  save();
}

export function carryVotes(ledger: Ledger, trx: Db): Promise<void> {
  const stored = sql<
    { shopper: string; liked: boolean } & Pick<Vote, 'productId' | 'importId' | 'occurredAtMs' | 'cell'>
  >`
    select shopper, liked, product_id as "productId", import_id as "importId", occurred_at_ms as "occurredAtMs", cell
    from format1_votes`;
  const shopperOf = (id: string) =>
    id.startsWith(asUser('')) ? { userId: id.slice(2) } : { sessionId: id.slice(2) };
  return writeBatches(ledger, trx, stored, 10_000, async (write, rows) => {
    const standIns = await StandIns.load(
      write,
      rows.map((row) => shopperOf(row.shopper)),
    );
    const votes = rows.map(
      ({ shopper, liked, ...vote }): Vote => ({
        ...vote,
        ...standIns.actorOf(shopperOf(shopper), vote.occurredAtMs, true),
        type: liked ? 'like' : 'unlike',
        sku: vote.productId,
      }),
    );
    standIns.save();
    await storeVotes(write, votes);
  });
}

const STATES = { view: STATE.counted | STATE.viewer, cart: STATE.counted, like: 0, unlike: 0 };

/** An import's views, carts and likes by no shopper were kept as sums, for its undo. Each becomes as many facts. */
export function carryImportedSums(ledger: Ledger, trx: Db): Promise<void> {
  const stored = sql<{ import_id: number; slices: string }>`select * from format1_imported_changes`;
  return writeBatches(ledger, trx, stored, 1, async (write, rows) => {
    const facts: NewFact[] = [];
    for (const { import_id: importId, slices } of rows) {
      for (const { signal, startMs: occurredAtMs, cell, amounts } of JSON.parse(slices) as Slice[]) {
        const common = {
          occurredAtMs,
          cell,
          importId,
          day: ledger.calendar.dayOf(occurredAtMs),
          route: 'file',
        } as const;
        forEachAmount(amounts, (sku, amount) => {
          const type =
            signal === 'likes' ? (amount > 0 ? 'like' : 'unlike') : signal === 'views' ? 'view' : 'cart';
          const state = STATE.admitted | STATES[type];
          for (let left = Math.abs(amount); left > 0; left--)
            facts.push({ ...common, type, sku, productId: sku, user: FORGOTTEN, session: NOBODY, state });
        });
      }
    }
    // What was counted under an id that has since become a variant has moved to its product.
    const owners = await readVariantOwners(trx, new Set(facts.map((fact) => fact.sku)));
    for (const fact of facts) fact.productId = owners.get(fact.sku) ?? fact.sku;
    appendToJournal(write, facts);
    await storeVotes(
      write,
      facts.filter(({ type }) => type === 'like' || type === 'unlike'),
    );
  });
}
