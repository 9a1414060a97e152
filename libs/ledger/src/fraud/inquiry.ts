import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  addAmount,
  DAY_MS,
  factorAt,
  forEachAmount,
  getOrAdd,
  InputError,
  type Signal,
  type Span,
  type Sums,
  sumOf,
  type Term,
  times,
  type Weights,
  type Window,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import type { Db } from '../database/tables.ts';
import type { Column, JournalRow } from '../journal/columns.ts';
import { type Days, readJournal } from '../journal/read.ts';
import type { Ledger } from '../ledger.ts';
import { readSignals, type SignalQuery } from '../totals/read-signals.ts';

/** A board's score, as it is worked out at one moment. */
export interface Scoring extends Window {
  cells: readonly number[];
  weights: Weights;
}

/** The journal has no index by product or shopper, so every event of a window's days is read. */
export const MAX_EVENTS_READ = 50_000_000;

const LONGEST_TURN_MS = 10;

/** One look into who is behind a board's scores. It takes no lock, and leaves the process free for other work. */
export class Inquiry {
  readonly ledger: Ledger;
  readonly db: Db;
  readonly scoring: Scoring;
  readonly span: Span;
  /** The local days that the window touches. */
  readonly days: Days;
  readonly signal: AbortSignal | undefined;
  #turnStartedMs = performance.now();

  constructor(ledger: Ledger, db: Db, scoring: Scoring, signal: AbortSignal | undefined) {
    this.ledger = ledger;
    this.db = db;
    this.scoring = scoring;
    this.signal = signal;
    this.span = { fromMs: (scoring.terms[0] as Term).fromMs, toMs: (scoring.terms.at(-1) as Term).toMs };
    // An event may be dated a little ahead.
    const lastMs = Math.min(this.span.toMs - 1, ledger.clock() + DAY_MS);
    this.days = { firstDay: ledger.calendar.dayOf(this.span.fromMs), lastDay: ledger.calendar.dayOf(lastMs) };
  }

  /** How many times something at this time and in this cell counts, out of the window's divisor. 0 if it does not. */
  factorOf(occurredAtMs: number, cell: number): number {
    return this.scoring.cells.includes(cell) ? factorAt(this.scoring.terms, occurredAtMs) : 0;
  }

  /** Call between pieces of work. It throws if nobody waits for the answer any more. */
  async pause(): Promise<void> {
    this.signal?.throwIfAborted();
    if (performance.now() - this.#turnStartedMs < LONGEST_TURN_MS) return;
    await nextTurn();
    this.#turnStartedMs = performance.now();
  }

  async forEachRow(days: Days, columns: readonly Column[], visit: (row: JournalRow) => void): Promise<void> {
    for await (const rows of readJournal(this.db, { ...days, columns })) {
      for (const row of rows) {
        visit(row);
        await this.pause();
      }
    }
  }

  /** How many facts the journal holds of each of these days that has any. */
  async countFacts({ firstDay, lastDay }: Days): Promise<Map<number, number>> {
    const { rows } = await sql<{ day: number; facts: number }>`
      select day, sum(fact_count) as facts from journal where day between ${firstDay} and ${lastDay} group by day
    `.execute(this.db);
    return new Map(rows.map(({ day, facts }) => [day, facts]));
  }

  async countEvents(): Promise<number> {
    return sumOf([...(await this.countFacts(this.days)).values()], Number);
  }

  async refuseIfTooLarge(): Promise<void> {
    const count = await this.countEvents();
    if (count <= MAX_EVENTS_READ) return;
    throw new InputError(
      `this window's days hold ${count} events, and up to ${MAX_EVENTS_READ} can be traced to shoppers; choose a shorter period`,
    );
  }
}

/** What the board is made of: each product's signals in their stored units, times the window's factors. */
export async function readTotals(
  ledger: Ledger,
  { terms, cells }: Scoring,
  query: Pick<SignalQuery, 'signals' | 'productIds' | 'atSeq'>,
): Promise<Map<string, Sums<Signal>>> {
  const totals = new Map<string, Sums<Signal>>();
  await readSignals(ledger, { ...query, spans: terms, cells }, ({ signal, startMs, amounts }, sign) => {
    const factor = sign * factorAt(terms, startMs);
    forEachAmount(amounts, (productId, amount) =>
      addAmount(
        getOrAdd(totals, productId, () => new Map()),
        signal,
        times(amount, factor),
      ),
    );
  });
  return totals;
}
