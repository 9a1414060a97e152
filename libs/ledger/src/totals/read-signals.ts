import {
  type Calendar,
  forEachAmount,
  OPEN_END_MS,
  type Signal,
  type Slice,
  type Span,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import type { Db } from '../database/tables.ts';
import type { Ledger } from '../ledger.ts';
import { readHead, readLogInPieces } from '../log/read.ts';
import type { StoredGrain } from './add-to-totals.ts';
import { BLOCKS, blockOf, unpackAmounts } from './rows.ts';

export interface SignalQuery {
  /** These must not overlap. Each slice that is visited lies wholly in one of them. */
  spans: readonly Span[];
  signals: readonly Signal[];
  cells: readonly number[];
  /** Only these products. */
  productIds?: ReadonlySet<string>;
  /** As things stood after this log entry. By default, now. */
  atSeq?: number;
}

/** A slice counts `sign` times: the log is run backwards to reach an entry that the totals have passed. */
export type SliceVisitor = (slice: Slice, sign: 1 | -1) => void;

export interface RowRange extends Span {
  grain: StoredGrain;
}

const ROWS_PER_FETCH = 500;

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

function onlyProducts(productIds: ReadonlySet<string>, visit: SliceVisitor): SliceVisitor {
  return (slice, sign) => {
    const amounts: Slice['amounts'] = [];
    forEachAmount(
      slice.amounts,
      (productId, amount) => productIds.has(productId) && amounts.push(productId, amount),
    );
    if (amounts.length > 0) visit({ ...slice, amounts }, sign);
  };
}

/** Reads the given rows of the totals, and the log from where they end. The totals must hold still meanwhile. */
export async function visitRowsAndLog(
  ledger: Ledger,
  trx: Db,
  ranges: readonly RowRange[],
  query: SignalQuery,
  visitor: SliceVisitor,
): Promise<void> {
  const { spans, signals, cells, productIds } = query;
  const visit = productIds ? onlyProducts(productIds, visitor) : visitor;
  const { folded_seq: foldedSeq } = await trx.selectFrom('totals_head').selectAll().executeTakeFirstOrThrow();
  const atSeq = query.atSeq ?? (await readHead(trx)).seq;
  for await (const slices of readLogInPieces(
    trx,
    Math.min(foldedSeq, atSeq),
    Math.max(foldedSeq, atSeq),
    signals,
  )) {
    for (const slice of slices) {
      const inSpan = ({ fromMs, toMs }: Span) => fromMs <= slice.startMs && slice.startMs < toMs;
      if (cells.includes(slice.cell) && spans.some(inSpan)) visit(slice, atSeq > foldedSeq ? 1 : -1);
    }
  }

  const known = await ledger.productNumbers.read(trx);
  const products = productIds && known.numbersOf(productIds);
  const blocks = products ? [...new Set([...products].map(blockOf))] : BLOCKS;
  // "offset 0" keeps the subquery whole, so each range is one index scan.
  const rows = trx
    .selectFrom(
      sql<Omit<Slice, 'amounts'> & { amounts: Buffer }>`(
        select found.* from ${given(ranges, {
          grain: ['text', (range) => range.grain],
          from_ms: ['bigint', (range) => range.fromMs],
          to_ms: ['bigint', (range) => range.toMs],
        })},
        lateral (
          select signal, start_ms as "startMs", cell, amounts from totals
          where grain = given.grain and start_ms >= from_ms and start_ms < to_ms
            and signal = any(${signals}) and cell = any(${cells}) and block = any(${blocks})
          offset 0
        ) as found
      )`.as('rows'),
    )
    .selectAll()
    .stream(ROWS_PER_FETCH);
  for await (const { signal, startMs, cell, amounts: packed } of rows) {
    const stored = unpackAmounts(packed);
    const amounts: Slice['amounts'] = [];
    for (let at = 0; at < stored.length; at += 2) {
      const product = stored[at] as number;
      if (!products || products.has(product))
        amounts.push(known.ids[product] as string, stored[at + 1] as number);
    }
    if (amounts.length > 0) visitor({ signal, startMs, cell, amounts }, 1);
  }
}

/** Visits all the signals asked for, exactly as they stood at one log entry. */
export async function readSignals(ledger: Ledger, query: SignalQuery, visit: SliceVisitor): Promise<void> {
  const ranges = query.spans
    .flatMap((span) => rowRanges(span, ledger.calendar))
    .filter((range) => range.fromMs < range.toMs);
  await ledger.productNumbers.warmUp(ledger.db);
  return ledger.db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute((trx) => visitRowsAndLog(ledger, trx, ranges, query, visit));
}
