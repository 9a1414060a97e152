import { type Calendar, OPEN_END_MS, type Signal, type Slice, type Span } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { ProductNumbers } from '../catalogue/product-numbers.ts';
import { given } from '../database/bulk.ts';
import { pack } from '../database/packed.ts';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { readHead, readLogInPieces } from '../log/read.ts';
import type { NumberedSlice } from '../log/slices.ts';
import type { StoredGrain } from './add-to-totals.ts';
import { BLOCKS, blockOf, unpackAmounts } from './rows.ts';

export interface SignalQuery {
  /** These must not overlap. Each slice that is visited lies wholly in one of them. */
  spans: readonly Span[];
  signals: readonly Signal[];
  cells: readonly number[];
  /** Only these products. */
  productIds?: ReadonlySet<string>;
  /** A slice may then hold all the cells, under the first one's number. That makes fewer and larger slices. */
  mayMixCells?: boolean;
  /** As things stood after this log entry. By default, now. */
  atSeq?: number;
}

/** A slice counts `sign` times: the log is run backwards to reach an entry that the totals have passed. */
export type SliceVisitor<Visited = Slice> = (slice: Visited, sign: 1 | -1) => void;

export interface RowRange extends Span {
  grain: StoredGrain;
}

/** A row here joins several stored ones, and can be a megabyte. */
const ROWS_PER_FETCH = 60;

/** Whole days come from day rows and the edges from hour rows. Slot rows hold what is in neither yet. */
function rowRanges({ fromMs, toMs }: Span, calendar: Calendar): RowRange[] {
  const firstDay = calendar.bucketAt('day', fromMs);
  const daysFromMs = firstDay.fromMs === fromMs ? fromMs : firstDay.toMs;
  const daysToMs = toMs === OPEN_END_MS ? toMs : calendar.startOf('day', toMs);
  const slots: RowRange = { grain: 'slot', fromMs, toMs };
  if (daysFromMs >= daysToMs) return [slots, { grain: 'hour', fromMs, toMs }];
  return [
    slots,
    { grain: 'hour', fromMs, toMs: daysFromMs },
    { grain: 'day', fromMs: daysFromMs, toMs: daysToMs },
    { grain: 'hour', fromMs: daysToMs, toMs },
  ];
}

/** Puts ids in place of numbers, and leaves out the products that were not asked for. */
function withIds(
  known: ProductNumbers,
  products: ReadonlySet<number> | undefined,
  visit: SliceVisitor,
): SliceVisitor<NumberedSlice> {
  // Every stored amount is tested, and a set is several times slower at that.
  const isAsked = products && new Uint8Array(known.ids.length);
  for (const product of products ?? []) isAsked?.fill(1, product, product + 1);
  return ({ signal, startMs, cell, amounts: stored }, sign) => {
    const amounts: Slice['amounts'] = [];
    for (let at = 0; at < stored.length; at += 2) {
      const product = stored[at] as number;
      if (!isAsked || isAsked[product] === 1)
        amounts.push(known.ids[product] as string, stored[at + 1] as number);
    }
    if (amounts.length > 0) visit({ signal, startMs, cell, amounts }, sign);
  };
}

async function visitLog(
  trx: Db,
  { spans, signals, cells, atSeq }: SignalQuery & { atSeq: number },
  visit: SliceVisitor<NumberedSlice>,
): Promise<void> {
  const { folded_seq: foldedSeq } = await trx.selectFrom('totals_head').selectAll().executeTakeFirstOrThrow();
  const [afterSeq, toSeq] = [Math.min(foldedSeq, atSeq), Math.max(foldedSeq, atSeq)];
  for await (const slices of readLogInPieces(trx, afterSeq, toSeq, signals)) {
    for (const slice of slices) {
      const inSpan = ({ fromMs, toMs }: Span) => fromMs <= slice.startMs && slice.startMs < toMs;
      if (cells.includes(slice.cell) && spans.some(inSpan)) visit(slice, atSeq > foldedSeq ? 1 : -1);
    }
  }
}

/** A condition that leaves out rows which cannot hold any of `products`. */
function mayHold(products: ReadonlySet<number> | undefined) {
  const numbers = products && [...products];
  if (numbers?.length !== 1)
    return sql`block = any(${numbers ? [...new Set(numbers.map(blockOf))] : BLOCKS})`;
  // The index itself can test for one block, but not for a list.
  return sql`block = ${blockOf(numbers[0] as number)} and position(${pack(numbers)}::bytea in amounts) > 0`;
}

async function visitRows(
  trx: Db,
  ranges: readonly RowRange[],
  { signals, cells, mayMixCells }: SignalQuery,
  products: ReadonlySet<number> | undefined,
  visit: SliceVisitor<NumberedSlice>,
): Promise<void> {
  const rows = trx
    .selectFrom(
      sql<Omit<Slice, 'amounts'> & { amounts: Buffer }>`(
        select found.* from ${given(ranges, {
          grain: ['text', (range) => range.grain],
          from_ms: ['bigint', (range) => range.fromMs],
          to_ms: ['bigint', (range) => range.toMs],
        })},
        lateral (
          select signal, start_ms as "startMs", min(cell) as cell, string_agg(amounts, '') as amounts from totals
          where grain = given.grain and start_ms >= from_ms and start_ms < to_ms
            and signal = any(${signals}) and cell = any(${cells}) and ${mayHold(products)}
          group by start_ms, signal ${mayMixCells ? sql`` : sql`, totals.cell`}
        ) as found
      )`.as('rows'),
    )
    .selectAll()
    .stream(ROWS_PER_FETCH);
  for await (const { signal, startMs, cell, amounts } of rows)
    visit({ signal, startMs, cell, amounts: unpackAmounts(amounts) }, 1);
}

/** Reads the given rows of the totals, and the log from where they end. The totals must hold still meanwhile. */
export async function visitRowsAndLog(
  ledger: Ledger,
  trx: Db,
  ranges: readonly RowRange[],
  query: SignalQuery,
  visitor: SliceVisitor,
): Promise<void> {
  const atSeq = query.atSeq ?? (await readHead(trx)).seq;
  const known = await ledger.productNumbers.read(trx);
  const products = query.productIds && known.numbersOf(query.productIds);
  const visit = withIds(known, products, visitor);
  await visitLog(trx, { ...query, atSeq }, visit);
  await visitRows(trx, ranges, query, products, visit);
}

function inSnapshot(
  { db, calendar }: Ledger,
  { spans }: SignalQuery,
  read: (trx: Db, ranges: readonly RowRange[]) => Promise<void>,
): Promise<void> {
  const ranges = spans
    .flatMap((span) => rowRanges(span, calendar))
    .filter((range) => range.fromMs < range.toMs);
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute((trx) => read(trx, ranges));
}

/** Visits all the signals asked for, exactly as they stood at one log entry. */
export async function readSignals(ledger: Ledger, query: SignalQuery, visit: SliceVisitor): Promise<void> {
  await ledger.productNumbers.warmUp(ledger.db);
  return inSnapshot(ledger, query, (trx, ranges) => visitRowsAndLog(ledger, trx, ranges, query, visit));
}

/** The same for all products, by their numbers. */
export function readNumberedSignals(
  ledger: Ledger,
  query: Omit<SignalQuery, 'productIds'> & { atSeq: number },
  visit: SliceVisitor<NumberedSlice>,
): Promise<void> {
  return inSnapshot(ledger, query, async (trx, ranges) => {
    await visitLog(trx, query, visit);
    await visitRows(trx, ranges, query, undefined, visit);
  });
}
