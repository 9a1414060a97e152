import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Changes, PIPELINE_SIGNALS } from '@bestboard/ranking';
import { allFinished } from '@bestboard/runtime';
import { sql } from 'kysely';
import { ProductNumbering } from '../catalogue/product-numbers.ts';
import type { Statements } from '../database/statements.ts';
import type { Db, Tables } from '../database/tables.ts';
import { setUpWriter } from '../database/writer.ts';
import type { Ledger } from '../ledger.ts';
import { type NumberedSlice, numbered, packSlices } from './slices.ts';

/** The one transaction that may change what boards show. */
export interface Write {
  ledger: Ledger;
  trx: Db;
  /** For the statements of `trx` that need not wait for each other. */
  statements: Statements;
  /** It holds no lock, and can store nothing. */
  isDryRun: boolean;
  /** The number that its log entry will have. */
  seq: number;
  /** The row that it has locked. Changes to it are saved. */
  head: Tables['ledger_head'];
  products: ProductNumbering;
  changes: Changes;
  /** How many events it accepted. */
  eventCount: number;
  /** Set it to have servers read the products, categories and pins again. */
  changesCatalogue: boolean;
  /** Set it if `seq` is stored anywhere, so that the next write has another even if this one changes no signal. */
  usesSeq: boolean;
  /** The last recount that it has queued. */
  recountId?: number;
}

/**
 * Readers take the log in ranges of so many changes. A slice costs them as much as this many, and late events or
 * tiny batches make a slice of each change: uncounted, one range could stall a ranker until it lost its lease.
 */
const CHANGES_PER_SLICE = 20;

function logEntry({ seq, eventCount }: Write, parentToken: number, slices: readonly NumberedSlice[]) {
  const signals = [...new Set(slices.map((slice) => slice.signal))];
  const [engagement, sales] = [false, true].map((isSales) =>
    packSlices(
      slices.filter(({ signal }) => PIPELINE_SIGNALS.SALES.includes(signal) === isSales),
      signals,
    ),
  );
  const changeCount = slices.reduce(
    (count, slice) => count + CHANGES_PER_SLICE + slice.amounts.length / 2,
    0,
  );
  return sql`with entry as (
    insert into log (seq, parent_token, signals, engagement, sales, change_count, event_count)
    values (${seq}, ${parentToken}, ${signals.join()}, ${engagement}, ${sales}, ${changeCount}, ${eventCount})
  )`;
}

async function finish(current: Write, storedHead: Write['head']): Promise<void> {
  const { ledger, trx, seq, head, products, changesCatalogue, usesSeq } = current;
  const slices = current.changes.slices().map((slice) => {
    const day = ledger.calendar.dayOf(slice.startMs);
    return numbered(slice, (productId) => products.numberOf(productId, day));
  });
  await products.save(trx);
  if (slices.length > 0 || changesCatalogue || usesSeq)
    Object.assign(head, { seq, token: randomInt(2 ** 47) });
  if (changesCatalogue) head.catalogue_seq = seq;
  if (isDeepStrictEqual(head, storedHead)) return;
  await sql`
    ${head.seq === seq ? logEntry(current, storedHead.token, slices) : sql``}
    update ledger_head set ${sql.join(Object.entries(head).map(([column, value]) => sql`${sql.id(column)} = ${value}`))}
  `.execute(trx);
}

async function begin(ledger: Ledger, trx: Db, isWriter: boolean): Promise<Write> {
  const statements = await setUpWriter(trx);
  const [[head], numbers] = await allFinished([
    statements.ask(sql<Write['head']>`select * from ledger_head ${isWriter ? sql`for update` : sql``}`),
    ledger.productNumbers.read(trx, isWriter),
  ]);
  if (!head) throw new Error('ledger_head has no row');
  return {
    ledger,
    trx,
    statements,
    isDryRun: !isWriter,
    seq: head.seq + 1,
    head,
    products: new ProductNumbering(numbers),
    changes: new Changes(),
    eventCount: 0,
    changesCatalogue: false,
    usesSeq: false,
  };
}

type Work<Result> = (write: Write) => Promise<Result>;

/** A write within a transaction that is open already. */
export async function writeIn<Result>(ledger: Ledger, trx: Db, work: Work<Result>): Promise<Result> {
  const current = await begin(ledger, trx, true);
  const storedHead = { ...current.head };
  const result = await work(current);
  await finish(current, storedHead);
  return result;
}

/**
 * Runs `work` while no other writer does, and commits its rows together with its log entry.
 * One writer at a time means no deadlocks, and an order and its cancel cannot miss each other.
 */
export async function write<Result>(ledger: Ledger, work: Work<Result>): Promise<Result> {
  await ledger.productNumbers.warmUp(ledger.db);
  return ledger.db
    .transaction()
    .setIsolationLevel('read committed')
    .execute((trx) => writeIn(ledger, trx, work));
}

/** For a dry run: `work` sees what a write would, takes no lock, and can store nothing. */
export async function rehearse<Result>(ledger: Ledger, work: Work<Result>): Promise<Result> {
  await ledger.productNumbers.warmUp(ledger.db);
  return ledger.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .setAccessMode('read only')
    .execute(async (trx) => work(await begin(ledger, trx, false)));
}
